"""What a row with a horizon teaches of its last reply."""

import os
from collections.abc import Callable, Mapping
from typing import Any


def whole_solution(row: Mapping[str, Any]) -> str:
    return str(row["solution"] or "") + str((row.get("horizon") or {}).get("rest", ""))


def tokens_within(row: Mapping[str, Any], whole: list[int], encode: Callable[[str], list[int]]) -> int | None:
    """How many of the `whole` reply's tokens are learnt. None if they all are, and the reply's end too.

    A token may span the cut, so the cut text alone could end in one that no whole row has.
    """
    horizon = row.get("horizon") or {}
    limit = horizon.get("tokens") or len(whole)
    if horizon.get("rest"):
        return min(limit, len(os.path.commonprefix([whole, encode(row["solution"])])))  # noqa: RUF071
    return limit if limit < len(whole) else None
