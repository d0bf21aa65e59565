"""Reads the problem rows that `crosstrain build` writes. Parquet and Arrow need pyarrow."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_SUFFIXES = (".parquet", ".arrow", ".jsonl")


@dataclass(frozen=True)
class Problem:
    place: str
    """The file and row, for messages."""
    data_source: str
    prompt: str | list[dict[str, str]]
    ground_truth: str
    id: str
    level: str
    solution: str


def _files(path: Path, split: str) -> list[Path]:
    if not path.exists():
        raise ValueError(f"{path}: no such file or folder.")
    if not path.is_dir():
        if path.suffix.lower() not in _SUFFIXES:
            raise ValueError(f"{path}: use a file that ends in one of {', '.join(_SUFFIXES)}.")
        return [path]
    # A folder may hold the same rows in several formats.
    for suffix in _SUFFIXES if find_spec("pyarrow") else reversed(_SUFFIXES):
        if files := sorted(path.glob(f"{split}-*{suffix}")):
            return files
    raise ValueError(
        f"{path} holds no file named {split}-* in Parquet, Arrow or JSON Lines. "
        "Name one config's folder, such as datasets/out/gcd-easy, and one of its splits."
    )


def _json_rows(file: Path) -> Iterator[tuple[str, Any]]:
    with file.open("rb") as lines:
        for number, line in enumerate(lines, start=1):
            place = f"{file}, line {number}"
            try:
                if text := line.decode("utf-8-sig").strip():
                    yield place, json.loads(text)
            except ValueError as error:
                raise ValueError(f"{place}: this is not JSON in UTF-8 ({error}).") from None


def _table_rows(file: Path) -> Iterator[tuple[str, Any]]:
    if not find_spec("pyarrow"):
        raise ValueError(f'Reading {file} needs pyarrow. Run "pip install pyarrow".')
    import pyarrow
    import pyarrow.parquet

    try:
        with pyarrow.memory_map(str(file)) as source:
            if file.suffix.lower() == ".parquet":
                batches = pyarrow.parquet.ParquetFile(source).iter_batches(batch_size=4096)
            else:
                batches = pyarrow.ipc.open_stream(source)
            rows = (row for batch in batches for row in batch.to_pylist())
            for number, row in enumerate(rows, start=1):
                yield f"{file}, row {number}", row
    except (pyarrow.ArrowException, OSError) as error:
        raise ValueError(f"{file} cannot be read: {error}") from None


def _problem(place: str, row: Any) -> Problem:
    try:
        extra_info = row.get("extra_info") or {}
        return Problem(
            place=place,
            data_source=row["data_source"],
            prompt=row["prompt"],
            ground_truth=row["reward_model"]["ground_truth"],
            id=extra_info.get("id") or "",
            level=extra_info.get("level") or "",
            solution=(row.get("solution") or "") + (row.get("horizon") or {}).get("rest", ""),
        )
    except (AttributeError, KeyError, TypeError):
        raise ValueError(
            f"{place}: a problem needs data_source, prompt and reward_model.ground_truth."
        ) from None


def read_problems(path: Path, split: str = "*") -> Iterator[Problem]:
    """Streams one file, or a split of a config's folder. Raises ValueError with the place of a fault."""
    for file in _files(path.expanduser(), split):
        for place, row in _json_rows(file) if file.suffix.lower() == ".jsonl" else _table_rows(file):
            yield _problem(place, row)
