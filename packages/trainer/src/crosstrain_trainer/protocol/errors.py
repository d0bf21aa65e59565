from typing import ClassVar

KeyPath = tuple[str | int, ...]


class StageError(Exception):
    """A failure that the user can act on. `code` is stable; the message names the cause and the fix.

    `key` is the spec's key at fault, if one is, and `detail` the message without the file's name or that key.
    """

    exit_status: ClassVar[int] = 1

    def __init__(self, code: str, message: str, key: KeyPath = (), detail: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.key = key
        self.detail = detail or message


class InputError(StageError):
    exit_status = 2
