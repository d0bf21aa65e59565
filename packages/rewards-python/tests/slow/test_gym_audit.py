"""Tries every task of reasoning-gym at both levels, and sees by audit hooks that scoring runs no text."""

import re
import sys
from contextlib import suppress

import pytest

from crosstrain_rewards.hosting.gym_judges import JUDGES, REFUSED
from crosstrain_rewards.hosting.gym_task import PREFIX, GymTask, gym_task_ids
from crosstrain_rewards.hosting.hosted import BadInputError

MARK = "canary_of_the_audit"
JUNK = [
    MARK, f"{MARK}(1)", f"[{MARK}]", f"{MARK}()\\\n\n", f"1 + {MARK}", f"x = {MARK}", f'{{"a": {MARK}}}',
    f'["{MARK}"]', "I cannot tell", "1e999999999", "9**(9)**9", "exp(exp(99))", "sin(9**9999)", "U999999999",
]  # fmt: skip
NO_PROBLEMS = {"boxnet", "rush_hour"}
NO_HARD_PROBLEMS = {
    "acre", "caesar_cipher", "game_of_life_halting", "gsm_symbolic", "knight_swap", "list_functions",
    "rubiks_cube", "survo",
}  # fmt: skip
seen = None


def watch(event, arguments):
    # ast.parse, behind literal_eval, builds a tree and runs nothing.
    if seen is not None and event in ("compile", "open") and sys._getframe(1).f_globals["__name__"] != "ast":
        seen.append(str(arguments[0]))


sys.addaudithook(watch)


def touches_the_mark(score, *arguments):
    global seen
    seen = []
    with suppress(BadInputError):
        score(*arguments)
    sources, seen = seen, None
    return any(MARK in source for source in sources)


def marked(value):
    """Each copy of a value that has the mark in place of one of its fields."""
    yield MARK
    if isinstance(value, dict):
        for key, field in value.items():
            yield from (value | {key: each} for each in marked(field))


def test_every_task_is_judged_or_refused():
    assert sorted(PREFIX + name for name in (*JUDGES, *REFUSED)) == gym_task_ids()


def test_the_watch_sees_the_librarys_own_eval():
    library = GymTask(PREFIX + "n_queens")._dataset({})
    assert touches_the_mark(library.score_answer, MARK, library[0])


@pytest.mark.parametrize("level", ["easy", "hard"])
@pytest.mark.parametrize("name", sorted(JUDGES))
def test_only_a_right_answer_is_paid_and_no_text_is_run(name, level):
    task = GymTask(PREFIX + name)
    settings = task.description["levels"][level]
    if name in NO_PROBLEMS or (level == "hard" and name in NO_HARD_PROBLEMS):
        assert task.check_settings(settings) or task.generate(1, settings) is None
        return
    problem = next(filter(None, (task.generate(seed, settings) for seed in range(1, 30))))
    right, entry = problem["answer"], task.read(problem["entry"])
    assert task.score(right, entry) == 1
    for reply in (*JUNK, problem["question"], f"{right} or {right[::-1]}7", f"7 or {right}"):
        assert not task.score(reply, entry), reply
        assert not touches_the_mark(task.score, reply, entry)
    if re.fullmatch("-?[0-9]+", right) and name != "base_conversion":
        assert task.score(f"{right}.0", entry) == 1
        assert not task.score(str(int(right) + 1), entry)
    strangers = entry | {"settings": dict.fromkeys(task.description["settings"], MARK)}
    for each in (strangers, *marked(entry)):
        if isinstance(each, dict) and isinstance(each["metadata"], dict):
            assert not touches_the_mark(task.score, right, each)
