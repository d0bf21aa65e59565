"""Some of reasoning-gym's scorers hand text to `eval`, directly or through SymPy.

The text is a model's, or a stranger's dataset's, so those scorers get it only if it is plain data.
"""

import ast
import re
import warnings
from collections.abc import Callable
from typing import NamedTuple

_LITERAL_NODES = (
    ast.Expression,
    ast.Constant,
    ast.List,
    ast.Tuple,
    ast.Name,
    ast.Load,
    ast.UnaryOp,
    ast.unaryop,
)
_FUNCTIONS = "a?(?:sin|cos|tan|cot|sec|csc)h?|arc(?:sin|cos|tan)|exp|log|ln|sqrt|pi|[Aa]bs"
_FORMULA = re.compile(
    rf"(?:[\d\s+\-*/^(),]|\.(?!\s*[A-Za-z])|(?:{_FUNCTIONS}|[A-Za-z])(?![A-Za-z]))*", re.ASCII
)
# A tower or a long exponent would take all the memory there is.
_HUGE_POWER = re.compile(r"\*\*[\s(+-]*(?:\d{4}|[\d.\s]+\*\*|\d{2,}\s*\*\s*\d)")


def is_literal(text: str) -> bool:
    """Text that is not Python at all is harmless too, since `eval` refuses it."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text.strip(), mode="eval")
    except (SyntaxError, ValueError):
        return True
    except (RecursionError, MemoryError):
        return False
    return all(isinstance(node, _LITERAL_NODES) for node in ast.walk(tree))


def is_formula(text: str) -> bool:
    return bool(_FORMULA.fullmatch(text)) and not _HUGE_POWER.search(text)


def is_bitwise_sum(text: str) -> bool:
    return bool(re.fullmatch(r"(?:0x[\da-f]+\b|[\s()+<>&|^~-]|\*(?!\*))*", text))


class Evaluated(NamedTuple):
    is_plain: Callable[[str], bool]
    answer: bool = True
    """Whether the model's answer is evaluated."""
    stored: str | None = None
    """The key of the entry, or of its metadata, that is."""


EVALUATED = {
    "binary_matrix": Evaluated(is_literal),
    "bitwise_arithmetic": Evaluated(is_bitwise_sum, answer=False, stored="problem"),
    "countdown": Evaluated(is_formula),
    "intermediate_integration": Evaluated(is_formula, stored="integrand"),
    "n_queens": Evaluated(is_literal),
    "number_sorting": Evaluated(is_literal, answer=False, stored="answer"),
    "polynomial_multiplication": Evaluated(is_formula, stored="answer"),
    "puzzle24": Evaluated(is_formula),
    "simple_integration": Evaluated(is_formula, stored="integrand"),
    "spiral_matrix": Evaluated(is_literal),
    "string_insertion": Evaluated(is_literal),
}
