"""The verl and TRL signatures by themselves. The tests in `slow/` put the real trainers behind them."""

import pickle
from functools import partial

import numpy as np
import pytest
from support import case_of, full_marks

from crosstrain_rewards import compute_score, trl_reward

RIGHT, WRONG = "\\boxed{83}", "\\boxed{84}"


def test_verl_gets_the_same_keys_and_types_for_every_task_and_outcome(rows):
    shapes = set()
    for row in rows:
        task, truth, solution = case_of(row)
        info = {**row["extra_info"], "num_turns": np.int32(2), "rollout_reward_scores": object()}
        right = compute_score(data_source=task, solution_str=solution, ground_truth=truth, extra_info=info)
        assert [right[key] for key in ("score", "task", "id", "level")] == [
            full_marks(row),
            task,
            info["id"],
            info["level"],
        ]
        wrong = compute_score(np.str_(task), "", truth, {"id": None})
        assert (wrong["score"], wrong["id"]) == (0, "")
        shapes |= {tuple((key, type(value)) for key, value in item.items()) for item in (right, wrong)}
    assert len(shapes) == 1


def test_verl_may_send_more_keywords_but_a_misspelt_option_shows(recwarn):
    compute_score("omega/gcd", RIGHT, "83", None, reward_router_address="", reward_model_tokenizer=None)
    assert not recwarn
    with pytest.warns(UserWarning, match="ignores leniant"):
        assert compute_score("omega/gcd", "83", "83", leniant=True)["acc"] == 0
    assert compute_score("omega/gcd", "83", "83", lenient=True)["acc"] == 1


def reply(content, **more):
    return {"role": "assistant", "content": content, **more}


@pytest.mark.parametrize(
    ("completion", "expected"),
    [
        (RIGHT, 1),
        ("", 0),
        ([], 0),
        ([reply(RIGHT)], 1),
        (reply(RIGHT), 1),
        (np.array([reply(RIGHT)]), 1),
        ([reply(f"{WRONG}</think>{RIGHT}")], 1),
        ([reply(RIGHT, reasoning_content=WRONG)], 1),
        ([reply("", reasoning_content=RIGHT)], 0),
        ([reply(None, thinking=RIGHT)], 0),
        ([reply([{"type": "text", "text": RIGHT}, {"type": "thinking", "text": WRONG}])], 1),
        ([reply(WRONG), {"role": "tool", "content": RIGHT}], 0),
        ([reply(WRONG), {"role": "tool", "content": "no"}, reply(RIGHT)], 1),
    ],
)
def test_trl_completions(completion, expected):
    (reward,) = trl_reward(
        prompts=[RIGHT],
        completions=[completion],
        data_source=["omega/gcd"],
        reward_model=[{"style": "rule", "ground_truth": "83"}],
        solution=[RIGHT],
    )
    assert reward == expected
    assert type(reward) is float


def test_trl_options_survive_pickling():
    reward = pickle.loads(pickle.dumps(partial(trl_reward, data_source="omega/gcd", lenient=True)))
    assert reward(completions=["83", "84"], ground_truth=["83", "83"]) == [1, 0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([RIGHT],), "remove_unused_columns"),
        (([RIGHT], ["omega/gcd"], [None]), "Row 0: reward_model holds no ground_truth"),
        (([None], ["omega/gcd"], [{"ground_truth": "83"}]), "string or a list of messages"),
        (([[5, 6]], ["omega/gcd"], [{"ground_truth": "83"}]), "string or a list of messages"),
    ],
)
def test_trl_faults_raise(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        trl_reward(*arguments)
