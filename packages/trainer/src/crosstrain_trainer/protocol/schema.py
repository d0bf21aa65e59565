"""Specs are frozen dataclasses, and camelCase JSON. pydantic reads them; this words its objections."""

import dataclasses
import difflib
import json
import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, cast, get_args, get_type_hints

from pydantic import BeforeValidator, ConfigDict, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel
from pydantic_core import ErrorDetails, PydanticCustomError

from .errors import KeyPath

T = TypeVar("T")


def _requiring(holds: Callable[[Any], bool], wording: str, convert: Callable[[Any], Any]) -> BeforeValidator:
    def check(value: Any) -> Any:
        if not holds(value):
            raise PydanticCustomError("bounds", "Input should be {wording}", {"wording": wording})
        return convert(value)

    return BeforeValidator(check)


def _number(kind: type[int | float], low: float, high: float, wording: str) -> BeforeValidator:
    """JSON has one kind of number, so 3.0 is a whole one."""
    return _requiring(lambda x: type(x) in (int, float) and low <= x <= high and kind(x) == x, wording, kind)


Count = Annotated[int, _number(int, 1, 2**53, "a whole number of 1 or more")]
Whole = Annotated[int, _number(int, 0, 2**53, "a whole number of 0 or more")]
Amount = Annotated[float, _number(float, 0, 1e30, "a number of 0 or more")]
Positive = Annotated[float, _number(float, 1e-30, 1e30, "a number above 0")]
Share = Annotated[float, _number(float, 0, 1, "a number from 0 to 1")]
# A Literal alone would take 1 for true.
Switch = Annotated[
    Literal["auto", True, False],
    _requiring(lambda x: x == "auto" or type(x) is bool, 'one of "auto", true, false', lambda x: x),
]

_WANTED = {
    "bool_type": "true or false",
    "dataclass_type": "an object",
    "string_too_short": "text",
    "string_type": "text",
    "tuple_type": "a list",
}


class SchemaError(ValueError):
    """With a `key`, the sentence begins with it and `detail` is the rest."""

    def __init__(self, detail: str, key: KeyPath = ()) -> None:
        name = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in key)
        super().__init__(f"{name.removeprefix('.')} {detail}".lstrip())
        self.detail = detail
        self.key = key


def camel_case(name: str) -> str:
    """A trailing underscore lets a field be named `from`."""
    return to_camel(name.rstrip("_"))


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    """Of a list, since pydantic passes settings down to a plain dataclass but takes none for one."""
    settings = ConfigDict(alias_generator=camel_case, extra="forbid", strict=True, str_min_length=1)
    return TypeAdapter(list[kind], config=settings)


def from_json(kind: type[T], record: dict[str, Any], folder: Path = Path()) -> T:
    """Relative paths start at `folder`. An object that has a default need give only the keys that differ."""
    schema: Any = kind
    for field in dataclasses.fields(schema):
        key = camel_case(field.name)
        if dataclasses.is_dataclass(field.default) and isinstance(record.get(key), dict):
            record = record | {key: to_json(field.default) | record[key]}
    try:
        return cast(T, _anchored(_adapter(schema).validate_json(json.dumps([record]))[0], folder))
    except ValidationError as error:
        # A misspelt key explains why the right one is missing.
        first = min(error.errors(), key=lambda fault: fault["type"] != "unexpected_keyword_argument")
        raise _explain(kind, first) from None


def _explain(kind: type, fault: ErrorDetails) -> SchemaError:
    key = fault["loc"][1:]
    match fault["type"]:
        case "value_error":
            error = fault["ctx"]["error"]
            return error if isinstance(error, SchemaError) else SchemaError(str(error))
        case "missing":
            return SchemaError("is missing", key)
        case "json_invalid":
            return SchemaError("it holds text that is not valid Unicode, or is nested too deeply")
        case "unexpected_keyword_argument":
            keys = _keys_at(kind, key[:-1])
            near = difflib.get_close_matches(str(key[-1]), keys, n=1)
            advice = f"Did you mean {near[0]}?" if near else f"The keys are {', '.join(keys)}"
            return SchemaError(f"is not a key. {advice}", key)
        case "literal_error":
            choices = re.split(", | or ", fault["ctx"]["expected"])
            wanted = "one of " + ", ".join(choices).replace("'", '"').lower()
        case other:
            wanted = _WANTED.get(other, fault["msg"].removeprefix("Input should be "))
    return SchemaError(f"must be {wanted}, not {json.dumps(fault['input'])}", key)


def _keys_at(kind: Any, place: Sequence[int | str]) -> list[str]:
    while not dataclasses.is_dataclass(kind):
        kind = get_args(kind)[0]
    hints = {camel_case(name): hint for name, hint in get_type_hints(kind).items()}
    inner = [part for part in place if isinstance(part, str)]
    return _keys_at(hints[inner[0]], inner[1:]) if inner else list(hints)


def _anchored(value: Any, folder: Path) -> Any:
    if dataclasses.is_dataclass(value):
        return dataclasses.replace(
            cast(Any, value), **{name: _anchored(item, folder) for name, item in vars(value).items()}
        )
    if isinstance(value, tuple):
        return tuple(_anchored(item, folder) for item in value)
    if isinstance(value, Path) and "\0" in str(value):
        raise SchemaError(f"{json.dumps(str(value))} is not a path")
    return folder / value if isinstance(value, Path) else value


def to_json(value: Any, show_path: Callable[[Path], object] = str) -> Any:
    if dataclasses.is_dataclass(value):
        names = (field.name for field in dataclasses.fields(value))
        return {camel_case(name): to_json(getattr(value, name), show_path) for name in names}
    if isinstance(value, tuple):
        return [to_json(item, show_path) for item in value]
    return show_path(value) if isinstance(value, Path) else value
