"""When an SFT run that keeps its best checkpoint validates, and when it has clearly passed it."""

import math
from typing import Any

from ..protocol.best_step import validation_means
from .mixer import ProblemMix
from .spec import SftSpec
from .validation import Validation

# A small target can peak within tens of steps, so checks begin early and thin out.
FIRST_CHECK = 8
# The loss falls to a sharp point and rises again. A control that missed it would make junk look helpful.
CHECK_GROWTH = {"best": 1.3, "best-loss": 1.04}
# A token of validation, in tokens of training: read, and then written and scored as well.
READING_COST, DECODING_COST = 1 / 3, 2
# The most that a check may cost, as a share of the training since the one before.
CHECK_BUDGET = 1 / 3

# Until then a source can still teach something new, and a loss that has risen can fall again.
EPOCHS = 10
# The last checks, each this far above the lowest loss, by this many times the step at which that was.
CHECKS, RISE, PATIENCE = 3, 1.1, 3
# Accuracy often gains while the loss rises, and as the rates fall. It must be below this, or have dropped.
FLOOR = 0.05


def _early_checks(spec: SftSpec, validation: Validation) -> set[int]:
    tokens = READING_COST * sum(problem.tokens for problem in validation.solved)
    if spec.checkpoint == "best":
        tokens += DECODING_COST * sum(problem.reply_tokens for problem in validation.scored)
    least = math.ceil(tokens / spec.batch_tokens / CHECK_BUDGET)
    steps, step, gap = set(), 0, max(FIRST_CHECK, least)
    while gap < spec.validate_every:
        step += gap
        if min(step % spec.validate_every, -step % spec.validate_every) >= gap / 2:
            steps.add(step)
        gap = max(least, math.ceil(step * (CHECK_GROWTH[spec.checkpoint] - 1)))
    return steps


class EarlyStopping:
    def __init__(self, spec: SftSpec, validation: Validation, mix: ProblemMix) -> None:
        self.spec = spec
        self.mix = mix
        self.scored_rows = len(validation.scored) if spec.checkpoint == "best" else 0
        # The steps to validate at, beside every `validateEvery`.
        self.checks = _early_checks(spec, validation)

    def is_past_best(self, history: list[dict[str, Any]]) -> bool:
        """It goes by the logged rows alone, so that a resumed run stops at the same step."""
        step = history[-1]["step"]
        return (
            self.spec.stop_early
            and self.mix.fewest_epochs(step) >= EPOCHS
            and has_overfitted(
                [(row["step"], *validation_means(row["metrics"])) for row in history], self.scored_rows
            )
        )


def has_overfitted(curve: list[tuple[int, float | None, float | None]], scored_rows: int) -> bool:
    """Each point is a step, its accuracy and its loss. With no `scored_rows`, accuracy does not count."""
    losses = [(loss, step) for step, _, loss in curve if loss is not None]
    if len(losses) <= CHECKS:
        return False
    lowest, reached = min(losses)
    if losses[-1][1] < PATIENCE * reached or any(loss < RISE * lowest for loss, _ in losses[-CHECKS:]):
        return False
    if not scored_rows:
        return True
    accuracies = [accuracy for _, accuracy, _ in curve if accuracy is not None]
    best = max(accuracies)
    return best < FLOOR or max(accuracies[-CHECKS:]) < best - 2 * math.sqrt(
        2 * best * (1 - best) / scored_rows
    )
