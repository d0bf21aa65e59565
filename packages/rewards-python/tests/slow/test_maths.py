"""`answer/math`, with the real Math-Verify."""

import random
import sys

import pytest

from crosstrain_rewards import compute_mixed_score
from crosstrain_rewards.hosting.maths import compare_math


@pytest.mark.parametrize(
    ("truth", "reply", "reason"),
    [
        (r"\frac{1}{2}", "0.5", "correct"),
        ("1234", "We add.\n#### 1,234", "correct"),
        (r"\sqrt{8}", r"So $\boxed{2\sqrt2}$.", "correct"),
        ("(1,2)", r"<answer>\left(1, 2\right)</answer>", "correct"),
        ("5", r"\boxed{x = 5}", "correct"),
        ("0.25", "2.5E-1", "correct"),
        (r"\frac{1}{3}", r"\boxed{0.33}", "wrong_answer"),
        (r"\text{tea}", r"\boxed{eat}", "wrong_answer"),
        ("5", r"\boxed{5, 6}", "wrong_answer"),
        ("5", r"\boxed{5 \text{ or 6}}", "several_answers"),
        ("5", r"\boxed{6} or \boxed{5}", "several_answers"),
    ],
)
def test_verdicts(truth, reply, reason):
    verdict = compute_mixed_score("mine", reply, truth, rewards={"mine": "answer/math"})
    assert (verdict["reason"], verdict["task"]) == (reason, "mine")


def test_no_part_of_a_reply_is_compiled():
    compiled = []
    watching = True

    def watch(event, arguments):
        if watching and event == "compile" and any(mark in str(arguments[0]) for mark in ("zq", "917")):
            compiled.extend([] if str(arguments[1]).endswith(".py") else arguments[:1])

    sys.addaudithook(watch)
    pieces = ["917", "9.917", "zq", r"\text{zq()}", r"\operatorname{zq}", r"\frac{917}{zq}", *"+=,<()", r"\%"]
    draw = random.Random(1)
    reasons = {compare_math("x=2", "".join(draw.choices(pieces, k=draw.randint(1, 4)))) for _ in range(80)}
    assert (compiled, reasons) == ([], {"wrong_answer", "bad_format"})

    # The watch does see what Math-Verify's own `parse` evaluates.
    from math_verify import parse

    parse("917+917")
    watching = False
    assert compiled
