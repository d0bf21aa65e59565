"""Finds the response in an OpenRLHF query: prompt and response decoded together, special tokens and all.

The prompt may have lost its start, and decoding may have changed its white space.
"""

import re

# Fewer characters than this could match by chance, and the prompt's own example answer would be scored.
_LEAST_OVERLAP = 8
_LEAST_ANCHOR = 24

_LONGEST_TOKEN = 48
# `[END]`, `</think>` and `</answer>` are the model's own words, and match none of these.
_END_TOKEN = re.compile(
    r"(?:<[|｜][\w▁ ]+[|｜]>|\[\|\w+\|\]|</s>|<(?:\w+:)?(?:eos|pad)>"
    r"|<end_of_turn>|<turn\|>|\[(?:EOS|PAD)\])\Z",
    re.IGNORECASE,
)


def _squeeze(text: str) -> str:
    """U+FFFD is what a cut through the middle of a character decodes to."""
    return "".join(text.replace("\ufffd", "").split())


def _overlap_end(prompt: str, query: str) -> int | None:
    """The length of the longest end of the prompt with which the query starts."""
    head = query[: min(_LEAST_OVERLAP, len(prompt))]
    start = prompt.find(head)
    while start >= 0:
        if query.startswith(prompt[start:]):
            return len(prompt) - start
        start = prompt.find(head, start + 1)
    return None


def _anchor_end(prompt: str, query: str) -> int | None:
    """For a prompt that decoding has altered: where its last words first stand in the query."""
    length = _LEAST_ANCHOR
    while prompt.find(prompt[-length:]) < len(prompt) - length:
        length += _LEAST_ANCHOR
    anchor = prompt[-length:]
    start = query.find(anchor)
    return start + len(anchor) if start >= 0 else None


def _without_prompt(query: str, prompt: str) -> str:
    if query.startswith(prompt):
        return query[len(prompt) :]
    squeezed = _squeeze(prompt), _squeeze(query)
    count = _overlap_end(*squeezed)
    if count is None:
        count = _anchor_end(*squeezed)
    if count is None:
        raise ValueError(f"The query does not hold the end of its prompt, {prompt[-60:]!r}: {query[:60]!r}")
    end = 0
    while count > 0:
        count -= not (query[end].isspace() or query[end] == "\ufffd")
        end += 1
    return query[end:]


def response_of(query: str, prompt: str) -> str:
    response = _without_prompt(query, prompt)
    end = len(response)
    while True:
        while end > 0 and response[end - 1].isspace():
            end -= 1
        token = _END_TOKEN.search(response, max(0, end - _LONGEST_TOKEN), end)
        if not token:
            return response[:end]
        end = token.start()
