"""The GPU's decoder, where launches and waits are the cost.

Every shape is fixed and all state stays on the device, so a token is one replay of a CUDA graph. The host
queues a chunk of tokens, and while they run it reads the chunk before and hands it to the judge's threads.
Whenever half of a graph's rows have ended, the others move to the front and go on in a smaller graph.
On a CPU the same steps run without the graph, which is how they are tested there.
"""

import copy
from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..protocol.runtime import Runtime
from .arrow_files import Integers
from .attention import Cache, fill_cache, new_cache, next_logits
from .decoding import Batch, choose_tokens, is_review_point
from .judge import Judge
from .model import Gpt

CHUNK_TOKENS = 16
# Attention reads a whole window of the cache, so short rollouts get a graph with a short one.
SHORTEST_WINDOW = 256
# With fewer rows, a step costs its launches and no less.
FEWEST_ROWS = 8
WARM_UP_STEPS = 3

# Some rows of the batch, then their sequences, their positions and whether each is active.
Chunk = tuple[Integers, Integers, Integers, NDArray[np.bool_]]


class State(NamedTuple):
    """As in `Batch`. A graph holds these tensors' addresses, so they are only ever written in place."""

    sequences: Tensor
    positions: Tensor
    limits: Tensor
    draws: Tensor
    active: Tensor


def decode_step(
    model: Gpt, cache: Cache, state: State, stops: Tensor, window: int, temperature: float
) -> None:
    """Adds a token to each active row. The others compute one too, and drop it."""
    rows = torch.arange(state.positions.size(0), device=state.positions.device)
    newest = state.sequences[rows, state.positions]
    logits = next_logits(model, cache, newest, state.positions, window)
    tokens = choose_tokens(logits, state.draws[rows, state.positions], temperature)
    positions = state.positions + state.active
    state.sequences[rows, positions] = torch.where(state.active, tokens, newest)
    state.active.logical_and_(~stops[tokens] & (positions < state.limits))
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
        self.graphs: dict[tuple[int, int], Callable[[], None]] = {}
        context, device = model.size.context, runtime.device
        self.state = State(
            sequences=torch.zeros(rows, context, dtype=torch.long, device=device),
            positions=torch.zeros(rows, dtype=torch.long, device=device),
            limits=torch.zeros(rows, dtype=torch.long, device=device),
            draws=torch.zeros(rows, context, device=device),
            active=torch.zeros(rows, dtype=torch.bool, device=device),
        )
        self.stops = torch.from_numpy(stops).to(device)
        # The batch's row in each of the first slots of the state and the cache.
        self.slots: Integers = np.arange(0)

    @torch.no_grad()
    def decode(self, batch: Batch, judge: Judge) -> None:
        self._load(batch)
        sequences, positions = batch.sequences.copy(), batch.positions.copy()
        unseen, active = np.ones((2, len(sequences)), bool)
        written = CHUNK_TOKENS
        read_chunk = self._queue_chunk(batch, unseen, written)
        while unseen.any():
            read_next_chunk = self._queue_chunk(batch, unseen, written + CHUNK_TOKENS)
            rows, sequences[rows], positions[rows], active[rows] = read_chunk()
            # Settled rows are switched off below, and must not then pass for rows that ended.
            unseen &= ~judge.settled
            judge.show(np.flatnonzero(unseen & ~active), sequences, positions, ended=True)
            unseen &= active
            if is_review_point(written):
                judge.show(np.flatnonzero(unseen), sequences, positions, ended=False)
            self._keep(unseen[self.slots])
            read_chunk, written = read_next_chunk, written + CHUNK_TOKENS

    def _graph_rows(self, count: int) -> int:
        """The size of the smallest graph that holds `count` rows."""
        rows = len(self.state.active)
        while rows // 2 >= max(count, FEWEST_ROWS):
            rows //= 2
        return rows

    def _keep(self, wanted: NDArray[np.bool_]) -> None:
        """Switches the other slots off, and closes up the gaps if a smaller graph then serves."""
        self.state.active[: len(wanted)].logical_and_(self.runtime.send(wanted))
        kept = np.flatnonzero(wanted)
        if len(kept) and self._graph_rows(len(kept)) < self._graph_rows(len(wanted)):
            sources = self.runtime.send(kept)
            for tensor in *self.state, *chain(*self.cache):
                tensor[: len(kept)] = tensor[sources]
            self.state.active[len(kept) :].zero_()
            self.slots = self.slots[kept]

    def _load(self, batch: Batch) -> None:
        for working, trained in zip(self.model.parameters(), self.trained.parameters(), strict=True):
            working.copy_(trained)
        state, count, send = self.state, len(batch.sequences), self.runtime.send
        self.slots = np.arange(count)
        state.sequences[:count] = send(batch.sequences)
        state.positions[:count] = send(batch.positions)
        state.limits[:count] = send(batch.limits)
        state.draws[:count] = send(batch.draws)
        state.active.zero_()[:count].fill_(True)
        fill_cache(self.model, self.cache, send(batch.prompts), send(batch.sources))

    def _queue_chunk(self, batch: Batch, unseen: NDArray[np.bool_], written: int) -> Callable[[], Chunk]:
        """Queues the tokens up to `written` and a copy of their outcome. The result waits for that copy."""
        slots, reach = self.slots, int(np.minimum(batch.positions + written, batch.limits)[unseen].max())
        window = min(self.model.size.context, max(SHORTEST_WINDOW, 1 << (reach - 1).bit_length()))
        shape = (self._graph_rows(len(slots)), window)
        if shape not in self.graphs:
            self.graphs[shape] = self._capture(*shape)
        for _ in range(CHUNK_TOKENS):
            self.graphs[shape]()
        sequences, positions, active = (
            tensor[: len(slots)].to("cpu", non_blocking=True, copy=True)
            for tensor in (self.state.sequences, self.state.positions, self.state.active)
        )
        copied = torch.cuda.current_stream().record_event() if self.runtime.on_gpu else None

        def read() -> Chunk:
            if copied is not None:
                copied.synchronize()
            return slots, sequences.numpy(), positions.numpy(), active.numpy()

        return read

    def _capture(self, rows: int, window: int) -> Callable[[], None]:
        # Detached, so that the compiler sees tensors of their own and not views that it must write through.
        state = State(*(tensor[:rows].detach() for tensor in self.state))
        cache = [(keys[:rows].detach(), values[:rows].detach()) for keys, values in self.cache]
        if self.step is not decode_step:
            # A window's code then serves every number of rows, and is compiled once.
            for tensor in *state, *chain(*cache):
                torch._dynamo.maybe_mark_dynamic(tensor, 0)

        def step() -> None:
            self.step(self.model, cache, state, self.stops, window, self.temperature)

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
