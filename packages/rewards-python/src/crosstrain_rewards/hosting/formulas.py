"""Reads a formula with a grammar of our own, and works out its value.

reasoning-gym hands such text to SymPy, which runs it as Python.
"""

import math
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from crosstrain_rewards.hosting.tokens import Tokens, UnreadableError

_TRIGONOMETRY = ("sin", "cos", "tan", "cot", "sec", "csc")
_FUNCTIONS = {
    **{name: name for stem in _TRIGONOMETRY for name in (stem, f"a{stem}", f"{stem}h", f"a{stem}h")},
    **{f"arc{stem}": f"a{stem}" for stem in _TRIGONOMETRY},
    **{"exp": "exp", "log": "log", "ln": "log", "sqrt": "sqrt", "abs": "fabs", "Abs": "fabs"},
}
_TOKEN = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+|[A-Za-z]+|\*\*|[-+*/^(),]")
_SIGNS = {r"×|·|\\times|\\cdot": "*", r"÷|\\div": "/", "−": "-", r"\\left|\\right": ""}
_DIGITS = 150
# Past this, a power or a sine would take as long as its argument is large.
_LARGEST = 10**200
_LARGEST_EXPONENT = 10_000


class Operation(NamedTuple):
    name: str
    """`sum`, `product`, `negative`, `inverse`, `power`, or a function's name in mpmath."""
    operands: tuple["Formula", ...]


Formula = Fraction | str | Operation


def _atom(tokens: Tokens) -> Formula:
    token = tokens.take()
    if token == "(":
        inner = _sum(tokens)
        tokens.expect(")")
        return inner
    if token in _FUNCTIONS:
        tokens.expect("(")
        operands = [_sum(tokens)]
        if token == "log" and tokens.skip(","):
            operands.append(_sum(tokens))
        tokens.expect(")")
        return Operation(_FUNCTIONS[token], tuple(operands))
    if token == "pi" or (len(token) == 1 and token.isalpha()):
        return token
    if token[0] not in ".0123456789":
        raise UnreadableError
    return Fraction(token)


def _signed(tokens: Tokens) -> Formula:
    with tokens.deeper():
        if sign := tokens.skip("+", "-"):
            inner = _signed(tokens)
            return Operation("negative", (inner,)) if sign == "-" else inner
        base = _atom(tokens)
        return Operation("power", (base, _signed(tokens))) if tokens.skip("**", "^") else base


def _chain(tokens: Tokens, read: Callable[[Tokens], Formula], name: str, signs: str, undo: str) -> Formula:
    operands = [read(tokens)]
    while sign := tokens.skip(*signs):
        operand = read(tokens)
        operands.append(operand if sign == signs[0] else Operation(undo, (operand,)))
    return Operation(name, tuple(operands)) if len(operands) > 1 else operands[0]


def _product(tokens: Tokens) -> Formula:
    return _chain(tokens, _signed, "product", "*/", "inverse")


def _sum(tokens: Tokens) -> Formula:
    return _chain(tokens, _product, "sum", "+-", "negative")


def read_formula(text: str) -> Formula:
    for pattern, sign in _SIGNS.items():
        text = re.sub(pattern, sign, text)
    tokens = Tokens(text, _TOKEN)
    formula = _sum(tokens)
    tokens.expect_end()
    return formula


def parts_of(formula: Formula) -> Iterator[Formula]:
    """The formula and all that is inside it."""
    yield formula
    if isinstance(formula, Operation):
        for operand in formula.operands:
            yield from parts_of(operand)


_ARITHMETIC: dict[str, Callable[[list[Any]], Any]] = {
    "sum": sum,
    "product": math.prod,
    "negative": lambda values: -values[0],
    "inverse": lambda values: 1 / values[0],
}


def exact_value(formula: Formula) -> Fraction:
    """Of numbers, brackets and the four operators. Raises ZeroDivisionError."""
    if isinstance(formula, Fraction):
        return formula
    if isinstance(formula, str) or formula.name not in _ARITHMETIC:
        raise UnreadableError
    value: Fraction = _ARITHMETIC[formula.name]([exact_value(operand) for operand in formula.operands])
    return value


@cache
def _mpmath() -> Any:
    """A context of our own, so that nobody else's precision changes."""
    import mpmath  # type: ignore[import-untyped]

    context = mpmath.mp.clone()
    context.dps = _DIGITS
    return context


def value_at(formula: Formula, letters: Callable[[str], Fraction]) -> Any:
    """To 150 digits, and perhaps complex. Raises ZeroDivisionError."""
    mp = _mpmath()
    if isinstance(formula, str):
        return +mp.pi if formula == "pi" else +mp.e if formula == "E" else value_at(letters(formula), letters)
    if isinstance(formula, Fraction):
        value = mp.mpf(formula.numerator) / formula.denominator
    else:
        values = [value_at(operand, letters) for operand in formula.operands]
        if formula.name in _ARITHMETIC:
            value = _ARITHMETIC[formula.name](values)
        elif formula.name == "power" and abs(values[1]) > _LARGEST_EXPONENT:
            raise UnreadableError
        else:
            value = getattr(mp, formula.name)(*values)
    if not (value == 0 or 1 / mp.mpf(_LARGEST) ** 10 < abs(value) < _LARGEST):
        raise UnreadableError
    return value
