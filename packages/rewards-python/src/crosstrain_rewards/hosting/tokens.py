"""A cursor over a text's tokens, for the parsers that read a reply."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

MAX_LENGTH = 100_000
# Below Python's own limit on the digits of a number.
_MAX_TOKEN_LENGTH = 1000
_MAX_DEPTH = 50


class UnreadableError(ValueError):
    """The text is outside the grammar, or past its limits."""


class Tokens:
    def __init__(self, text: str, token: re.Pattern[str]) -> None:
        if len(text) > MAX_LENGTH or token.sub("", text).strip():
            raise UnreadableError
        self._left: list[str] = token.findall(text)[::-1]
        if any(len(each) > _MAX_TOKEN_LENGTH for each in self._left):
            raise UnreadableError
        self._depth = 0

    def take(self) -> str:
        if not self._left:
            raise UnreadableError
        return self._left.pop()

    def skip(self, *wanted: str) -> str | None:
        """Takes the next token if it is one of these."""
        return self._left.pop() if self._left and self._left[-1] in wanted else None

    def expect(self, wanted: str) -> None:
        if not self.skip(wanted):
            raise UnreadableError

    def expect_end(self) -> None:
        if self._left:
            raise UnreadableError

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise UnreadableError
        yield
        self._depth -= 1
