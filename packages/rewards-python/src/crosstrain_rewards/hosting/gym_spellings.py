"""Reads each kind of answer, however it is spelt. Any other text, such as a hedge, is an UnreadableError."""

import ast
import json
import re
from fractions import Fraction

from crosstrain_rewards.hosting.tokens import UnreadableError

# The digits and the exponent are bounded, so that no numeral takes long to work out.
_DECIMAL = r"(?:[0-9]{1,400}(?:\.[0-9]{0,400})?|\.[0-9]{1,400})(?:[eE][-+]?[0-9]{1,3})?"
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]*)?")
_TIMES_TEN = re.compile(r" ?(?:\\times|\\cdot|[×*x]) ?10\^\{?([-+]?[0-9]+)\}?$")
_FRACTION = re.compile(
    r"(-?)(?:([0-9]{1,400}) ?/ ?([0-9]{1,400})|\\[dt]?frac\{([0-9]{1,400})\}\{([0-9]{1,400})\})"
)
_DEGREES = re.compile(r" ?(?:°|\^\{?\\circ\}?|degrees)$")
_LATEX_MATRIX = re.compile(r"\\(?:begin|end)\{[pb]?matrix\}")
_DURATION = re.compile(
    r"(?:([0-9]{1,9})(?: days?,? ?|$))?(?:([0-9]{1,9}):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]{1,9})?))?)?"
)


def _matched(pattern: str | re.Pattern[str], text: str) -> re.Match[str]:
    if not text or not (match := re.fullmatch(pattern, text)):
        raise UnreadableError
    return match


def text(answer: str) -> str:
    if not answer.strip():
        raise UnreadableError
    return " ".join(answer.split())


def any_case(answer: str) -> str:
    return text(answer).casefold()


def letters(answer: str) -> str:
    return any_case(answer).replace(" ", "")


def _plain(answer: str) -> str:
    return text(answer).strip("$").replace("−", "-").replace("{,}", ",").replace("\\,", ",")


def decimal(answer: str) -> Fraction:
    plain = _TIMES_TEN.sub(r"e\1", _DEGREES.sub("", re.sub(r"^[A-Za-z] ?= ?", "", _plain(answer))))
    if _THOUSANDS.fullmatch(plain):
        plain = plain.replace(",", "")
    return Fraction(_matched(f"[-+]?{_DECIMAL}", plain)[0])


def ratio(answer: str) -> tuple[Fraction, int]:
    """The numerator and the denominator as they are written."""
    if not (match := _FRACTION.fullmatch(_plain(answer))):
        return decimal(answer), 1
    if not (denominator := int(match[3] or match[5])):
        raise UnreadableError
    return Fraction(match[1] + (match[2] or match[4])), denominator


def number(answer: str) -> Fraction:
    """A fraction must be in its lowest terms, or `10 / 2` would answer itself."""
    numerator, denominator = ratio(answer)
    value = numerator / denominator
    if _FRACTION.fullmatch(_plain(answer)) and not 1 < denominator == value.denominator:
        raise UnreadableError
    return value


def hexadecimal(answer: str) -> int:
    return int(_matched(r"-?(?:0x[0-9a-f]{1,2000}|0|[1-9][0-9]{0,2000})", any_case(answer))[0], 0)


def complex_number(answer: str) -> tuple[Fraction, Fraction]:
    plain = _plain(answer).replace(" ", "").replace("+-", "-").removeprefix("(").removesuffix(")")
    match = _matched(rf"([-+]?{_DECIMAL}(?=[-+]|$))?(?:([-+]?)({_DECIMAL})?\*?([ij]))?", plain)
    return Fraction(match[1] or 0), Fraction(match[2] + (match[3] or "1") if match[4] else 0)


def seconds(answer: str) -> Fraction:
    days, hours, minutes, rest = (
        Fraction(part or 0) for part in _matched(_DURATION, any_case(answer)).groups()
    )
    return ((days * 24 + hours) * 60 + minutes) * 60 + rest


def _items(answer: str, separator: str) -> list[str]:
    plain = text(answer)
    if plain[0] + plain[-1] in ("[]", "()"):
        plain = plain[1:-1]
    return [item.strip("'\"") for item in re.split(separator, plain.strip()) if item]


def words(answer: str) -> list[str]:
    return _items(answer, " ?, ?")


def numbers(answer: str) -> list[Fraction]:
    return [number(item) for item in _items(answer, "[ ,]+")]


def factors(answer: str) -> list[Fraction]:
    found = []
    for item in re.split(r"\\times|\\cdot|[×x*·]", text(answer).replace("**", "^")):
        base, exponent = _matched(r"([0-9]+)(?:\^\{?([1-9][0-9]?)\}?)?", item.strip()).groups()
        found += [decimal(base)] * int(exponent or 1)
    return sorted(found)


def grid(answer: str) -> list[list[str]]:
    """A row a line, a list of lists, or a matrix in LaTeX."""
    plain = _LATEX_MATRIX.sub("", answer)
    rows = [re.findall(r"""[^\s,&'"\[]+""", row) for row in re.split(r"\]|\n|\\\\", plain)]
    if not any(rows):
        raise UnreadableError
    return [row for row in rows if row]


def matrix(answer: str) -> list[list[Fraction]]:
    return [[number(cell) for cell in row] for row in grid(answer)]


def matrix_among_signs(answer: str) -> list[list[Fraction]]:
    return matrix(re.sub("[<>∧∨^v]", " ", answer))


def data(answer: str) -> object:
    """JSON, or the same as Python writes it."""
    try:
        try:
            return json.loads(answer)
        except ValueError:
            # It builds constants and containers, and runs nothing.
            return json.loads(json.dumps(ast.literal_eval(answer.strip())))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError) as error:
        raise UnreadableError from error


def groups(answer: str) -> list[list[str]]:
    value = data(answer)
    if not isinstance(value, list) or not all(isinstance(group, list) for group in value):
        raise UnreadableError
    return sorted([str(item) for item in group] for group in value)
