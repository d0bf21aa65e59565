import json
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def read_rows(path: Path) -> list[Row]:
    """A file of ours that grows by lines. One that a kill cut short is left out."""
    if not path.exists():
        return []
    with path.open("rb") as lines:
        return [json.loads(line) for line in lines if line.endswith(b"\n")]


def is_scored(row: Row) -> bool:
    """Whether it has a checkable answer."""
    return bool(row["reward_model"].get("style") != "none")
