"""Rows in memory as JSON Lines. The same rows give the same bytes, whichever library held them."""

import json
import math
import sys
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, time
from decimal import Decimal
from typing import Any

from crosstrain._errors import InputError


def is_a(value: object, library: str, name: str) -> bool:
    """A library that has not been imported has made no value, and so need not be installed."""
    return isinstance(value, getattr(sys.modules.get(library), name, ()))


def is_table(value: object) -> bool:
    return is_a(value, "pandas", "DataFrame") or is_a(value, "datasets", "Dataset")


def _cell(value: Any) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return None if math.isnan(value) else value
    if isinstance(value, Mapping):
        return {str(key): _cell(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_cell(each) for each in value]
    if hasattr(value, "tolist"):
        return _cell(value.tolist())
    if (pandas := sys.modules.get("pandas")) and (value is pandas.NA or value is pandas.NaT):
        return None
    if isinstance(value, date | time | Decimal):
        return str(value)
    raise TypeError(f"a {type(value).__name__}, which is neither text nor a number")


def _records(table: Any, name: str) -> Iterable[object]:
    if is_a(table, "pandas", "DataFrame"):
        frame = table.reset_index([each for each in table.index.names if each and each not in table.columns])
        if not frame.columns.is_unique:
            raise InputError(f"{name} has two columns of one name. Rename one.")
        table = frame.to_dict("records")
    records: Iterable[object] = table
    return records


def json_lines(table: object, name: str) -> Iterator[bytes]:
    number = 0
    for number, row in enumerate(_records(table, name), 1):
        if not isinstance(row, Mapping):
            raise InputError(f"Row {number} of {name} is a {type(row).__name__}. Give a dict for each row.")
        try:
            line = json.dumps(_cell(row), allow_nan=False)
        except (TypeError, ValueError) as error:
            cause = error if isinstance(error, TypeError) else "an infinite number"
            raise InputError(f"Row {number} of {name} holds {cause}. Remove that column.") from None
        yield f"{line}\n".encode()
    if number == 0:
        raise InputError(f"{name} has no rows.")
