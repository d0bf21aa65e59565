"""Packs whole documents into rows, for batches that all have one shape.

Attention costs as much as its row is long, and most documents are far shorter than the context. So a batch
mixes rows of several lengths, say 4 x 256 and 16 x 64, in the proportions that the corpus needs.
"""

import bisect
import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from .arrow_files import Integers, spans
from .corpus import Documents
from .spec import ALIGNMENT
from .vocabulary import PAD, START

SHORTEST_ROW = 64

# Rows a batch, by row length, longest first.
Layout = dict[int, int]


def choose_layout(lengths: Integers, context: int, batch_tokens: int) -> Layout:
    """Halves the row length while it can. Each length gets the rows that its own documents need."""
    layout: Layout = {}
    row, taken = context, 0
    while row // 2 >= SHORTEST_ROW and row // 2 % ALIGNMENT == 0:
        # A document of over half the length takes a row to itself, and shorter ones fill the rest.
        long_documents = np.count_nonzero((lengths > row // 2) & (lengths <= row))
        wanted = math.ceil(long_documents / lengths.sum() * batch_tokens)
        layout[row] = min(wanted, (batch_tokens - taken) // row)
        taken += row * layout[row]
        row //= 2
    layout[row] = (batch_tokens - taken) // row
    return {row: count for row, count in layout.items() if count}


def _place(lengths: Integers, layout: Layout, batches: int) -> Integers | None:
    """Each document's offset in the rows laid end to end, or None if one is left over.

    It is best fit from the longest down. All rows with the same room are filled at once, so the Python loop
    runs per length, not per document.
    """
    ends_by_room: dict[int, list[Integers]] = defaultdict(list)
    base = 0
    for row, count in layout.items():
        ends_by_room[row].append(base + row * np.arange(count * batches))
        base += row * count * batches
    rooms = sorted(ends_by_room)
    offsets = np.empty(len(lengths), np.int64)
    longest_first = np.argsort(-lengths.astype(np.int32), kind="stable")
    for waiting in np.split(longest_first, np.flatnonzero(np.diff(lengths[longest_first])) + 1):
        length = int(lengths[waiting[0]])
        while len(waiting):
            tightest = bisect.bisect_left(rooms, length)
            if tightest == len(rooms):
                return None
            room = rooms[tightest]
            ends = ends_by_room[room].pop()
            used, unused = ends[: len(waiting)], ends[len(waiting) :]
            offsets[waiting[: len(used)]] = used
            waiting = waiting[len(used) :]
            if len(unused):
                ends_by_room[room].append(unused)
            if not ends_by_room[room]:
                del rooms[tightest]
            if not ends_by_room[room - length]:
                bisect.insort(rooms, room - length)
            ends_by_room[room - length].append(used + length)
    return offsets


@dataclass
class PackedCorpus:
    """Every document once, in `batches` batches, resident on the device."""

    rows: list[Tensor]
    layout: Layout
    batches: int
    seed: int
    _epoch: int = -1
    _orders: tuple[Tensor, ...] = ()

    def batch(self, index: int) -> list[Tensor]:
        """Depends on the seed and the index alone, so a resumed run and another rank need no other state."""
        epoch, place = divmod(index, self.batches)
        if epoch != self._epoch:
            random = np.random.default_rng([self.seed, epoch])
            orders = (torch.from_numpy(random.permutation(len(rows))).to(rows.device) for rows in self.rows)
            self._epoch, self._orders = epoch, tuple(order.view(self.batches, -1) for order in orders)
        return [rows[order[place]].long() for rows, order in zip(self.rows, self._orders, strict=True)]


def pack(
    parts: list[Documents],
    *,
    context: int,
    batch_tokens: int,
    mixed_rows: bool,
    seed: int,
    device: torch.device,
) -> PackedCorpus:
    lengths = np.concatenate([part.lengths for part in parts]) + 1
    layout = (
        choose_layout(lengths, context, batch_tokens) if mixed_rows else {context: batch_tokens // context}
    )
    batches = math.ceil(lengths.sum() / batch_tokens)
    while (offsets := _place(lengths, layout, batches)) is None:
        batches = math.ceil(batches * 1.01)

    largest_id = max(int(part.tokens.max(initial=0)) for part in parts)
    packed = np.full(batches * batch_tokens, PAD, np.int16 if largest_id < 2**15 else np.int32)
    packed[offsets] = START
    for part, starts in zip(
        parts, np.split(offsets, np.cumsum([len(p.lengths) for p in parts])[:-1]), strict=True
    ):
        packed[spans(starts + 1, part.lengths)] = part.tokens
    blocks = (
        torch.from_numpy(packed).to(device).split([row * count * batches for row, count in layout.items()])
    )
    return PackedCorpus(
        [block.view(-1, row) for block, row in zip(blocks, layout, strict=True)], layout, batches, seed
    )
