"""Keeps a study's held-out problems out of those that a stage draws while it trains."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from crosstrain_rewards import engine

HELD_OUT_VARIABLE = "CROSSTRAIN_HELD_OUT"


def is_held_out(row: Mapping[str, Any]) -> bool:
    """The study names its file of problems in the environment, since they are no part of what a stage is."""
    file = os.environ.get(HELD_OUT_VARIABLE)
    if not file:
        return False
    # Each thread has an engine of its own.
    while (found := engine.request("isHeldOut", row)) is None:
        engine.request("holdOut", json.loads(Path(file).read_text(encoding="utf-8")))
    return bool(found)
