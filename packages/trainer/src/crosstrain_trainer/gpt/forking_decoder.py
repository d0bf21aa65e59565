"""The decoder for a CPU with no C++ compiler. Arithmetic is the cost there, and changing shapes are free.

Rows that have written the same tokens so far share one lane of the cache. A lane forks when its rows part,
and is given up when they end. Most of a trace is forced, so there are far fewer lanes than rows.
"""

import numpy as np
import torch
from numpy.typing import NDArray

from .arrow_files import Integers
from .attention import fill_cache, new_cache, next_logits
from .decoding import Batch, choose_tokens, is_review_point
from .judge import Judge
from .model import Gpt


class ForkingDecoder:
    def __init__(self, model: Gpt, rows: int, stops: NDArray[np.bool_], temperature: float) -> None:
        self.model = model
        self.stops = stops
        self.temperature = temperature
        self.cache = new_cache(model, rows)

    @torch.inference_mode()
    def decode(self, batch: Batch, judge: Judge) -> None:
        sequences, positions = batch.sequences.copy(), batch.positions.copy()
        fill_cache(self.model, self.cache, torch.from_numpy(batch.prompts), torch.arange(len(batch.prompts)))
        rows, lanes, written = np.arange(len(sequences)), batch.sources, 0
        while len(rows):
            row_of_lane = np.empty(lanes.max() + 1, np.int64)
            row_of_lane[lanes] = rows
            at = positions[row_of_lane]
            window = int(at.max()) + 1
            newest = torch.from_numpy(sequences[row_of_lane, at])
            logits = next_logits(self.model, self.cache, newest, torch.from_numpy(at), window)
            draws = torch.from_numpy(batch.draws[rows, positions[rows]])
            tokens = choose_tokens(logits[torch.from_numpy(lanes)], draws, self.temperature).numpy()
            positions[rows] += 1
            sequences[rows, positions[rows]] = tokens
            written += 1

            ended = self.stops[tokens] | (positions[rows] == batch.limits[rows])
            if ended.any():
                judge.show(rows[ended], sequences, positions, ended=True)
            if is_review_point(written):
                judge.show(rows[~ended], sequences, positions, ended=False)
            going = ~(ended | judge.settled[rows])
            rows, lanes = rows[going], self._fork(lanes[going], tokens[going], window)

    def _fork(self, lanes: Integers, tokens: Integers, window: int) -> Integers:
        """Gives each distinct (lane, token) a lane, leaving no gap and copying as few as it can."""
        branches, branch_of_row = np.unique(lanes * len(self.stops) + tokens, return_inverse=True)
        parents = branches // len(self.stops)
        moves = parents >= len(branches)
        moves[1:] |= parents[1:] == parents[:-1]
        children = parents.copy()
        if moves.any():
            free = np.ones(len(branches), bool)
            free[parents[~moves]] = False
            children[moves] = np.flatnonzero(free)
            # A free lane is nobody's parent, so no copy overwrites another's source.
            for child, parent in zip(children[moves].tolist(), parents[moves].tolist(), strict=True):
                for layer in self.cache:
                    for store in layer:
                        store[child, :, :window] = store[parent, :, :window]
        return children[branch_of_row]
