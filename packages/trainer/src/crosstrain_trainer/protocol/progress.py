"""The JSON Lines on standard output."""

import math
import sys
import time

from .files import versioned

SECONDS_BETWEEN_LINES = 0.5


def emit(event: str, **fields: object) -> None:
    sys.stdout.write(versioned({"event": event, **fields}))
    sys.stdout.flush()


class Progress:
    def __init__(self, stage: str, step: int, steps: int, device: str, *, silent: bool) -> None:
        self.steps = steps
        self.silent = silent
        self.shown_at = -math.inf
        self.first: tuple[int, float] | None = None
        if not silent:
            emit("start", stage=stage, step=step, steps=steps, device=device)

    def show(self, step: int, metrics: dict[str, float]) -> None:
        now = time.monotonic()
        if self.silent or (now - self.shown_at < SECONDS_BETWEEN_LINES and step < self.steps):
            return
        self.shown_at = now
        # The pace is taken from the end of the first step, which may have spent a minute compiling.
        first_step, first_time = self.first = self.first or (step, now)
        left = (
            round((now - first_time) / (step - first_step) * (self.steps - step), 1)
            if step > first_step
            else None
        )
        emit("progress", step=step, steps=self.steps, secondsLeft=left, metrics=metrics)
