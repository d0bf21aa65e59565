"""An entry is a problem as its scorer sees it. Its JSON is the row's ground truth.

Values that JSON lacks are tagged, so that a scorer gets back exactly what its generator gave. Reading
builds only the types named here, and so never runs code.
"""

import datetime
import json
from collections.abc import Callable
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

Entry = dict[str, Any]

_READERS: dict[str, Callable[[Any], object]] = {
    "$tuple": tuple,
    "$set": set,
    "$pairs": dict,
    "$fraction": Fraction,
    "$decimal": Decimal,
    "$datetime": datetime.datetime.fromisoformat,
    "$date": datetime.date.fromisoformat,
    "$time": datetime.time.fromisoformat,
}


def _plain(value: Any, other: Callable[[Any], object]) -> object:
    match value:
        case Enum():
            return _plain(value.value, other)
        case None | bool() | str():
            return value
        case Integral():
            return int(value)
        case Fraction() | Decimal() | datetime.date() | datetime.time():
            return {f"${type(value).__name__.lower()}": str(value)}
        case Real():
            return float(value)
        case list():
            return [_plain(item, other) for item in value]
        case tuple():
            return {"$tuple": [_plain(item, other) for item in value]}
        case set() | frozenset():
            return {"$set": sorted((_plain(item, other) for item in value), key=repr)}
        case dict() if all(isinstance(key, str) and key not in _READERS for key in value):
            return {key: _plain(item, other) for key, item in value.items()}
        case dict():
            return {"$pairs": [[_plain(key, other), _plain(item, other)] for key, item in value.items()]}
        case _ if hasattr(value, "tolist"):
            return _plain(value.tolist(), other)
        case _:
            return other(value)


def _refuse(value: object) -> object:
    raise TypeError(f"a {type(value).__name__} cannot be stored in a row. Use text, numbers, lists and dicts")


def write_entry(entry: Entry, other: Callable[[Any], object] = _refuse) -> str:
    """`other` stands in for a value of any other type."""
    return json.dumps(_plain(entry, other), separators=(",", ":"))


def _untag(value: dict[str, Any]) -> object:
    tag = next(iter(value), "")
    return _READERS[tag](value[tag]) if len(value) == 1 and tag in _READERS else value


def read_entry(text: str) -> Entry | None:
    """None for any other text, such as a bare answer."""
    try:
        entry = json.loads(text, object_hook=_untag)
    except (ValueError, TypeError, ArithmeticError, RecursionError):
        return None
    return entry if isinstance(entry, dict) and "question" in entry and "answer" in entry else None
