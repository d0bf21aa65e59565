from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from .errors import InputError
from .files import check_version, read_json_object
from .schema import SchemaError, from_json

T = TypeVar("T")


def read_stage_spec(path: Path, stages: Mapping[str, type[T]]) -> T:
    record = read_json_object(path, "bad_spec")
    check_version(record, path, "bad_spec")
    del record["formatVersion"]
    try:
        kind = stages.get(str(record.get("stage")))
        if kind is None:
            raise SchemaError(f"stage must be one of {', '.join(stages)}")
        return from_json(kind, record, path.absolute().parent)
    except SchemaError as error:
        end = "" if str(error).endswith("?") else "."
        raise InputError("bad_spec", f"{path}: {error}{end}", error.key, error.detail + end) from error
