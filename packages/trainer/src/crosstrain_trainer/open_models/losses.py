"""A model's loss on labelled sequences, with little padding and with logits only where there is a label."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from .chat_format import IGNORED, Labelled, replies_of
from .rows import Row

# A CPU's products run at full rate on a few hundred tokens, so its passes go by tokens and not by rows.
CPU_TOKENS_A_ROW = 256
# Of a measurement, which keeps no activations.
MEASURED_ROWS = 4
LOGITS_AT_ONCE = 512


def passes(sequences: Sequence[Labelled], rows: int, device: torch.device) -> Iterator[list[int]]:
    """The sequences' places, in batches of like length, since a batch pays for its longest."""
    batch: list[int] = []
    for place in sorted(range(len(sequences)), key=lambda place: len(sequences[place].tokens)):
        padded = (len(batch) + 1) * len(sequences[place].tokens)
        if batch and (padded > rows * CPU_TOKENS_A_ROW if device.type == "cpu" else len(batch) == rows):
            yield batch
            batch = []
        batch.append(place)
    if batch:
        yield batch


def padded(sequences: Sequence[Labelled]) -> dict[str, Tensor]:
    width = max(len(sequence.tokens) for sequence in sequences)

    def table(lists: list[list[int]], filler: int) -> Tensor:
        return torch.tensor([each + [filler] * (width - len(each)) for each in lists])

    return {
        "input_ids": table([each.tokens for each in sequences], 0),
        "attention_mask": table([[1] * len(each.tokens) for each in sequences], 0),
        "labels": table([each.labels for each in sequences], IGNORED),
    }


def _batch_losses(model: Any, sequences: Sequence[Labelled]) -> list[list[float]]:
    inputs = {name: table.to(model.device) for name, table in padded(sequences).items()}
    labels = inputs.pop("labels")[:, 1:]
    counted = labels != IGNORED
    states: list[Tensor] = []

    # The head is fed from inside the model's own forward, which may go on to scale or cap the logits.
    def feed(_head: Any, given: tuple[Tensor]) -> Tensor:
        if not states:
            states.extend(given[0][:, :-1][counted].split(LOGITS_AT_ONCE))
        return states.pop(0)[None]

    losses = []
    with model.get_output_embeddings().register_forward_pre_hook(feed):
        for wanted in labels[counted].split(LOGITS_AT_ONCE):
            logits = model(**inputs, use_cache=False).logits[0]
            losses.append(F.cross_entropy(logits.float(), wanted, reduction="none"))
            # The states are all known now, so one token is enough to reach the head again.
            inputs = {name: table[:1, :1] for name, table in inputs.items()}
    return [each.tolist() for each in torch.cat(losses).split(counted.sum(1).tolist())]


@torch.no_grad()
def token_losses(model: Any, rows: Sequence[list[Labelled]]) -> list[list[float]]:
    """For each row, the nats of each of its labels."""
    sequences = [sequence for row in rows for sequence in row]
    found: dict[int, list[float]] = {}
    for places in passes(sequences, MEASURED_ROWS, model.device):
        found.update(zip(places, _batch_losses(model, [sequences[place] for place in places]), strict=True))
    in_order = (found[place] for place in range(len(sequences)))
    return [[loss for _ in row for loss in next(in_order)] for row in rows]


def row_loss(row: Row, nats: list[float]) -> Row:
    return {
        "data_source": row["data_source"],
        "id": row["extra_info"]["id"],
        "bits": sum(nats) / math.log(2),
        "bytes": sum(len(reply.encode()) for reply in replies_of(row)),
    }
