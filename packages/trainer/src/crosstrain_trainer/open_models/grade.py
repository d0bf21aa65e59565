"""Grades completions that came from an endpoint, where a user's reward needs Python."""

from typing import Any

from ..protocol.files import versioned, write_atomic
from .grading import ROLLOUTS_FILE, Grader
from .rows import read_rows
from .spec import GradeSpec


def run(spec: GradeSpec) -> dict[str, Any]:
    rows, grader = read_rows(spec.rows), Grader(spec)
    rollouts = [
        grader.rollout(
            rows[entry["row"]],
            entry["sample"],
            entry["completion"],
            tokens=entry.get("tokens"),
            finish_reason=entry.get("finish_reason"),
        )
        for entry in read_rows(spec.completions)
    ]
    write_atomic(spec.out / ROLLOUTS_FILE, "".join(map(versioned, rollouts)).encode())
    return {"device": "endpoint", "rollouts": len(rollouts)}
