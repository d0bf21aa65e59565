"""Keywords as the files that the command reads. Each is named by its content, so that a rerun resumes."""

import hashlib
import json
import os
import re
import uuid
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from crosstrain._errors import InputError
from crosstrain._reward_module import ENTRY, reward_module
from crosstrain._tables import is_a, is_table, json_lines
from crosstrain.schema import LOCATION_KEYS, SOURCE_KEYS

INPUTS = Path("crosstrain_inputs")
"""In the working folder, from which rewards are imported."""

_NAMING_KEYS = {*LOCATION_KEYS, "task", "name", "evaluation"}
_ENTRY_KEYS = {*SOURCE_KEYS, *_NAMING_KEYS, "weight", "tolerance"}
_TASK_ID = re.compile(r"[\w-]+/[\w-]+")
_LISTS = {"target": "target", "auxiliaries": "auxiliary", "guards": "guard"}
_LISTS |= {"targets": "target", "candidates": "candidate"}


def _store(chunks: Iterable[bytes], folder: Path, stem: str, suffix: str) -> Path:
    try:
        folder.mkdir(exist_ok=True)
        draft, digest = folder / f".crosstrain-draft-{uuid.uuid4().hex}", hashlib.sha256()
        try:
            with draft.open("wb") as out:
                for chunk in chunks:
                    digest.update(chunk)
                    out.write(chunk)
            return draft.replace(folder / f"{stem}{digest.hexdigest()[:16]}{suffix}")
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {stem}…{suffix} in {folder.absolute()}: {error.strerror}.") from error


def store_rows(table: object, name: str, folder: Path = INPUTS) -> Path:
    return _store(json_lines(table, name), folder, re.sub(r"\W+", "-", name)[:64] + "-", ".jsonl")


def store_keys(keys: Mapping[str, Any]) -> Path:
    """It stands in the working folder, since a file's relative paths start from where it is. JSON is YAML."""
    return _store([json.dumps(keys, indent=2).encode()], Path(), ".crosstrain-", ".yaml")


def without_place(error: InputError, file: Path) -> InputError:
    """The caller wrote keywords, and has never seen this file."""
    return InputError(re.sub(rf"(?:/[^\n]*/)?{re.escape(file.name)}(?::\d+)*:? ?", "", str(error)))


def _is_entry(value: object) -> bool:
    """Rows may have a column called `task` or `test` too, but beside others that are no keys of ours."""
    if is_a(value, "datasets", "DatasetDict"):
        return True
    if not isinstance(value, Mapping) or _NAMING_KEYS.isdisjoint(value):
        return False
    return _ENTRY_KEYS.issuperset(value) or any(is_rows(value.get(key)) for key in LOCATION_KEYS)


def is_rows(value: object) -> bool:
    if is_table(value):
        return True
    if not isinstance(value, list | tuple) or not value or not isinstance(value[0], Mapping):
        return False
    return not any(map(_is_entry, value))


def plain(value: Any, name: str) -> Any:
    """A value as a file would hold it. `name` is what messages call it."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, os.PathLike):
        # With no dot before it, a folder would pass for a task's id.
        return os.path.join(os.curdir, value)  # noqa: PTH118
    if isinstance(value, Mapping):
        return {key: _plain_under(key, each, name) for key, each in value.items() if each is not None}
    if isinstance(value, list | tuple | range):
        return [plain(each, name) for each in value]
    if is_table(value):
        return plain(store_rows(value, name), name)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise InputError(
        f"{name} cannot take a {type(value).__name__}. For rows, give a path, a list of dicts, "
        "a pandas DataFrame or a datasets.Dataset."
    )


def _plain_under(key: str, value: Any, name: str) -> Any:
    if key == "reward" and callable(value):
        module = _store([reward_module(value).encode()], INPUTS, "reward_", ".py")
        return f"{INPUTS}.{module.stem}:{ENTRY}"
    if key in LOCATION_KEYS and is_rows(value):
        return plain(store_rows(value, name if key == "file" else f"{name} {key}"), name)
    return plain(value, name)


def source(value: Any, name: str) -> Any:
    """Rows in memory become `{file: …}`. A path or a task's id stays text."""
    return plain({"file": value} if is_rows(value) else value, name)


def source_keys(value: Any, name: str) -> dict[str, Any]:
    written = source(value, name)
    if isinstance(written, dict):
        return written
    is_task = isinstance(written, str) and _TASK_ID.fullmatch(written) and not Path(written).exists()
    return {"task" if is_task else "file": written}


def _is_in_memory(value: object) -> bool:
    places = [value.get(key) for key in LOCATION_KEYS] if isinstance(value, Mapping) else [value]
    return any(map(is_rows, places))


def _named(value: Any, name: str) -> Any:
    """Rows in memory have no file to be called after."""
    if not _is_in_memory(value):
        return source(value, name)
    name = value.get("name", name) if isinstance(value, Mapping) else name
    return {**source_keys(value, name), "name": name}


def _listed(value: Any, kind: str) -> Any:
    """One source, a list of them, or a dict of them by name."""
    if isinstance(value, list | tuple) and not is_rows(value):
        return [_named(each, f"{kind}-{place}") for place, each in enumerate(value, 1)]
    if not isinstance(value, Mapping) or _is_entry(value):
        return _named(value, kind)
    if all(isinstance(each, int | float) for each in value.values()):
        return dict(value)
    return [{**source_keys(each, name), "name": name} for name, each in value.items()]


def file_keys(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The keys of a study file or a recipe. `smallest_effect` stands for `smallestEffect`."""
    keys: dict[str, Any] = {}
    for keyword, value in keywords.items():
        key = re.sub(r"_(.)", lambda match: match[1].upper(), keyword)
        if value is None:
            continue
        if key in _LISTS:
            keys[key] = _listed(value, _LISTS[key])
        elif key in ("tasks", "configs") and isinstance(value, Mapping):
            keys[key] = {name: source_keys(each, name) for name, each in value.items()}
        else:
            keys[key] = plain(value, keyword)
    return keys
