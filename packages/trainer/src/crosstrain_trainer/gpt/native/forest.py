"""Packed documents and prefix trees in the one form that the kernels read, with no padding."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrow_files import Integers
from ..prefix_trees import Tree
from ..sequences import LabelledSequence
from ..vocabulary import IGNORED, PAD, START

Indices = NDArray[np.int64]

# Small trees stay in the cache and share out among threads. One ends when it has this many tokens, and this
# many times those that the next must then read again.
TREE_TOKENS, TREE_TO_PREFIX = 192, 8


class Forest(NamedTuple):
    """Trees end to end, each depth first. A document is a tree with one branch."""

    tokens: Indices
    depths: Indices
    # The index of each token's last descendant, or its own.
    lasts: Indices
    # The choices to learn, in the order of their sources: after token `sources[i]` comes the id `targets[i]`.
    sources: Indices
    targets: Indices
    weights: NDArray[np.float32]

    def shares(self, count: int) -> list[tuple[int, int]]:
        """Up to `count` ranges of tokens, of like size, that hold whole trees."""
        roots = np.r_[np.flatnonzero(self.depths == 0), len(self.tokens)]
        edges = np.unique(roots[np.searchsorted(roots, np.linspace(0, len(self.tokens), count + 1))]).tolist()
        return list(pairwise(edges))


def of_rows(blocks: Sequence[Indices], targets: Indices, within_documents: bool) -> Forest:
    """`targets` has the id that follows each token of the blocks, or a negative number for no loss."""
    tokens = np.concatenate([rows.ravel() for rows in blocks])
    columns = np.concatenate([np.tile(np.arange(rows.shape[1]), len(rows)) for rows in blocks])
    # A document's last token, if it has no loss, is read by nothing.
    kept = targets >= 0 if within_documents else tokens != PAD
    tokens, targets = tokens[kept], targets[kept]
    is_root = tokens == START if within_documents else columns[kept] == 0
    roots, tree = np.r_[np.flatnonzero(is_root), len(tokens)], np.cumsum(is_root) - 1
    sources = np.flatnonzero(targets >= 0)
    depths, lasts = np.arange(len(tokens)) - roots[tree], roots[tree + 1] - 1
    return Forest(tokens, depths, lasts, sources, targets[sources], np.ones(len(sources), np.float32))


def of_texts(texts: Sequence[Integers]) -> Forest:
    """With nothing to learn."""
    lengths = np.array([len(text) for text in texts])
    ends, nothing = np.repeat(np.cumsum(lengths), lengths), np.empty(0, np.int64)
    depths = np.concatenate([np.arange(length) for length in lengths])
    return Forest(
        np.concatenate(texts, dtype=np.int64), depths, ends - 1, nothing, nothing, np.empty(0, np.float32)
    )


def _shared_prefixes(rows: Integers, lengths: Integers) -> Integers:
    """How many tokens each row takes over from the one before it."""
    shared: Integers = np.r_[0, np.minimum((rows[1:] == rows[:-1]).cumprod(1).sum(1), lengths[1:])]
    size = 0
    for row, (prefix, length) in enumerate(zip(shared.tolist(), lengths.tolist(), strict=True)):
        if size >= max(TREE_TOKENS, TREE_TO_PREFIX * prefix):
            shared[row] = prefix = size = 0
        size += length - prefix
    return shared


def of_sequences(sequences: Sequence[LabelledSequence]) -> tuple[Forest, Indices]:
    """As prefix trees, so that a shared instruction is read once.

    It also returns the place among the forest's choices of each target, in the order that they were given.
    """
    order = sorted(range(len(sequences)), key=lambda index: sequences[index].tokens.tobytes())
    lengths = np.array([len(sequences[index].tokens) for index in order])
    columns = np.arange(lengths.max())
    filled = columns < lengths[:, None]
    rows = np.full(filled.shape, -1, np.int32)
    rows[filled] = np.concatenate([sequences[index].tokens for index in order])
    is_new = filled & (columns >= _shared_prefixes(rows, lengths)[:, None])
    numbers = is_new.cumsum().reshape(filled.shape) - 1
    # A shared token is the node of the nearest row above in which it was new.
    nodes = np.maximum.accumulate(np.where(is_new, numbers, 0))
    lasts = np.zeros(numbers[-1, -1] + 1, np.int64)
    np.maximum.at(lasts, nodes[filled], np.repeat(numbers[:, -1], lengths))

    given = np.argsort(order)
    targets = np.concatenate([each.targets for each in sequences], dtype=np.int64)
    sources, targets = nodes[given][filled[given]][targets != IGNORED], targets[targets != IGNORED]
    choices = np.argsort(sources, kind="stable")
    tokens, depths = rows[is_new].astype(np.int64), np.ascontiguousarray(is_new.nonzero()[1])
    trees = Forest(
        tokens, depths, lasts, sources[choices], targets[choices], np.ones(len(choices), np.float32)
    )
    return trees, np.argsort(choices)


def of_trees(trees: Sequence[Tree]) -> Forest:
    sizes = np.array([len(tree.tokens) for tree in trees], np.int64)
    origins = np.repeat(np.cumsum(sizes) - sizes, sizes)
    tokens, depths, parents, lasts, weights = (
        np.array([value for tree in trees for value in getattr(tree, name)], kind)
        for name, kind in (
            *((name, np.int64) for name in ("tokens", "depths", "parents", "lasts")),
            ("weights", np.float32),
        )
    )
    chosen = np.flatnonzero(weights)
    chosen = chosen[np.argsort((parents + origins)[chosen], kind="stable")]
    return Forest(
        tokens, depths, lasts + origins, (parents + origins)[chosen], tokens[chosen], weights[chosen]
    )
