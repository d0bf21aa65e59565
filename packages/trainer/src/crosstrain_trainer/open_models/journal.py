"""Gives TRL's trainers our progress lines, our metrics files, and checkpoints that survive a kill."""

import math
import shutil
import time
from pathlib import Path
from typing import Any

from transformers import TrainerCallback

from ..protocol.errors import StageError
from ..protocol.metrics import MetricsLog
from ..protocol.progress import Progress
from ..protocol.runtime import Runtime
from .rows import read_rows
from .spec import GrpoSpec, SftSpec

CHECKPOINTS = "checkpoints"
# The trainer writes a checkpoint's files one by one, so only a folder with this mark is whole.
WHOLE_MARK = "whole"


def _step_of(checkpoint: Path) -> int:
    return int(checkpoint.name.rpartition("-")[2])


class StepJournal(TrainerCallback):
    def __init__(self, spec: GrpoSpec | SftSpec, runtime: Runtime) -> None:
        self.runtime = runtime
        self.folder = spec.out / CHECKPOINTS
        whole = (mark.parent for mark in self.folder.glob(f"checkpoint-*/{WHOLE_MARK}"))
        self.resume_from = max(whole, key=_step_of, default=None)
        step = _step_of(self.resume_from) if self.resume_from else 0
        rows = [row for row in read_rows(spec.out / "metrics.jsonl") if row["step"] <= step]
        self.earlier_seconds: float = rows[-1]["seconds"] if rows else 0
        self.began = time.monotonic() - self.earlier_seconds
        self.log = MetricsLog(spec.out if runtime.leads else None, rows)
        self.progress = Progress(spec.stage, step, spec.steps, runtime.device.type, silent=runtime.silent)

    def metrics_of(self, logs: dict[str, float]) -> dict[str, float]:
        """A step's figures under our names."""
        raise NotImplementedError

    def on_log(self, args: Any, state: Any, control: Any, **given: Any) -> None:
        logs = given["logs"]
        if "loss" not in logs:
            return
        # A step is logged before it is saved, so the last checkpoint stays sound.
        if not all(math.isfinite(logs[name]) for name in ("loss", "grad_norm")):
            advice = (
                "Lower learningRate."
                if state.global_step > 1
                else "No update had been made, so the cause is the model or the arithmetic. "
                "Try precision: float32."
            )
            raise StageError(
                "nan_loss", f"The loss became NaN or infinite at step {state.global_step}. {advice}"
            )
        metrics = self.metrics_of(logs)
        self.log.add(state.global_step, time.monotonic() - self.began, metrics)
        self.progress.show(state.global_step, metrics)

    def on_save(self, args: Any, state: Any, control: Any, **given: Any) -> None:
        # Every rank adds a file of its own.
        self.runtime.gather(None)
        if self.runtime.leads:
            newest = self.folder / f"checkpoint-{state.global_step}"
            (newest / WHOLE_MARK).touch()
            for older in set(self.folder.glob("checkpoint-*")) - {newest}:
                shutil.rmtree(older)
