"""Reads camelCase JSON into dataclasses, and writes it back.

A validation library would be one more thing to carry to a GPU node that has no internet.
"""

import dataclasses
import difflib
import json
import types
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

T = TypeVar("T")


@dataclass(frozen=True)
class Bounds:
    low: float
    high: float
    wording: str


Count = Annotated[int, Bounds(1, 2**53, "a whole number of 1 or more")]
Whole = Annotated[int, Bounds(0, 2**53, "a whole number of 0 or more")]
Amount = Annotated[float, Bounds(0, 1e30, "a number of 0 or more")]
Positive = Annotated[float, Bounds(1e-30, 1e30, "a number above 0")]
Share = Annotated[float, Bounds(0, 1, "a number from 0 to 1")]


class SchemaError(ValueError):
    pass


def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.title() for word in rest)


def from_json(kind: type[T], value: object, folder: Path = Path(), where: str = "") -> T:
    """Relative paths start at `folder`. `where` is the value's own key, for messages."""
    if not isinstance(value, dict):
        raise SchemaError(f"{where} must be an object, not {json.dumps(value)}")
    prefix = f"{where}." if where else ""
    hints = get_type_hints(kind, include_extras=True)
    fields = {camel_case(field.name): field for field in dataclasses.fields(kind)}  # type: ignore[arg-type]
    for key in value:
        if key not in fields:
            near = difflib.get_close_matches(key, fields, n=1)
            advice = f"Did you mean {near[0]}" if near else f"The keys are {', '.join(fields)}"
            raise SchemaError(f"{prefix}{key} is not a key. {advice}{'?' if near else ''}")
    arguments = {}
    for key, field in fields.items():
        if key in value:
            given = value[key]
            if dataclasses.is_dataclass(field.default) and isinstance(given, dict):
                given = to_json(field.default) | given
            arguments[field.name] = _convert(hints[field.name], given, folder, prefix + key)
        elif field.default is dataclasses.MISSING:
            raise SchemaError(f"{prefix}{key} is missing")
    return kind(**arguments)


def _convert(hint: Any, value: object, folder: Path, where: str) -> object:
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, types.UnionType):
        return None if value is None else _convert(parts[0], value, folder, where)
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return from_json(hint, value, folder, where)
    if origin is tuple:
        if isinstance(value, list):
            return tuple(
                _convert(parts[0], item, folder, f"{where}[{index}]") for index, item in enumerate(value)
            )
        wanted = "a list"
    elif origin is Literal:
        if any(type(value) is type(choice) and value == choice for choice in parts):
            return value
        wanted = "one of " + ", ".join(json.dumps(choice) for choice in parts)
    elif origin is Annotated:
        number, bounds = parts
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        if is_number and bounds.low <= value <= bounds.high and number(value) == value:
            return number(value)
        wanted = bounds.wording
    elif hint is bool:
        if isinstance(value, bool):
            return value
        wanted = "true or false"
    else:
        if isinstance(value, str) and value and "\0" not in value:
            return folder / value if hint is Path else value
        wanted = "a path" if hint is Path else "text"
    raise SchemaError(f"{where} must be {wanted}, not {json.dumps(value)}")


def to_json(value: Any, show_path: Callable[[Path], object] = str) -> Any:
    if dataclasses.is_dataclass(value):
        names = (field.name for field in dataclasses.fields(value))
        return {camel_case(name): to_json(getattr(value, name), show_path) for name in names}
    if isinstance(value, tuple):
        return [to_json(item, show_path) for item in value]
    return show_path(value) if isinstance(value, Path) else value
