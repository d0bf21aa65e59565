import json

import pytest
from support import case_of, full_marks

from crosstrain_rewards import RewardError, compute_mixed_score

MODULE = """
def echo(data_source, solution_str, ground_truth, extra_info=None):
    return eval(solution_str)

async def later(**arguments):
    return 1
"""


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rewards")
    (folder / "users_marks.py").write_text(MODULE)

    def score(completion, row=None, function="users_marks:echo", task="mine"):
        truth = row if isinstance(row, str) else json.dumps(row or {"prompt": "?"})
        return compute_mixed_score(
            task, completion, truth, {}, rewards={"mine": function}, folder=str(folder)
        )

    return score


@pytest.mark.parametrize(
    ("returned", "score", "acc"),
    [("1", 1, 1), ("True", 1, 1), ("0.5", 0.5, 0), ("-1", -1, 0), ("{'score': 0.2, 'acc': True}", 0.2, 1)],
)
def test_partial_credit_is_a_score_but_not_a_solved_problem(own, returned, score, acc):
    verdict = own(returned)
    assert (verdict["score"], verdict["acc"]) == (score, acc)


def test_a_reward_gets_its_own_rows_values(own):
    def is_handed(row, *expected):
        return own(f"(data_source, ground_truth, extra_info) == {expected!r}", row)["acc"] == 1

    plain = {"answer": 10**30, "hint": [1]}
    assert is_handed({"prompt": "?", **plain}, "mine", 10**30, plain)
    nested = {"data_source": "gsm", "reward_model": {"ground_truth": "7"}, "extra_info": {"a": 1}}
    assert is_handed(nested, "gsm", "7", {"a": 1})
    assert own("", function="users_marks:later")["score"] == 1


def test_our_tasks_score_beside_it_with_the_same_keys(own, rows):
    task, truth, solution = case_of(rows[0])
    ours = own(solution, truth, task=task)
    assert ours["score"] == full_marks(rows[0])
    assert ours.keys() == own("1").keys()


@pytest.mark.parametrize(
    ("returned", "function", "message"),
    [
        ("1 / 0", "users_marks:echo", "raised ZeroDivisionError"),
        ("100", "users_marks:echo", "must score from 0 to 1"),
        ("None", "users_marks:echo", "gave None"),
        ("float('nan')", "users_marks:echo", "gave nan"),
        ("{'reward': 1}", "users_marks:echo", "under `score`"),
        ("1", "users_marks:absent", "cannot be loaded"),
        ("1", "absent:echo", "Put absent.py beside the study file"),
    ],
)
def test_a_broken_reward_raises_and_never_scores_zero(own, returned, function, message):
    with pytest.raises(RewardError, match=message):
        own(returned, function=function)
