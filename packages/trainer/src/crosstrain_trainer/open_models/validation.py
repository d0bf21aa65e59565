"""Measures held-out rows during training."""

from collections import defaultdict
from typing import Any

from ..protocol.best_step import ACCURACY, BITS_PER_BYTE
from ..protocol.runtime import Runtime
from .chat_format import ChatFormat
from .grading import Grader
from .losses import row_loss, token_losses
from .models import complete
from .prompts import context_of, encode_solved
from .rows import Row, is_scored, read_rows
from .spec import Training

DECODED_AT_ONCE = 64
# For a reply that is a little longer than any solution.
SPARE_TOKENS = 16
# Where no row has a solution to go by.
USUAL_NEW_TOKENS = 1024


def _curve_source(row: Row) -> str:
    """A row names its config where another config holds its task too."""
    return str(row.get("config", row["data_source"]))


class Validation:
    """Each rank measures a share of the rows."""

    def __init__(self, spec: Training, runtime: Runtime, config: Any, chat: ChatFormat) -> None:
        self.runtime, self.chat, self.grader = runtime, chat, Grader(spec)
        rows = read_rows(spec.validation) if spec.validation else []
        self.solved = [(row, encode_solved(row, config, chat)) for row in rows if row["solution"]]
        scored = [row for row in rows if is_scored(row) and spec.checkpoint != "best-loss"]
        self.asked = sorted(
            ((row, chat.prompt(row["prompt"])) for row in scored), key=lambda pair: len(pair[1])
        )
        lengths = [len(each[-1].learnt) + SPARE_TOKENS for row, each in self.solved if is_scored(row)]
        room = context_of(config) - max((len(prompt) for _, prompt in self.asked), default=0)
        self.max_new_tokens = int(min(room, spec.max_new_tokens or max(lengths, default=USUAL_NEW_TOKENS)))

    def _share(self, items: list[Any]) -> list[Any]:
        return items[self.runtime.rank :: self.runtime.ranks]

    def _counts(self, model: Any) -> list[tuple[str, float, float]]:
        """A metric's name, and what a row adds above and below its line."""
        solved, asked, counts = self._share(self.solved), self._share(self.asked), []
        for (row, _), nats in zip(solved, token_losses(model, [each for _, each in solved]), strict=True):
            loss = row_loss(row, nats)
            counts.append((BITS_PER_BYTE + _curve_source(row), loss["bits"], loss["bytes"]))
        for first in range(0, len(asked), DECODED_AT_ONCE):
            part = asked[first : first + DECODED_AT_ONCE]
            replies = complete(model, self.chat, [prompt for _, prompt in part], self.max_new_tokens)
            for (row, _), reply in zip(part, replies, strict=True):
                verdict = self.grader.verdict(row, self.chat.reply_text(reply))
                counts.append((ACCURACY + _curve_source(row), verdict["acc"], 1))
        return counts

    def measure(self, model: Any) -> dict[str, float]:
        if not self.solved and not self.asked:
            return {}
        was_training = model.training
        counts = self._counts(model.eval())
        model.train(was_training)
        above: dict[str, float] = defaultdict(float)
        below: dict[str, float] = defaultdict(float)
        for name, amount, size in (each for share in self.runtime.gather(counts) for each in share):
            above[name] += amount
            below[name] += size
        return {name: above[name] / below[name] for name in sorted(above)}
