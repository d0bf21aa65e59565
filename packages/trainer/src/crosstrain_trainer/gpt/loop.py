"""The training loop that every training stage shares: schedule, metrics, checkpoints and resuming."""

import copy
import math
import time
from typing import Any, Protocol

import torch
from torch import Tensor

from ..protocol.best_step import best_step
from ..protocol.errors import InputError, StageError
from ..protocol.metrics import MetricsLog
from ..protocol.progress import Progress
from ..protocol.run_folder import CHECKPOINT_FILE, MODEL_FILE
from ..protocol.runtime import Runtime
from .early_stopping import EarlyStopping
from .model import Gpt
from .native.network import native_network
from .optimizer import Optimizer
from .spec import PretrainSpec, RlSpec, SftSpec
from .to_transformers import TRANSFORMERS_FOLDER, write_for_transformers
from .weights import read_tensors, write_model, write_tensors


class Objective(Protocol):
    def accumulate(self, step: int) -> Tensor:
        """Adds up this rank's gradients. Returns its totals: loss, tokens, then any others."""

    def has_signal(self, totals: Tensor) -> bool:
        """Whether a step with these totals, from all ranks, has anything to learn from."""

    def describe(self, totals: list[float]) -> dict[str, float]:
        """The metrics for the totals of one or more steps."""

    def validate(self, *, loss_only: bool = False) -> dict[str, float]: ...


class Stateful(Protocol):
    """What a checkpoint must hold beside the weights and the optimiser, as plain JSON."""

    def state_dict(self) -> dict[str, Any]: ...

    def load_state_dict(self, state: dict[str, Any]) -> None: ...


class Training:
    def __init__(
        self,
        spec: PretrainSpec | SftSpec | RlSpec,
        model: Gpt,
        objective: Objective,
        runtime: Runtime,
        extra: Stateful | None = None,
        stopping: EarlyStopping | None = None,
    ) -> None:
        self.extra = extra
        self.stopping = stopping
        self.rule = "last" if isinstance(spec, PretrainSpec) else spec.checkpoint
        self.starts_untrained = model.is_untrained()
        self.best = {} if self.rule == "last" else copy.deepcopy(model.state_dict())
        self.spec = spec
        self.model = model
        self.objective = objective
        self.runtime = runtime
        self.optimizer = Optimizer(model, spec.optimizer, spec.steps, native_network(model, runtime))
        self.checkpoint = spec.out / CHECKPOINT_FILE
        saved = self._restore()
        if extra and "extra" in saved:
            extra.load_state_dict(saved["extra"])
        self.step: int = saved.get("step", 0)
        self.tokens: int = saved.get("tokens", 0)
        self.began: float = time.monotonic() - saved.get("seconds", 0)
        self.earlier_seconds: float = saved.get("seconds", 0)
        self.earlier_cpu_seconds: float = saved.get("cpuSeconds", 0)
        # Totals stay on the device until they are logged, so that the host can run ahead of it.
        self.unlogged = [torch.tensor(totals, device=runtime.device) for totals in saved.get("unlogged", [])]
        self.log = MetricsLog(spec.out if runtime.leads else None, saved.get("metrics", []))

    def run(self) -> dict[str, Any]:
        spec, runtime = self.spec, self.runtime
        progress = Progress(spec.stage, self.step, spec.steps, runtime.device.type, silent=runtime.silent)
        if self.step == 0 and (metrics := self._validate()):
            self.log.add(0, time.monotonic() - self.began, metrics)
        saved_at = time.monotonic()
        while self.step < spec.steps:
            self.unlogged.append(take_step(self.model, self.objective, self.optimizer, runtime, self.step))
            self.step += 1
            validates = self._is_regular_check() or bool(self.stopping and self.step in self.stopping.checks)
            if validates or self.step % spec.log_every == 0:
                self._record(validates)
            if validates and self.stopping and self.stopping.is_past_best(self.log.rows):
                break
            if runtime.leads and time.monotonic() - saved_at >= spec.checkpoint_seconds:
                self._save()
                saved_at = time.monotonic()
            progress.show(self.step, self.log.latest)
        kept = {}
        if (step := self._best_step()) is not None:
            self.model.load_state_dict(self.best)
            kept = {"keptStep": step}
        if runtime.leads:
            write_model(spec.out / MODEL_FILE, self.model)
            write_for_transformers(self.model, spec.out / TRANSFORMERS_FOLDER)
        return {
            "steps": self.step,
            **kept,
            "tokens": self.tokens,
            "metrics": self.log.latest,
            "seconds": self.earlier_seconds,
            "cpuSeconds": self.earlier_cpu_seconds,
        }

    def _best_step(self) -> int | None:
        if self.rule == "last":
            return None
        return best_step(
            self.log.rows, by_accuracy=self.rule == "best", starts_untrained=self.starts_untrained
        )

    def _is_regular_check(self) -> bool:
        return self.step % self.spec.validate_every == 0 or self.step == self.spec.steps

    def _validate(self) -> dict[str, float]:
        metrics = self.objective.validate(loss_only=self.rule == "best-loss" and not self._is_regular_check())
        if not all(map(math.isfinite, metrics.values())):
            raise self._diverged("The validation loss", self.step)
        return metrics

    def _checked_totals(self) -> list[list[float]]:
        totals: list[list[float]] = torch.stack(self.unlogged).tolist() if self.unlogged else []
        for step, row in enumerate(totals, self.step - len(totals) + 1):
            if not math.isfinite(row[0]):
                raise self._diverged("The loss", step)
        if not torch.stack([weight.isfinite().all() for weight in self.model.parameters()]).all():
            raise self._diverged("A weight", self.step)
        return totals

    def _diverged(self, what: str, step: int) -> StageError:
        kept = f" The last good checkpoint is {self.checkpoint}." if self.checkpoint.exists() else ""
        advice = "Lower the optimizer's rates."
        if what == "The loss" and step == 1:
            other = '"precision": "float32" or ' if self.model.precision != torch.float32 else ""
            advice = (
                "No weight had changed yet, so the optimizer's rates are not the cause: "
                f'the arithmetic failed on this device. Try {other}"compile": false.'
            )
        return StageError("nan_loss", f"{what} became NaN or infinite at step {step}. {advice}{kept}")

    def _record(self, validates: bool) -> None:
        totals = [sum(column) for column in zip(*self._checked_totals(), strict=True)]
        self.unlogged = []
        self.tokens += round(totals[1])
        metrics = self.objective.describe(totals) | (self._validate() if validates else {})
        self.log.add(self.step, time.monotonic() - self.began, metrics)
        if validates and self._best_step() == self.step:
            self.best = copy.deepcopy(self.model.state_dict())

    def _tensors(self) -> dict[str, Tensor]:
        groups = {"optimizer": self.optimizer.state, "best": self.best}
        return self.model.state_dict() | {
            f"{group}.{name}": value for group, tensors in groups.items() for name, value in tensors.items()
        }

    def _save(self) -> None:
        record = {
            "step": self.step,
            "tokens": self.tokens,
            "seconds": time.monotonic() - self.began,
            "cpuSeconds": self.earlier_cpu_seconds + time.process_time(),
            "unlogged": self._checked_totals(),
            "metrics": self.log.rows,
            "extra": self.extra.state_dict() if self.extra else {},
        }
        write_tensors(self.checkpoint, self._tensors(), record)

    def _restore(self) -> dict[str, Any]:
        """Only the leading rank's disk need hold the checkpoint."""
        saved = self.runtime.gather(
            read_tensors(self.checkpoint) if self.runtime.leads and self.checkpoint.exists() else None
        )[0]
        if saved is None:
            return {}
        tensors, record = saved
        for name, tensor in self._tensors().items():
            if name not in tensors or tensors[name].shape != tensor.shape:
                raise InputError(
                    "bad_file", f"{self.checkpoint} is of another model. Remove it to start again."
                )
            tensor.copy_(tensors[name])
        return record


def take_step(model: Gpt, objective: Objective, optimizer: Optimizer, runtime: Runtime, step: int) -> Tensor:
    """Data parallelism is one all-reduce: the model is smaller than a DistributedDataParallel bucket."""
    gradients = []
    for weight in model.parameters():
        weight.grad = torch.zeros_like(weight) if weight.grad is None else weight.grad.zero_()
        gradients.append(weight.grad)
    totals = objective.accumulate(step)
    runtime.add_up([totals, *gradients])
    if objective.has_signal(totals):
        optimizer.step(step, totals[1].clamp(min=1))
    return totals
