"""How surprised a model is by each token of the held-out solutions. It moves long before accuracy does."""

from collections.abc import Iterable
from pathlib import Path

from .files import versioned, write_atomic

LOSSES_FILE = "solution-losses.jsonl"


def write_solution_losses(out: Path, rows: Iterable[tuple[str, str, list[float]]]) -> None:
    """Each row is a task, a problem's id, and the nats of each token, with the reply's end."""
    lines = (
        versioned({"data_source": task, "id": problem, "losses": [round(loss, 4) for loss in losses]})
        for task, problem, losses in rows
    )
    write_atomic(out / LOSSES_FILE, "".join(lines).encode())
