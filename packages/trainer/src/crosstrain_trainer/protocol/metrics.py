import time
import weakref
from pathlib import Path
from typing import Any

from tensorboardX.proto.event_pb2 import Event
from tensorboardX.proto.summary_pb2 import Summary
from tensorboardX.record_writer import RecordWriter

from .files import versioned, write_atomic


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
        if folder:
            for stale in folder.glob("events.out.tfevents.*.crosstrain"):
                stale.unlink()
            write_atomic(folder / "metrics.jsonl", "".join(map(versioned, rows)).encode())
            # SummaryWriter writes from a thread, which would hide a full disk and lose rows at a sudden exit.
            self.events = RecordWriter(
                str(folder.absolute() / f"events.out.tfevents.{int(time.time())}.crosstrain")
            )
            weakref.finalize(self, self.events.close)
            self._show(Event(wall_time=self.began, file_version="brain.Event:2"), *map(self._event, rows))

    def add(self, step: int, seconds: float, metrics: dict[str, float]) -> None:
        row = {"step": step, "seconds": round(seconds, 3), "metrics": metrics}
        self.rows.append(row)
        self.latest |= metrics
        if self.folder:
            with (self.folder / "metrics.jsonl").open("ab") as file:
                file.write(versioned(row).encode())
            self._show(self._event(row))

    def _event(self, row: dict[str, Any]) -> Any:
        values = [Summary.Value(tag=name, simple_value=value) for name, value in row["metrics"].items()]
        return Event(wall_time=self.began + row["seconds"], step=row["step"], summary=Summary(value=values))

    def _show(self, *events: Any) -> None:
        for event in events:
            self.events.write(event.SerializeToString())
        self.events.flush()
