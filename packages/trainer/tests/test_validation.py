from crosstrain_trainer.checks import toy


def test_sets_that_share_a_task_and_level_get_curves_of_their_own(workshop):
    problems = {"files": [str(workshop.data / toy.PROBLEMS_FILE)], "levels": ["hard"]}

    def accuracies(name, **sets):
        result = workshop.run("rl", name, steps=1, validation=[*sets.values()], validationNames=[*sets])
        return {key: value for key, value in result["metrics"].items() if key.endswith("/hard/accuracy")}

    alone = accuracies("alone", all=problems)
    both = accuracies("both", all=problems, first=problems | {"limit": 1})
    assert [*alone] == ["validation/sat/trace/hard/accuracy"]
    assert [*both] == ["validation/all/hard/accuracy", "validation/first/hard/accuracy"]
    assert both["validation/all/hard/accuracy"] == alone["validation/sat/trace/hard/accuracy"]
