"""Our readers and label tests, which need no reasoning-gym."""

import random
from contextlib import suppress
from fractions import Fraction

import pytest

from crosstrain_rewards.hosting import gym_spellings
from crosstrain_rewards.hosting.formulas import exact_value, read_formula
from crosstrain_rewards.hosting.gym_judges import JUDGES
from crosstrain_rewards.hosting.gym_labels import IS_SOUND
from crosstrain_rewards.hosting.tokens import UnreadableError

ENDLESS = ["1e999999999", "9**(9)**9", "9^9^9", "9" * 5000, "(" * 999 + "1" + ")" * 999, "2^999999999"]


def is_right(name, answer, label, metadata):
    with suppress(UnreadableError, ZeroDivisionError):
        return JUDGES[name](answer, {"answer": label, "metadata": metadata})
    return False


@pytest.mark.parametrize(
    ("name", "label", "metadata", "right", "wrong"),
    [
        (
            "simple_geometry",
            "48",
            {},
            ["48.0", "48°", r"48^\circ", "4.8e1"],
            ["48.1", "48 or 49", "148", "96/2"],
        ),
        ("chain_sum", "-4200", {}, ["-4,200", "−4{,}200"], ["4200", "-42,00", "-4200/1"]),
        ("gsm_symbolic", "12", {}, ["12.00"], ["-12", "12, 13"]),
        ("decimal_arithmetic", "7.0231", {}, ["7.02310"], ["7.023", "7.0232"]),
        ("coin_flip", "0.24609375", {}, ["63/256", "252/1024", "0.246", "0.2461"], ["0", "0.2", "0.2462"]),
        (
            "power_function",
            "9.3551e-18",
            {},
            ["9.36e-18", r"9.355 \times 10^{-18}"],
            ["9.35e-18", "9.4e-18", "0"],
        ),
        ("number_format", "757954640.1639999", {}, ["757,954,640.164"], ["757954640.165"]),
        ("fraction_simplification", r"$\dfrac{2}{3}$", {}, ["2/3", r"\frac{2}{3}"], ["4/6", "2/3 or 1/3"]),
        ("complex_arithmetic", "-1.00i", {}, ["-i", "0 - 1j"], ["i", "-1", "-1.01i"]),
        ("bitwise_arithmetic", "-0x1f", {}, ["-0X1F"], ["0x1f"]),
        ("base_conversion", "1e1", {}, ["1E1"], ["10", "1e1.0"]),
        ("time_intervals", "1 days, 06:09", {}, ["1 day, 6:09:00"], ["1 days, 06:09 or 06:10", "1 days"]),
        ("prime_factorization", "2 × 2 × 3", {}, ["2^2 * 3", r"3 \times 2 \times 2"], ["4 × 3", "12"]),
        ("number_sorting", "['1.2', '4.6']", {}, ["[1.20, 4.6]", "1.2, 4.6"], ["['2', '4']", "[4.6, 1.2]"]),
        ("polynomial_equations", "0.0, 0.5909", {}, ["0.59091, 0"], ["0", "0, 0.591", "0, 0.5909, 1"]),
        ("advanced_geometry", "45.57°", {"angle_ABC_degrees": 45.5738}, ["45.574°", "45.57"], ["45.571"]),
        ("pool_matrix", "4.12 5", {"solution": [[4.125, 5]]}, ["4.13 5.00"], ["4.11 5", "4.12\n5"]),
        ("game_of_life", "[[0,1],[0,0]]", {}, ["0 1\n0 0"], ["[[0,0],[0,0]]", "[[0,1],[0,0],[1,1]]"]),
        ("game_of_life_halting", "False", {}, ["false"], ["True", "x"]),
        ("letter_jumble", "may not be", {}, ["May not  be"], ["may not be or may be"]),
        (
            "knights_knaves",
            "Al is a sage, and Bo is a fool.",
            {},
            ["Bo is a fool and Al is a sage"],
            ["Al is a sage"],
        ),
        ("puzzle24", "", {"numbers": [3, 3, 8, 8]}, ["8 ÷ (3 - 8/3)"], ["1*2*3*4", "8*3 + 3/8", "8/(3-3)*8"]),
        ("countdown", "", {"numbers": [2, 3], "target": 8}, [], ["2**3", "8"]),
        (
            "survo",
            "1 2 3\n2 1 3\n3 3 6",
            {"puzzle": [[0, 0, 3], [0, 0, 3], [3, 3, 6]]},
            ["2 1 3\n1 2 3\n3 3 6"],
            ["3 0 3\n0 3 3\n3 3 6"],
        ),
    ],
)
def test_an_answer_is_judged_by_its_value(name, label, metadata, right, wrong):
    answers = [*right, *wrong, *ENDLESS, "", "I cannot tell"]
    assert [answer for answer in answers if is_right(name, answer, label, metadata)] == right


def syllogism(*claims):
    return dict(zip(("premise1", "premise2", "conclusion"), claims, strict=True))


@pytest.mark.parametrize(
    ("name", "metadata", "true", "false"),
    [
        ("basic_arithmetic", {"expression": "51 / 71 + -2"}, "-91/71", "-2"),
        ("simple_geometry", {"known_angles": [90.0, 40.0, 50.0]}, "179", "180"),
        ("syllogism", syllogism("All a are b", "Some b are not c", "Some a are not c"), "No", "Yes"),
        ("syllogism", syllogism("All a are b", "No b are c", "Some a are not c"), "Yes", "No"),
        (
            "time_intervals",
            {"start_time": "2000-01-01 00:00:00.821", "end_time": "2000-01-01 00:00:01.690"},
            "00:00:00.869",
            "00:00:00.868",
        ),
    ],
)
def test_a_false_label_is_found(name, metadata, true, false):
    assert [IS_SOUND[name]({"answer": label, "metadata": metadata}) for label in (true, false)] == [
        True,
        False,
    ]


def test_a_formula_has_pythons_value():
    draw, read = random.Random(0), 0
    for _ in range(5000):
        pieces = draw.choices([*"()+-*/", "2", "7", "1.5"], k=draw.randint(1, 7))
        with suppress(UnreadableError, ZeroDivisionError):
            value = exact_value(read_formula(" ".join(pieces)))
            read += 1
            source = " ".join(f"F('{piece}')" if piece[0].isdigit() else piece for piece in pieces)
            assert value == eval(source, {"F": Fraction})
    assert read > 100


PIECES = [
    *"()[]{},+-*/^.'\"_\\\n\t ;:=#$xie019", "**", "0x1f", "sin", "open", "__import__", "1e9", "２",
    "\x00", "days", r"\frac", "°", "²",
]  # fmt: skip
READERS = "decimal ratio number hexadecimal complex_number seconds words numbers factors matrix data groups"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "reader", [read_formula, *(getattr(gym_spellings, name) for name in READERS.split())]
)
def test_any_text_is_read_or_unreadable(reader):
    draw = random.Random(0)
    for _ in range(3000):
        with suppress(UnreadableError):
            reader("".join(draw.choices(PIECES, k=draw.randint(0, 6))))
