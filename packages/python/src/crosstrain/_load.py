"""JSON as the classes of `schema`. The command has checked it already."""

import dataclasses
import functools
import re
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

T = TypeVar("T")

_hints = functools.cache(get_type_hints)


def _loaded(kind: Any, value: Any) -> Any:
    if not isinstance(value, list | dict):
        return value
    if isinstance(kind, UnionType):
        kind = get_args(kind)[0]
    if get_origin(kind) is list:
        return [_loaded(get_args(kind)[0], each) for each in value]
    if get_origin(kind) is dict and isinstance(value, dict):
        return {key: _loaded(get_args(kind)[1], each) for key, each in value.items()}
    if isinstance(kind, type) and dataclasses.is_dataclass(kind) and isinstance(value, dict):
        hints = _hints(kind)
        fields = {re.sub("([A-Z])", r"_\1", key).lower(): each for key, each in value.items()}
        return kind(**{name: _loaded(hints[name], each) for name, each in fields.items() if name in hints})
    return value


def load(kind: type[T], value: object) -> T:
    return cast(T, _loaded(kind, value))
