"""Python must give Node's verdict, key for key."""

import json
import os
import random

import pytest
from support import ROOT, case_of, in_node

from crosstrain_rewards import score, score_batch

# Where engines and encodings part ways: NUL, halves of pairs, astral characters, odd spaces, case folding.
ODD_TEXT = [*'\0\ud800\udfff😀𝟠\u00a0\u2028\u180e\ufeff\u0085İſK٣８½×−\r\t"\\', "\ud83d\ude00", "e\u0301"]
MARKUP = r"""
    <think> </think> <answer> </answer> \boxed{ \text{ \frac{ } ( ) ** $ , . - / 0 1e999 99999999999999999999
    [STEP] [EVAL] [STATE] [BACKTRACK] [END] [RES] v1 !v2 T F hours or __proto__ constructor
""".split()  # noqa: SIM905
OPTIONS = [
    ({}, {}),
    ({"strict": True, "termination_bonus": 0.25}, {"strict": True, "terminationBonus": 0.25}),
    ({"lenient": True, "termination_bonus": 0}, {"lenient": True, "terminationBonus": 0}),
]


def node_verdicts(cases, options=None):
    return in_node("input[0].map((row) => rewards.score(...row, input[1]))", [cases, options or {}])


def corrupt(text, rng):
    # Half of the edits fall near the end, where an answer stands.
    at = rng.randint(rng.choice([0, max(0, len(text) - 30)]), len(text))
    before, after = text[:at], text[at:]
    return rng.choice(
        [
            before,
            after,
            before + after[rng.randint(1, 8) :],
            before + rng.choice(ODD_TEXT) + after,
            before + rng.choice(MARKUP) + after,
            f"{before} {rng.choice(MARKUP)} {after}",
            before + str(rng.randrange(10)) + after[1:],
            rng.choice(ODD_TEXT) + text,
            text.replace(" ", rng.choice(ODD_TEXT)),
            text.replace("<answer>", "").replace("\\boxed", ""),
            text.upper(),
        ]
    )


@pytest.mark.parametrize(("options", "node_options"), OPTIONS)
def test_generated_and_corrupted_completions(rows, options, node_options):
    rng = random.Random(str(options))
    cases = []
    for task, truth, text in map(case_of, rows):
        once = [corrupt(text, rng) for _ in range(6)]
        twice = [corrupt(completion, rng) for completion in once[:3]]
        cases += [(task, truth, completion) for completion in (text, *once, *twice)]
    expected = node_verdicts(cases, node_options)

    assert score_batch(*zip(*cases, strict=True), **options) == expected
    assert [score(*case, **options) for case in cases[::7]] == expected[::7]
    assert len({verdict["reason"] for verdict in expected}) >= 10


def test_shared_cases():
    file = ROOT / os.environ.get("CROSSTRAIN_SHARED", "../shared") / "cases/rewards.jsonl"
    if not file.exists():
        pytest.skip(f"{file} is absent")
    examples = [json.loads(line) for line in file.read_bytes().splitlines()]
    cases = [(row["data_source"], row["ground_truth"], row["completion"]) for row in examples]
    verdicts = [score(*case) for case in cases]
    assert verdicts == node_verdicts(cases)
    assert [verdict["score"] for verdict in verdicts] == [row["expected"] for row in examples]


def test_offsets_count_utf16_units():
    assert score("omega/gcd", "83", "😀\0\ud800\\boxed{83}")["at"] == 4 + len("\\boxed{83}")


@pytest.mark.parametrize("unit", ["9", "(", " ", "😀", "\\boxed{", "<answer>", "1 + ", "[STEP] "])
def test_huge_completions(rows, unit):
    filler = unit * (200_000 // len(unit))
    truths = {task: truth for task, truth, _ in map(case_of, rows)}
    cases = [(*pair, text) for pair in truths.items() for text in (filler, f"<answer>{filler}</answer>")]
    assert [score(*case) for case in cases] == node_verdicts(cases)


def test_an_answer_before_megabytes_of_text():
    cases = [("omega/gcd", "83", "\\boxed{83}" + " and so on" * count) for count in (200_000, 1_000_000)]
    assert [score(*case)["reason"] for case in cases] == ["correct", "completion_too_long"]
