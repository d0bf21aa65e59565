"""Whether an answer to a task of reasoning-gym is right.

The library's own scorers run replies as code, pay for junk, hedges and near misses, and refuse `48.0` for
48. So an answer is read here, by its kind, and is right or wrong. Only puzzles whose moves must be played
reach the library, and only in a form that was read first.
"""

import json
import re
from collections import Counter
from collections.abc import Callable
from contextlib import redirect_stdout
from fractions import Fraction
from io import StringIO
from random import Random
from typing import Any, TypeVar

from crosstrain_rewards.hosting import gym_spellings as read
from crosstrain_rewards.hosting.entries import Entry
from crosstrain_rewards.hosting.formulas import (
    Formula,
    Operation,
    exact_value,
    parts_of,
    read_formula,
    value_at,
)
from crosstrain_rewards.hosting.gym_library import gym_dataset
from crosstrain_rewards.hosting.tokens import UnreadableError

Judge = Callable[[str, Entry], bool]
"""Raises UnreadableError for an answer of another kind, and BadLabelError or KeyError for a bad entry."""

T = TypeVar("T")


class BadLabelError(Exception):
    """The entry's own answer is not of its task's kind."""


def _label(reader: Callable[[str], T], label: object) -> T:
    try:
        return reader(str(label))
    except UnreadableError as error:
        raise BadLabelError from error


def _same(reader: Callable[[str], object]) -> Judge:
    return lambda answer, entry: _label(reader, entry["answer"]) == reader(answer)


def _are_within(places: int, given: list[Fraction], exact: list[Any]) -> bool:
    """Each rounds to the same at that many decimal places. A tie may go either way."""
    half = Fraction(1, 2 * 10**places)
    return len(given) == len(exact) and all(
        abs(value - _label(read.decimal, true)) <= half for value, true in zip(given, exact, strict=True)
    )


def _is_rounded(given: Fraction, exact: Fraction) -> bool:
    """Right in every digit that it gives, and to three significant digits at least."""
    if exact == 0:
        return given == 0
    unit = Fraction(10) ** (len(str(abs(exact.numerator))) - len(str(exact.denominator)))
    while abs(exact) < 100 * unit:
        unit /= 10
    for _ in range(20):
        if given % unit == 0:
            return abs(given - exact) <= unit / 2
        unit /= 10
    return given == exact


def _probability(answer: str, entry: Entry) -> bool:
    label = _label(read.decimal, entry["answer"])
    rational = entry["metadata"].get("rational")
    exact = Fraction(rational["numerator"], rational["denominator"]) if rational else label
    numerator, denominator = read.ratio(answer)
    return numerator / denominator == label or _is_rounded(numerator / denominator, exact)


def _power(answer: str, entry: Entry) -> bool:
    return _is_rounded(exact=_label(read.decimal, entry["answer"]), given=read.decimal(answer))


def _geometry(answer: str, entry: Entry) -> bool:
    label, metadata = str(entry["answer"]), entry["metadata"]
    if label.endswith("°"):
        # The question asks for three places, and the label has two.
        angle = metadata.get("angle_ABC_degrees", label)
        given = read.number(answer)
        return _are_within(2 if (given * 100).denominator == 1 else 3, [given], [angle])
    if label.startswith("("):
        exact = metadata.get("orthocenter_approx") or label.strip("()").split(",")
        return _are_within(3, read.numbers(answer), list(exact))
    return _are_within(3, [read.number(answer)], [metadata.get("incircle_radius_approx", label)])


def _pooled(answer: str, entry: Entry) -> bool:
    exact = entry["metadata"].get("solution") or _label(read.grid, entry["answer"])
    given = read.matrix(answer)
    return len(given) == len(exact) and all(_are_within(2, *rows) for rows in zip(given, exact, strict=True))


def _roots(answer: str, entry: Entry) -> bool:
    label = sorted(set(_label(read.numbers, entry["answer"])))
    return _are_within(4, sorted(set(read.numbers(answer))), [float(root) for root in label])


def _reaches(answer: str, numbers: list[int], target: int) -> bool:
    formula = read_formula(answer)
    if Counter(part for part in parts_of(formula) if not isinstance(part, Operation)) != Counter(numbers):
        return False
    return exact_value(formula) == target


def _twenty_four(answer: str, entry: Entry) -> bool:
    operators = entry.get("settings", {}).get("operators", "+-*/")
    is_allowed = all(sign in operators for sign in re.findall("[-+*/]", answer))
    return _reaches(answer, entry["metadata"]["numbers"], 24) and is_allowed


def _agree(first: Any, second: Any) -> bool:
    return bool(abs(first - second) <= abs(second) / 10**40)


def _point(index: int) -> Callable[[str], Fraction]:
    """Gives each letter a value from 0 to 2. Formulas that differ agree there only by chance."""
    return lambda letter: Fraction(2 * Random(f"{index}{letter}").random())


def _antiderivative(answer: str, entry: Entry) -> bool:
    variable, integrand = entry["metadata"]["variable"], _label(read_formula, entry["metadata"]["integrand"])
    given, step = read_formula(answer), Fraction(1, 10**50)

    def near(point: Callable[[str], Fraction], shift: Fraction) -> Any:
        return value_at(given, lambda letter: point(letter) + (shift if letter == variable else 0))

    # Where the integrand is complex, a right answer may stand on another branch.
    points = [(point, value_at(integrand, point)) for point in map(_point, range(6))]
    real = [(point, value) for point, value in points if value.imag == 0]
    return all(
        _agree((near(point, step) - near(point, -step)) * step.denominator / 2, value)
        for point, value in real or points
    )


def _terms(formula: Formula) -> list[Formula]:
    is_sum = isinstance(formula, Operation) and formula.name == "sum"
    return list(formula.operands) if isinstance(formula, Operation) and is_sum else [formula]


def _expanded(answer: str, entry: Entry) -> bool:
    label, given = _label(read_formula, entry["answer"]), read_formula(answer)
    terms = _terms(given)
    if len(terms) != len(_terms(label)) or any(
        len(_terms(part)) > 1 for term in terms for part in parts_of(term)
    ):
        return False
    return all(_agree(value_at(given, point), value_at(label, point)) for point in map(_point, range(2)))


def _queens(answer: str, entry: Entry) -> bool:
    return read.grid(answer) in [_label(read.grid, board) for board in entry["metadata"]["valid_answers"]]


def _survo(answer: str, entry: Entry) -> bool:
    """The library takes only its own filling, though others may fit."""
    label, given = _label(read.matrix, entry["answer"]), read.matrix(answer)
    if [len(row) for row in given] != [len(row) for row in label]:
        return False
    rows = zip(entry["metadata"]["puzzle"], given, strict=True)
    cells = [pair for puzzle, row in rows for pair in zip(puzzle, row, strict=True)]
    return (
        all(shown in (0, cell) for shown, cell in cells)
        and sorted(cell for _, cell in cells) == sorted(cell for row in label for cell in row)
        and all(sum(line[:-1]) == line[-1] for line in (*given, *zip(*given, strict=True)))
    )


def _roles(answer: str) -> list[tuple[str, str]]:
    claims = re.split(r",? and |[,.;] ", read.any_case(answer).removesuffix("."))
    matches = [re.fullmatch(r"(\w+)(?: is|:) (?:an? )?(\w+)", claim) for claim in claims]
    if not all(matches):
        raise UnreadableError
    return sorted((match[1], match[2]) for match in matches if match)


def _form(pattern: str, tidy: Callable[[str], str] = read.text) -> Callable[[str], str]:
    def written(answer: str) -> str:
        if not re.fullmatch(pattern, tidied := tidy(answer)):
            raise UnreadableError
        return tidied

    return written


def _json(answer: str) -> str:
    return json.dumps(read.data(answer))


def _lines(answer: str) -> str:
    return "\n".join(" ".join(row) for row in read.grid(answer))


def _upper(answer: str) -> str:
    return read.letters(answer).upper()


def _knight_moves(answer: str) -> str:
    return "No" if read.any_case(answer) == "no" else _json(answer)


def _played(name: str, write: Callable[[str], str], settings: str = "{}", **changes: object) -> Judge:
    """By the library's scorer, under settings of ours: a stored entry's are a stranger's."""

    def judge(answer: str, entry: Entry) -> bool:
        written, scorer = write(answer), gym_dataset(name, settings)
        changed = entry | {"metadata": entry["metadata"] | changes}
        try:
            with redirect_stdout(StringIO()):  # Some print a line for each illegal move.
                return bool(scorer.score_answer(written, changed) >= 1)
        except MemoryError:
            raise
        except Exception as error:  # As some scorers raise for a move that does not exist.
            raise UnreadableError from error

    return judge


_MANY = 10**9
_PLAYED = {
    "boxnet": _json,
    "cryptarithm": _form(r"(?!.*([A-Z])=.*\1=)[A-Z]=[0-9](?:,[A-Z]=[0-9])*", _upper),
    "graph_color": _json,
    "jugs": _form(r'\[(?:"(?:(?:fill|empty) [A-Z]|pour [A-Z]->[A-Z])"(?:, )?)+\]', _json),
    "kakurasu": _form(r"[01\s]+", _lines),
    "palindrome_generation": _form("[a-z]+", read.any_case),
    "quantum_lock": _form("[A-C](?:(?:→|->|,)?[A-C])*", _upper),
    "rubiks_cube": _form(r"(?:[0-9]?[A-Za-z]w?'?[23]?(?: |$))+"),
    "rush_hour": _form(r"(?:[A-Z][-+][0-9](?: |$))+"),
    "shortest_path": _form(
        r"infeasible|(?:(?:up|down|left|right)(?: |$))+",
        lambda answer: read.any_case(answer.replace(",", " ")),
    ),
    "sokoban": _form("[LURD]+", _upper),
}

_BY_KIND: dict[Callable[[str], object], str] = {
    read.number: """
        aiw basic_arithmetic binary_alternation chain_sum circuit_logic count_bits count_primes
        decimal_arithmetic decimal_chain_sum gcd gsm_symbolic largest_island lcm leg_counting
        letter_counting maze number_sequence products rectangle_count rotten_oranges self_reference
        simple_equations simple_geometry""",
    read.ratio: "dice fraction_simplification",
    read.hexadecimal: "bitwise_arithmetic",
    read.complex_number: "complex_arithmetic",
    read.seconds: "time_intervals",
    read.factors: "prime_factorization",
    read.numbers: """
        arc_1d list_functions number_filtering number_sorting path_star spiral_matrix string_splitting
        string_synthesis""",
    read.matrix: """
        arc_agi binary_matrix game_of_life manipulate_matrix mini_sudoku rearc rotate_matrix sudoku""",
    read.matrix_among_signs: "futoshiki",
    read.text: "ab emoji_mystery string_insertion string_manipulation",
    read.any_case: """
        acre base_conversion caesar_cipher color_cube_rotation course_schedule family_relationships
        game_of_life_halting isomorphic_strings letter_jumble mahjong_puzzle ransom_note sentence_reordering
        spell_backward syllogism tsumego zebra_puzzles""",
    read.letters: "figlet_font modulo_grid needle_haystack",
    read.words: "word_sequence_reversal word_sorting",
    read.data: "codeio",
    read.groups: "palindrome_partitioning",
    lambda answer: sorted(map(sorted, read.groups(answer))): "group_anagrams",
    _roles: "knights_knaves",
}


def _number_or_word(answer: str, entry: Entry) -> bool:
    is_number = re.fullmatch("0|-?[1-9][0-9]*", str(entry["answer"]))
    return _same(read.number if is_number else read.any_case)(answer, entry)


JUDGES: dict[str, Judge] = {
    **{name: _same(reader) for reader, names in _BY_KIND.items() for name in names.split()},
    **{name: _played(name, write) for name, write in _PLAYED.items()},
    "advanced_geometry": _geometry,
    "bf": _number_or_word,
    "calendar_arithmetic": _number_or_word,
    "coin_flip": _probability,
    "countdown": lambda answer, entry: _reaches(
        answer, entry["metadata"]["numbers"], entry["metadata"]["target"]
    ),
    "intermediate_integration": _antiderivative,
    # Neither question asks for the fewest moves.
    "knight_swap": _played("knight_swap", _knight_moves, solution=range(_MANY)),
    "tower_of_hanoi": _played(
        "tower_of_hanoi",
        _form(r"(?:Move disk [0-9]+ from Peg [0-9]+ to Peg [0-9]+(?:\n|$))+", _lines),
        solution_length=_MANY,
    ),
    "n_queens": _queens,
    "number_format": lambda answer, entry: _are_within(3, [read.decimal(answer)], [entry["answer"]]),
    "polynomial_equations": _roots,
    "polynomial_multiplication": _expanded,
    "pool_matrix": _pooled,
    "power_function": _power,
    "puzzle24": _twenty_four,
    "simple_integration": _antiderivative,
    "survo": _survo,
    "word_ladder": _played(
        "word_ladder", _form("[A-Z]+(?:,[A-Z]+)+", _upper), '{"min_word_length": 3, "max_word_length": 5}'
    ),
}

REFUSED = {
    "composite": "it is a mix of other datasets, and has no problems of its own. Use a recipe's mix",
    "propositional_logic": "it asks for any conclusion, so a copied premise or a tautology is always right",
}
