import json
import os
from pathlib import Path
from typing import Any

from .errors import InputError

FORMAT_VERSION = 1


def write_atomic(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def versioned(record: dict[str, Any], indent: int | None = None) -> str:
    """A record as JSON text that ends a line, led by its format's version."""
    return json.dumps({"formatVersion": FORMAT_VERSION, **record}, indent=indent, allow_nan=False) + "\n"


def check_version(record: dict[str, Any], path: Path, code: str = "bad_file") -> None:
    version = record.get("formatVersion")
    if type(version) is not int or version < 1:
        raise InputError(code, f'{path} needs "formatVersion": {FORMAT_VERSION}.')
    if version > FORMAT_VERSION:
        raise InputError(
            code,
            f"{path} has format version {version}, and this trainer reads {FORMAT_VERSION}. "
            "Update crosstrain.",
        )


def read_json_object(path: Path, code: str = "bad_file") -> dict[str, Any]:
    try:
        value = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(code, f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(code, f"{path} is not JSON: {error}.") from error
    if not isinstance(value, dict):
        raise InputError(code, f"{path} must hold a JSON object.")
    return value


def cache_folder(name: str) -> Path:
    """Beside the Python environments, as `cachePath` of packages/data/files places them."""
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "crosstrain")
    folder = Path(os.environ.get("CROSSTRAIN_CACHE") or usual, name)
    folder.mkdir(parents=True, exist_ok=True)
    return folder
