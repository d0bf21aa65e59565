"""The GPU's decoder, where launches and waits are the cost.

Every shape is fixed and all state stays on the device, so a token is one replay of a CUDA graph. The host
queues a chunk of tokens, and while they run it reads the chunk before and hands it to the judge's threads. On
a CPU the same steps run without the graph, which is how they are tested there.
"""

import copy
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..protocol.runtime import Runtime
from .attention import Cache, fill_cache, new_cache, next_logits
from .decoding import Batch, choose_tokens, is_review_point
from .judge import Judge
from .model import Gpt

CHUNK_TOKENS = 16
# Attention reads a whole window of the cache, so short rollouts get a graph with a short one.
SHORTEST_WINDOW = 256
WARM_UP_STEPS = 3


class State(NamedTuple):
    """As in `Batch`. A graph holds these tensors' addresses, so they are only ever written in place."""

    sequences: Tensor
    positions: Tensor
    limits: Tensor
    draws: Tensor
    active: Tensor
    stops: Tensor


def decode_step(model: Gpt, cache: Cache, state: State, window: int, temperature: float) -> None:
    """Adds a token to each active row. The others compute one too, and drop it."""
    rows = torch.arange(state.positions.size(0), device=state.positions.device)
    newest = state.sequences[rows, state.positions]
    logits = next_logits(model, cache, newest, state.positions, window)
    tokens = choose_tokens(logits, state.draws[rows, state.positions], temperature)
    positions = state.positions + state.active
    state.sequences[rows, positions] = torch.where(state.active, tokens, newest)
    state.active.logical_and_(~state.stops[tokens] & (positions < state.limits))
    state.positions.copy_(positions)


class GraphDecoder:
    def __init__(
        self,
        model: Gpt,
        rows: int,
        stops: NDArray[np.bool_],
        temperature: float,
        runtime: Runtime,
        long_lived: bool,
    ) -> None:
        self.trained = model
        # A copy in the working precision spares each token the casts.
        self.model = copy.deepcopy(model).requires_grad_(False).to(model.precision)
        self.temperature = temperature
        self.runtime = runtime
        self.cache = new_cache(self.model, rows)
        self.step = runtime.compiled(decode_step, worthwhile=long_lived)
        self.steps_by_window: dict[int, Callable[[], None]] = {}
        context, device = model.size.context, runtime.device
        self.state = State(
            sequences=torch.zeros(rows, context, dtype=torch.long, device=device),
            positions=torch.zeros(rows, dtype=torch.long, device=device),
            limits=torch.zeros(rows, dtype=torch.long, device=device),
            draws=torch.zeros(rows, context, device=device),
            active=torch.zeros(rows, dtype=torch.bool, device=device),
            stops=torch.from_numpy(stops).to(device),
        )

    @torch.no_grad()
    def decode(self, batch: Batch, judge: Judge) -> None:
        count = len(batch.sequences)
        self._load(batch)
        unseen = np.ones(count, bool)
        written = CHUNK_TOKENS
        read_chunk = self._queue_chunk(batch, unseen, written)
        while unseen.any():
            read_next_chunk = self._queue_chunk(batch, unseen, written + CHUNK_TOKENS)
            sequences, positions, active = read_chunk()
            # Settled rows are switched off below, and must not then pass for rows that ended.
            unseen &= ~judge.settled
            judge.show(np.flatnonzero(unseen & ~active), sequences, positions, ended=True)
            unseen &= active
            if is_review_point(written):
                judge.show(np.flatnonzero(unseen), sequences, positions, ended=False)
            self.state.active[:count].logical_and_(self.runtime.send(unseen.copy()))
            read_chunk, written = read_next_chunk, written + CHUNK_TOKENS

    def _load(self, batch: Batch) -> None:
        for working, trained in zip(self.model.parameters(), self.trained.parameters(), strict=True):
            working.copy_(trained)
        state, count, send = self.state, len(batch.sequences), self.runtime.send
        state.sequences[:count] = send(batch.sequences)
        state.positions[:count] = send(batch.positions)
        state.limits[:count] = send(batch.limits)
        state.draws[:count] = send(batch.draws)
        state.active.zero_()[:count].fill_(True)
        fill_cache(self.model, self.cache, send(batch.prompts), send(batch.sources))

    def _queue_chunk(
        self, batch: Batch, unseen: NDArray[np.bool_], written: int
    ) -> Callable[[], tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.bool_]]]:
        """Queues the tokens up to `written` and a copy of their outcome. The result waits for that copy."""
        reach = int(np.minimum(batch.positions + written, batch.limits)[unseen].max())
        window = min(self.model.size.context, max(SHORTEST_WINDOW, 1 << (reach - 1).bit_length()))
        if window not in self.steps_by_window:
            self.steps_by_window[window] = self._capture(window)
        for _ in range(CHUNK_TOKENS):
            self.steps_by_window[window]()
        sequences, positions, active = (
            tensor[: len(unseen)].to("cpu", non_blocking=True, copy=True)
            for tensor in (self.state.sequences, self.state.positions, self.state.active)
        )
        copied = torch.cuda.current_stream().record_event() if self.runtime.on_gpu else None

        def read() -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.bool_]]:
            if copied is not None:
                copied.synchronize()
            return sequences.numpy(), positions.numpy(), active.numpy()

        return read

    def _capture(self, window: int) -> Callable[[], None]:
        def step() -> None:
            self.step(self.model, self.cache, self.state, window, self.temperature)

        # Compiling and loading kernels must precede a capture. With no row active, these steps change no row.
        active = self.state.active.clone()
        self.state.active.zero_()
        replay = _record_graph(step) if self.runtime.on_gpu else _warmed_up(step)
        self.state.active.copy_(active)
        return replay


def _warmed_up(step: Callable[[], None]) -> Callable[[], None]:
    for _ in range(WARM_UP_STEPS):
        step()
    return step


def _record_graph(step: Callable[[], None]) -> Callable[[], None]:
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        _warmed_up(step)
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    # NCCL's watchdog thread polls events meanwhile, which the default mode would count as an error.
    with torch.cuda.graph(graph, stream=side, capture_error_mode="thread_local"):
        step()
    return graph.replay
