"""Which step's weights a stage keeps. It goes by the rows of metrics.jsonl alone, so it survives a resume."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

# Each is followed by a data source. The small GPT has `validation/<task>/<level>/accuracy` instead.
ACCURACY, BITS_PER_BYTE = "validation/accuracy/", "validation/bitsPerByte/"


def validation_means(metrics: dict[str, float]) -> tuple[float | None, float | None]:
    """The accuracy and the loss, where they were measured."""
    accuracies, losses = [], []
    for name, value in metrics.items():
        if name.startswith(BITS_PER_BYTE):
            losses.append(value)
        elif name.startswith(ACCURACY) or (name.startswith("validation/") and name.endswith("/accuracy")):
            accuracies.append(value)
    return round(fmean(accuracies), 9) if accuracies else None, fmean(losses) if losses else None


def best_step(
    history: Sequence[dict[str, Any]], *, by_accuracy: bool = True, starts_untrained: bool = False
) -> int | None:
    """The highest accuracy, among those the lowest loss, and among those the latest."""
    ranks = []
    for row in history:
        accuracy, loss = validation_means(row["metrics"])
        if accuracy is not None or loss is not None:
            # Whatever random weights get right is luck.
            counts = by_accuracy and not (starts_untrained and row["step"] == 0)
            ranks.append(((accuracy or 0) if counts else 0, -(loss or 0), int(row["step"])))
    return max(ranks)[-1] if ranks else None
