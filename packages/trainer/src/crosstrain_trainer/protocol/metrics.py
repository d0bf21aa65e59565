import time
from pathlib import Path
from typing import Any

from .files import versioned, write_atomic
from .tensorboard_events import file_header, scalars_record


class MetricsLog:
    """Writes each row to metrics.jsonl and for TensorBoard, or nowhere when `folder` is None.

    Both files start again from `rows`, a checkpoint's history, so a resumed run repeats no step.
    """

    def __init__(self, folder: Path | None, rows: list[dict[str, Any]]) -> None:
        self.folder = folder
        self.rows = rows
        self.latest: dict[str, float] = {
            name: value for row in rows for name, value in row["metrics"].items()
        }
        self.began = time.time() - (rows[-1]["seconds"] if rows else 0)
        self.events_name = f"events.out.tfevents.{int(time.time())}.crosstrain"
        if folder:
            for stale in folder.glob("events.out.tfevents.*.crosstrain"):
                stale.unlink()
            write_atomic(folder / "metrics.jsonl", "".join(map(versioned, rows)).encode())
            write_atomic(
                folder / self.events_name, file_header(self.began) + b"".join(map(self._event, rows))
            )

    def add(self, step: int, seconds: float, metrics: dict[str, float]) -> None:
        row = {"step": step, "seconds": round(seconds, 3), "metrics": metrics}
        self.rows.append(row)
        self.latest |= metrics
        if self.folder:
            for name, content in (
                ("metrics.jsonl", versioned(row).encode()),
                (self.events_name, self._event(row)),
            ):
                with (self.folder / name).open("ab") as file:
                    file.write(content)

    def _event(self, row: dict[str, Any]) -> bytes:
        return scalars_record(self.began + row["seconds"], row["step"], row["metrics"])
