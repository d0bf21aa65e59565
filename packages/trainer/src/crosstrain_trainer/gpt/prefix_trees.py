"""Lays rollouts out as prefix trees, so that an update reads each shared beginning once.

A prompt's samples share the prompt and often most of a trace. A row lists a tree's nodes depth first, so a
node's descendants are the stretch that follows it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations, compress, count, groupby
from operator import ne

import numpy as np
from numpy.typing import NDArray

from .arrow_files import Integers
from .judge import Rollout
from .spec import ALIGNMENT
from .vocabulary import PAD

# PyTorch's attention grows with the square of a row, so past this a second row is cheaper than more sharing.
MOST_NODES = 512


@dataclass
class Tree:
    tokens: list[int] = field(default_factory=list)
    depths: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    # The index of each node's last descendant, or its own.
    lasts: list[int] = field(default_factory=list)
    # The summed advantage of the rollouts that chose this token here. A prompt's tokens have none.
    weights: list[float] = field(default_factory=list)
    # The nodes of the sequence that was added last.
    path: list[int] = field(default_factory=list)
    # Where a prompt's different rollouts part ways after this token, how many of this tree's do so.
    forks: list[float] = field(default_factory=list)

    def shared(self, sequence: Sequence[int]) -> int:
        pairs = enumerate(zip(self.path, sequence, strict=False))
        differences = (depth for depth, (node, token) in pairs if self.tokens[node] != token)
        return next(differences, min(len(self.path), len(sequence)))

    def add(
        self, sequence: Sequence[int], prompt_length: int, advantage: float, forks: Iterable[int] = ()
    ) -> None:
        """Sequences must come in sorted order, which is what keeps the nodes depth first."""
        shared, first = self.shared(sequence), len(self.tokens)
        new = len(sequence) - shared
        self.path[shared:] = range(first, first + new)
        self.tokens += sequence[shared:]
        self.depths += range(shared, len(sequence))
        self.parents += [self.path[max(0, depth - 1)] for depth in range(shared, len(sequence))]
        self.weights += [0.0] * new
        self.forks += [0.0] * new
        self.lasts += [0] * new
        for node in self.path:
            self.lasts[node] = first + new - 1
        for node in self.path[prompt_length:]:
            self.weights[node] += advantage
        for depth in forks:
            self.forks[self.path[depth - 1]] += 1


def _fork_depths(sequences: Sequence[Sequence[int]]) -> list[set[int]]:
    """For each of a prompt's sequences, the depths at which another that was the same so far differs."""
    depths: list[set[int]] = [set() for _ in sequences]
    for (one, ours), (other, theirs) in combinations(enumerate(sequences), 2):
        depth = next(compress(count(), map(ne, ours, theirs)), None)
        if depth is not None:
            depths[one].add(depth)
            depths[other].add(depth)
    return depths


def grow_trees(
    weighted: dict[Rollout, float], most_nodes: float | None = None, *, with_forks: bool = False
) -> list[Tree]:
    entries = sorted(
        (
            [*rollout.problem.prompt.tolist(), *rollout.tokens[: rollout.decisive]],
            len(rollout.problem.prompt),
            weight,
        )
        for rollout, weight in weighted.items()
    )
    # Found before the trees are, since a prompt's rollouts may fill several.
    groups = groupby(entries, key=lambda entry: entry[0][: entry[1]]) if with_forks else ()
    forks = chain.from_iterable(_fork_depths([entry[0] for entry in group]) for _, group in groups)
    trees: list[Tree] = []
    for sequence, prompt_length, weight in entries:
        shared = trees[-1].shared(sequence) if trees else 0
        if shared < prompt_length or len(trees[-1].tokens) + len(sequence) - shared > (
            most_nodes or MOST_NODES
        ):
            trees.append(Tree())
        trees[-1].add(sequence, prompt_length, weight, next(forks, ()))
    return trees


def padded_batches(trees: Sequence[Tree], tokens: int) -> Iterator[tuple[Integers, NDArray[np.float32]]]:
    """Trees of like size together: [tokens, depths, parents, lasts] x rows x nodes, and their weights."""
    waiting = sorted(trees, key=lambda tree: len(tree.tokens), reverse=True)
    while waiting:
        length = -(-len(waiting[0].tokens) // ALIGNMENT) * ALIGNMENT
        rows = max(1, tokens // length)
        part, waiting = waiting[:rows], waiting[rows:]
        nodes = np.zeros((4, len(part), length), np.int64)
        # Padding sees itself, since attention over nothing is NaN.
        nodes[0], nodes[3] = PAD, np.arange(length)
        weights = np.zeros(nodes.shape[1:], np.float32)
        for row, tree in enumerate(part):
            nodes[:, row, : len(tree.tokens)] = tree.tokens, tree.depths, tree.parents, tree.lasts
            weights[row, : len(tree.tokens)] = tree.weights
        yield nodes, weights
