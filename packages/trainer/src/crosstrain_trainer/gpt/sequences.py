"""What the loss falls on: a chat's assistant turns, or all of a plain text, in sequences that fit the model.

    <|bos|>system, user<|reply|>ASSISTANT<|BOS|>user<|reply|>ASSISTANT<|BOS|>

The capitals are learnt. Plain text is a reply to no question. A cut row lacks its last end.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .arrow_files import Integers
from .vocabulary import IGNORED, REPLY, START

# A question and its reply, as tokens.
Round = tuple[list[int], list[int]]

# The ids of the bytes that go on with a character in UTF-8.
_CONTINUATIONS = range(REPLY + 1 + 0x80, REPLY + 1 + 0xC0)
# A chat's next window begins with this share of the one before it.
_OVERLAP = 1 / 4


class LabelledSequence(NamedTuple):
    tokens: Integers
    # The id to learn after each token, or IGNORED.
    targets: Integers


def _labelled(tokens: Sequence[int], labels: Sequence[int]) -> LabelledSequence:
    return LabelledSequence(np.array(tokens[:-1], np.int32), np.array(labels[1:], np.int32))


def chat_prompt(rounds: Sequence[Round]) -> Integers:
    """Everything before the last reply."""
    tokens = [token for question, reply in rounds for token in (START, *question, REPLY, *reply)]
    return np.array(tokens[: len(tokens) - len(rounds[-1][1])], np.int32)


def chat_sequences(rounds: Sequence[Round], context: int, *, ends: bool = True) -> list[LabelledSequence]:
    """One, or overlapping windows that teach each token once. A reply starts beside its whole question."""
    tokens, labels, first = [START], [IGNORED], 0
    windows = []
    for place, (question, reply) in enumerate(rounds, 1):
        asked, taught = len(tokens), [*reply, START] if ends or place < len(rounds) else reply
        tokens += [*question, REPLY, *taught]
        labels += [*[IGNORED] * (len(question) + 1), *taught]
        answered = asked + len(question) + 1
        while len(tokens) - first > context:
            cut = first + context
            if cut > answered:
                end, following = cut, cut - int(_OVERLAP * context)
            else:
                end, following = asked, min(asked - 1, answered - int(_OVERLAP * context))
                assert answered - following < context, "The caller refuses such a question."
            windows.append(_labelled(tokens[first:end], labels[first:end]))
            labels[first:end] = [IGNORED] * (end - first)
            first = following
    return [*windows, _labelled(tokens[first:], labels[first:])]


def text_pieces(text: list[int], context: int, *, ends: bool = True) -> list[LabelledSequence]:
    """Cut between characters. Only the last piece teaches the text's end."""
    room, cuts = context - 2, [0]
    tokens = [*text, START] if ends else text
    while len(tokens) - cuts[-1] > room:
        cut = min(cuts[-1] + room, len(text) - 1)
        while tokens[cut] in _CONTINUATIONS:
            cut -= 1
        cuts.append(cut)
    pieces = (tokens[start:end] for start, end in pairwise([*cuts, len(tokens)]))
    return [_labelled([START, REPLY, *piece], [IGNORED, IGNORED, *piece]) for piece in pieces]
