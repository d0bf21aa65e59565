"""Compares two pieces of LaTeX through Math-Verify, for `answer/math`.

Its `parse` is not used: that hands plain expressions to SymPy's `parse_expr`, which is Python's `eval`, and
picks a value of its own out of a hedge. The LaTeX grammar behind it also reaches `parse_expr`, for each
numeral, so while we compare, that function reads numerals and nothing else.
"""

import logging
import re
from functools import cache, lru_cache
from typing import Any
from unittest.mock import patch

from crosstrain_rewards.hosting.hosted import BadInputError

_WORD = re.compile(r"(?:\\text\{)?([A-Za-z]{3,})\}?")


@cache
def math_verify() -> Any:
    try:
        import math_verify
    except ModuleNotFoundError as error:
        raise BadInputError(
            f'answer/math needs Math-Verify in this Python ({error}). Run "pip install math-verify".'
        ) from error
    # It warns that its own timeout is off. Ours also holds in threads.
    logging.getLogger("math_verify").setLevel(logging.ERROR)
    return math_verify


def _numeral(text: str, *_: object, **_options: object) -> Any:
    from sympy import Float, Integer  # type: ignore[import-untyped]

    return Integer(int(text)) if text.lstrip("-").isdigit() else Float(text)


@lru_cache(maxsize=256)
def _readings(latex: str) -> list[Any]:
    """The value, if the grammar takes the text, and the text in Math-Verify's normal form."""
    config = math_verify().LatexExtractionConfig().normalization_config
    from latex2sympy2_extended import latex2sympy, normalize_latex  # type: ignore[import-untyped]

    normal = normalize_latex(latex.strip("$"), config)
    try:
        return [latex2sympy(normal, normalization_config=None), normal]
    except MemoryError:
        raise
    except Exception:  # The grammar raises the base class.
        return [normal]


def compare_math(truth: str, answer: str) -> str:
    """A verdict's reason."""
    verify = math_verify().verify
    # As a product of letters, "eat" would equal "tea".
    if (word := _WORD.fullmatch(truth)) and (other := _WORD.fullmatch(answer)):
        return "correct" if word[1].lower() == other[1].lower() else "wrong_answer"
    with patch("sympy.parsing.sympy_parser.parse_expr", _numeral):
        right, given = _readings(truth), _readings(answer)
        if verify(right, given, timeout_seconds=None):
            return "correct"
    return "wrong_answer" if len(given) >= len(right) else "bad_format"
