import json
import pickle
from importlib.metadata import version

import pytest
import reasoning_gym
from support import ROOT, command_rows

import crosstrain_rewards as rewards
from crosstrain_rewards.hosting.gym_library import PINNED_VERSION


def verdict(row, completion):
    return rewards.score(row["data_source"], row["reward_model"]["ground_truth"], completion)


def test_one_version_is_pinned_everywhere():
    assert version("reasoning-gym") == PINNED_VERSION
    for file in ("packages/environments/locks/reasoning-gym.txt", "packages/rewards-python/pyproject.toml"):
        assert f"reasoning-gym=={PINNED_VERSION}" in (ROOT / file).read_text()


def test_rows_are_the_commands_and_settings_pass_through():
    settings = {"min_terms": 3, "max_terms": 3}
    rows = rewards.sample("reasoning-gym/chain_sum", 20, seed=4, settings=settings)
    assert rows == command_rows(
        "reasoning-gym/chain_sum", "-n", "20", "--seed", "4", "--settings", json.dumps(settings)
    )
    assert {json.loads(row["reward_model"]["ground_truth"])["metadata"]["num_terms"] for row in rows} == {3}
    neighbours = rewards.sample("reasoning-gym/chain_sum", 20, seed=5, settings=settings)
    assert not {row["extra_info"]["id"] for row in rows} & {row["extra_info"]["id"] for row in neighbours}
    with pytest.raises(ValueError, match="max_terms must be >= min_terms"):
        rewards.sample("reasoning-gym/chain_sum", settings={"min_terms": 3, "max_terms": 2})


def test_a_curriculum_is_a_ladder():
    task = "reasoning-gym/chain_sum"

    def most_terms(difficulty):
        rows = rewards.sample(task, 40, difficulty=difficulty)
        assert {verdict(row, row["solution"])["acc"] for row in rows} == {1}
        return max(json.loads(row["reward_model"]["ground_truth"])["metadata"]["num_terms"] for row in rows)

    terms = reasoning_gym.factory.create_curriculum("chain_sum").attributes["num_terms"].levels
    assert len(rewards.ladder(task)) == len(terms)
    assert most_terms(0) < most_terms(len(terms) - 1) == terms[-1]


# Grids, sentences, JSON, and answers of which the library keeps only an example.
@pytest.mark.parametrize("name", ["mini_sudoku", "sentence_reordering", "graph_color", "jugs", "rubiks_cube"])
def test_a_solution_earns_full_marks(name):
    for row in rewards.sample(f"reasoning-gym/{name}", 2):
        assert verdict(row, row["solution"])["acc"] == 1
        assert verdict(row, f"<think>{row['solution']}</think>")["score"] == 0


def test_what_the_library_pays_in_part_earns_nothing():
    [row] = rewards.sample("reasoning-gym/spell_backward")
    entry = json.loads(row["reward_model"]["ground_truth"])
    near = entry["answer"][:-1] + "9"
    assert reasoning_gym.get_score_answer_fn("spell_backward")(near, entry) > 0
    assert verdict(row, f"<answer>{near}</answer>")["score"] == 0


@pytest.mark.parametrize(
    ("name", "label", "integrand", "right", "wrong"),
    [
        ("simple_integration", "", "1/x", ["ln(abs(x)) + C", "log(2*x)"], ["log(x) + x/10**20", "x", "C"]),
        ("intermediate_integration", "", "-8*sqrt(2 - 8*x)", ["2*(2 - 8*x)^1.5/3"], ["0.667*(2 - 8*x)**1.5"]),
        (
            "polynomial_multiplication",
            "x**2 - 1",
            "",
            ["-1 + x^2"],
            ["(x + 1)*(x - 1)", "(x + 1)*x - (x + 1)"],
        ),
    ],
)
def test_a_formula_is_judged_by_its_value(name, label, integrand, right, wrong):
    truth = json.dumps(
        {"question": "", "answer": label, "metadata": {"variable": "x", "integrand": integrand}}
    )
    scores = [
        rewards.score(f"reasoning-gym/{name}", truth, f"<answer>{each}</answer>") for each in right + wrong
    ]
    assert [each["acc"] for each in scores] == [1] * len(right) + [0] * len(wrong)


def test_a_label_of_another_kind_is_an_error():
    truth = json.dumps({"question": "", "answer": "open('a')", "metadata": {}})
    with pytest.raises(ValueError, match="Bad ground truth"):
        rewards.score("reasoning-gym/number_sorting", truth, "<answer>[1]</answer>")


def test_a_task_that_cannot_be_mended_is_refused():
    with pytest.raises(ValueError, match="tautology"):
        rewards.sample("reasoning-gym/propositional_logic")


def test_a_row_with_a_false_label_is_passed_over():
    for row in rewards.sample("reasoning-gym/simple_geometry", 20):
        assert int(json.loads(row["reward_model"]["ground_truth"])["answer"]) < 180


@pytest.mark.parametrize("name", ["string_insertion", "modulo_grid"])
def test_a_copy_of_the_input_is_often_wrong(name):
    rows = rewards.sample(f"reasoning-gym/{name}", 30)
    entries = [json.loads(row["reward_model"]["ground_truth"]) for row in rows]
    assert sum(entry["answer"] in entry["question"].replace("❔", "❌") for entry in entries) <= 20


def test_each_of_our_tasks_is_a_dataset_there():
    names = rewards.register_with_reasoning_gym()
    assert names == rewards.register_with_reasoning_gym()
    assert "crosstrain/omega/gcd" in names
    for name in names:
        dataset = pickle.loads(pickle.dumps(reasoning_gym.create_dataset(name, size=3, seed=1)))
        entries = list(dataset)
        assert [dataset.score_answer(entry["answer"], entry) for entry in entries] == [1, 1, 1]
        assert {dataset.score_answer(answer, entries[0]) for answer in (None, "", "no")} == {0}
        assert entries[1] == dataset[1] != reasoning_gym.create_dataset(name, size=3, seed=2)[0]
