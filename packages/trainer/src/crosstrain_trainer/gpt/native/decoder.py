"""The CPU's decoder. The kernels write tokens by themselves, and come back only for the judge's reviews."""

import ctypes
from ctypes import byref, c_float, c_void_p
from functools import partial
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray

from ..decoding import Batch
from ..judge import Judge
from .network import Network

# Enough lanes to repay reading the weights, and few enough for their keys and values to stay in the cache.
ROLLOUTS_AT_ONCE = 32
# Scoring a token costs about as much as writing one, and each review reads a row from its start.
FIRST_REVIEW, REVIEW_GROWTH = 24, 3

_ARRAYS = ("sequences", "positions", "limits", "draws", "active", "stops", "lanes", "owners", "cache")


class _Rollouts(ctypes.Structure):
    _fields_ = (*((name, c_void_p) for name in _ARRAYS), ("temperature", c_float))


class NativeDecoder:
    def __init__(self, network: Network, rows: int, stops: NDArray[np.bool_], temperature: float) -> None:
        self.network = network
        self.stops = stops
        self.temperature = temperature
        size = network.model.size
        self.owners = np.zeros((rows, size.context // network.kernels.page_positions()), np.int64)
        halved = network.model.precision == torch.bfloat16
        # Pages that no lane reaches are never touched, and so take no memory.
        self.cache = np.zeros(
            (rows, size.layers, size.context, 2, size.width), np.uint16 if halved else np.float32
        )

    def decode(self, batch: Batch, judge: Judge) -> None:
        network, count = self.network, len(batch.sequences)
        network.read_weights()
        sequences, positions = batch.sequences.astype(np.int64), batch.positions.astype(np.int64)
        new_prompt = np.r_[True, np.diff(batch.sources) != 0]
        firsts = np.flatnonzero(new_prompt)
        lanes, active = firsts[np.cumsum(new_prompt) - 1], np.ones(count, bool)
        arrays = (sequences, positions, batch.limits.astype(np.int64), batch.draws, active, self.stops, lanes)
        state = _Rollouts(
            *(array.ctypes.data for array in (*arrays, self.owners, self.cache)), self.temperature
        )
        groups = max(network.threads, count // ROLLOUTS_AT_ONCE)
        edges = [*firsts[:: -(-len(firsts) // groups)].tolist(), count]
        write = partial(network.kernels.decode, network.handle, byref(state))
        written = 0
        while active.any():
            rows, steps = np.flatnonzero(active), max(FIRST_REVIEW, written * REVIEW_GROWTH) - written
            network.run([partial(write, *group, not written, steps) for group in pairwise(edges)])
            written += steps
            judge.show(rows[~active[rows]], sequences, positions, ended=True)
            judge.show(np.flatnonzero(active), sequences, positions, ended=False)
            active &= ~judge.settled
