"""Gives TRL's trainers our progress lines, metrics files and validation, and checkpoints safe from a kill."""

import math
import shutil
import time
from pathlib import Path
from typing import Any

from transformers import TrainerCallback

from ..protocol.best_step import best_step
from ..protocol.errors import StageError
from ..protocol.metrics import MetricsLog
from ..protocol.progress import Progress
from ..protocol.runtime import Runtime
from .chat_format import ChatFormat
from .rows import read_rows
from .spec import GrpoSpec, SftSpec
from .validation import Validation

CHECKPOINTS = "checkpoints"
# The trainer writes a checkpoint's files one by one, so only a folder with this mark is whole.
WHOLE_MARK = "whole"


def _step_of(checkpoint: Path) -> int:
    return int(checkpoint.name.rpartition("-")[2])


def _diverged(step: int) -> StageError:
    advice = (
        "Lower learningRate."
        if step > 1
        else "No update had been made, so the cause is the model or the arithmetic. Try precision: float32."
    )
    return StageError("nan_loss", f"The loss became NaN or infinite at step {step}. {advice}")


def save_adapter(model: Any, folder: Path) -> None:
    # After an earlier stage the model also holds TRL's frozen copy of that stage's adapter.
    model.save_pretrained(folder, selected_adapters=["default"])


class StepJournal(TrainerCallback):
    def __init__(self, spec: GrpoSpec | SftSpec, runtime: Runtime, config: Any, chat: ChatFormat) -> None:
        self.spec, self.runtime = spec, runtime
        self.validation = Validation(spec, runtime, config, chat)
        self.folder = spec.out / CHECKPOINTS
        whole = (mark.parent for mark in self.folder.glob(f"checkpoint-*/{WHOLE_MARK}"))
        self.resume_from = max(whole, key=_step_of, default=None)
        step = _step_of(self.resume_from) if self.resume_from else 0
        rows = [row for row in read_rows(spec.out / "metrics.jsonl") if step and row["step"] <= step]
        self.earlier_seconds: float = rows[-1]["seconds"] if rows else 0
        self.began = time.monotonic() - self.earlier_seconds
        self.log = MetricsLog(spec.out if runtime.leads else None, rows)
        self.progress = Progress(spec.stage, step, spec.steps, runtime.device.type, silent=runtime.silent)

    def metrics_of(self, logs: dict[str, float]) -> dict[str, float]:
        """A step's figures under our names."""
        raise NotImplementedError

    def kept_step(self) -> int | None:
        """It follows from the metrics, so a resumed stage chooses as an unbroken one does."""
        return None if self.spec.checkpoint == "last" else best_step(self.log.rows)

    def kept_folder(self) -> Path | None:
        step = self.kept_step()
        return None if step is None else self.folder / f"kept-{step}"

    def outcome(self) -> dict[str, Any]:
        return {"seconds": self.earlier_seconds, "steps": self.spec.steps, "keptStep": self.kept_step()}

    def _record(self, step: int, metrics: dict[str, float], model: Any) -> None:
        if step % self.spec.validate_every == 0 or step == self.spec.steps:
            measured = self.validation.measure(model)
            if not all(map(math.isfinite, measured.values())):
                raise _diverged(step + 1)
            metrics = metrics | measured
        if metrics:
            self.log.add(step, time.monotonic() - self.began, metrics)
            self.progress.show(step, metrics)
        if self.runtime.leads and self.kept_step() == step and (folder := self.kept_folder()):
            save_adapter(model, folder)

    def on_train_begin(self, args: Any, state: Any, control: Any, **given: Any) -> None:
        if not self.resume_from:
            self._record(0, {}, given["model"])

    def on_log(self, args: Any, state: Any, control: Any, **given: Any) -> None:
        logs = given["logs"]
        if "loss" not in logs:
            return
        # A step is logged before it is saved, so the last checkpoint stays sound.
        if not all(math.isfinite(logs[name]) for name in ("loss", "grad_norm")):
            raise _diverged(state.global_step)
        self._record(state.global_step, self.metrics_of(logs), given["model"])

    def on_save(self, args: Any, state: Any, control: Any, **given: Any) -> None:
        # Every rank adds a file of its own.
        self.runtime.gather(None)
        if self.runtime.leads:
            newest = self.folder / f"checkpoint-{state.global_step}"
            (newest / WHOLE_MARK).touch()
            for older in set(self.folder.glob("*-[0-9]*")) - {newest, self.kept_folder()}:
                shutil.rmtree(older)
