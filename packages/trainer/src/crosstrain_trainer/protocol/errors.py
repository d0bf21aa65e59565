from typing import ClassVar


class StageError(Exception):
    """A failure that the user can act on. `code` is stable; the message names the cause and the fix."""

    exit_status: ClassVar[int] = 1

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class InputError(StageError):
    exit_status = 2
