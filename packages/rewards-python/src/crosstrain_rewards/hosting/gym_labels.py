"""Tests for the generators of reasoning-gym whose rows can be false, ambiguous or solved by a copy."""

import json
import re
import zlib
from collections.abc import Callable
from datetime import datetime
from decimal import ROUND_HALF_UP, Context
from fractions import Fraction
from itertools import product

from crosstrain_rewards.hosting import gym_spellings as read
from crosstrain_rewards.hosting.entries import Entry
from crosstrain_rewards.hosting.formulas import exact_value, read_formula


def _value(expression: str) -> Fraction:
    return exact_value(read_formula(expression))


def _is_exact(entry: Entry) -> bool:
    """The library divides with `//`, and without brackets works from left to right."""
    return _value(entry["metadata"]["expression"]) == Fraction(entry["answer"])


def _is_rounded_once(entry: Entry) -> bool:
    """The library rounds after every step."""
    instruction, expression = entry["question"].split("\n")
    value = _value(expression.removesuffix(" = ?"))
    context = Context(prec=int(re.findall("[0-9]+", instruction)[0]), rounding=ROUND_HALF_UP)
    return Fraction(context.divide(value.numerator, value.denominator)) == Fraction(entry["answer"])


_NUMBER = r"[0-9]+(?:\.[0-9]+)?"
_EQUATION = re.compile(
    rf"(?<![\w/.%*+-])(?<![-+*/x×] )({_NUMBER}(?: [-+*/] {_NUMBER})+)"
    rf" = (-?{_NUMBER})(?![0-9/%]|\.[0-9]| [-+*/])"
)


def _working_is_true(entry: Entry) -> bool:
    """Some templates cut a quotient down to a whole number."""
    equations = _EQUATION.findall(re.sub("[$£€₹¥]", "", entry["metadata"]["answer_cot"]))
    return all(abs(_value(left) - Fraction(right)) < 1e-6 for left, right in equations)


def _is_convex(entry: Entry) -> bool:
    return all(0 < float(angle) < 180 for angle in (*entry["metadata"]["known_angles"], entry["answer"]))


def _is_the_interval(entry: Entry) -> bool:
    """Milliseconds are cut from a float."""
    start, end = (datetime.fromisoformat(entry["metadata"][key]) for key in ("start_time", "end_time"))
    return abs(float(read.seconds(entry["answer"])) - (end - start).total_seconds()) < 1e-4


def _stays_in_its_year(entry: Entry) -> bool:
    """The question prints the first date's year after both."""
    start, end = (entry["metadata"].get(key) for key in ("start_date", "end_date"))
    return end is None or start[:4] == end[:4]


def _follows_as_labelled(entry: Entry) -> bool:
    """The library misses an undistributed middle. As it does, this takes no term to be empty."""
    pattern = r"(All|No|Some) (.+?) are (not )?(.+)"
    claims = [
        re.findall(pattern, entry["metadata"][key])[0] for key in ("premise1", "premise2", "conclusion")
    ]
    terms = sorted({term for _, subject, _, predicate in claims for term in (subject, predicate)})
    kinds = [dict(zip(terms, flags, strict=True)) for flags in product((False, True), repeat=len(terms))]

    def holds(claim: tuple[str, ...], world: list[dict[str, bool]]) -> bool:
        quantifier, subject, negation, predicate = claim
        wanted = not negation and quantifier != "All"
        return any(kind[subject] and kind[predicate] == wanted for kind in world) == (quantifier == "Some")

    worlds = (
        [kind for kind, exists in zip(kinds, flags, strict=True) if exists]
        for flags in product((False, True), repeat=len(kinds))
    )
    follows = all(
        holds(claims[2], world)
        for world in worlds
        if all(any(kind[term] for kind in world) for term in terms)
        and holds(claims[0], world)
        and holds(claims[1], world)
    )
    return follows == bool(entry["answer"] == "Yes")


def _halts_as_labelled(entry: Entry) -> bool:
    """The library labels a board by the patterns that it placed, and NumPy prints a large one with gaps."""
    board = entry["question"][entry["question"].index("[[") :]
    if "..." in board:
        return False
    rows = [re.findall("[01]", row) for row in re.findall(r"\[([^\[\]]+)\]", board)]
    alive = {(x, y) for x, row in enumerate(rows) for y, cell in enumerate(row) if cell == "1"}
    for _ in range(entry["metadata"]["simulation_steps"]):
        around: dict[tuple[int, int], int] = {}
        for (x, y), dx, dy in product(alive, (-1, 0, 1), (-1, 0, 1)):
            cell = ((x + dx) % len(rows), (y + dy) % len(rows[0]))
            around[cell] = around.get(cell, 0) + 1
        alive = {cell for cell, count in around.items() if count == 3 or (count == 4 and cell in alive)}
    return bool(entry["answer"] == str(not alive))


def _shows_every_move(entry: Entry) -> bool:
    """To make a puzzle impossible, the library forbids a move that the board allows."""
    board = entry["metadata"]["board"]
    return all(
        end in board[start]
        for start, end in product(board, board)
        if abs((ord(start[0]) - ord(end[0])) * (int(start[1:]) - int(end[1:]))) == 2
    )


def _has_one_needle(entry: Entry) -> bool:
    needle = entry["metadata"]["question"].removeprefix("Who").partition("?")[0]
    return bool(entry["question"].count(f"{needle}.") == 1)


def _asks_for_the_output(entry: Entry) -> bool:
    """Many inputs may give one output, and to try the model's would be to run code on it."""
    return bool(entry["answer"] == json.dumps(entry["metadata"]["output_data"]))


def _changes_the_string(entry: Entry) -> bool:
    """Nineteen strings in twenty hold no pattern, and would pay for a copy."""
    return entry["answer"] not in entry["question"]


def _is_seldom_a_guess(entry: Entry) -> bool:
    """Crosses fill the holes of nine grids in ten. One in ten of those is kept, which evens the odds."""
    question = entry["question"]
    return entry["answer"] not in question.replace("❔", "❌") or zlib.crc32(question.encode()) % 10 == 0


IS_SOUND: dict[str, Callable[[Entry], bool]] = {
    "basic_arithmetic": _is_exact,
    "calendar_arithmetic": _stays_in_its_year,
    "codeio": _asks_for_the_output,
    "decimal_arithmetic": _is_rounded_once,
    "decimal_chain_sum": _is_exact,
    "game_of_life_halting": _halts_as_labelled,
    "gsm_symbolic": _working_is_true,
    "knight_swap": _shows_every_move,
    "modulo_grid": _is_seldom_a_guess,
    "needle_haystack": _has_one_needle,
    "simple_geometry": _is_convex,
    "string_insertion": _changes_the_string,
    "syllogism": _follows_as_labelled,
    "time_intervals": _is_the_interval,
}
