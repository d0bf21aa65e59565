class CrosstrainError(Exception):
    """Its text is the command's own message."""


class InputError(CrosstrainError, ValueError):
    """Bad input, which the command reports with exit status 2."""


class FailureError(CrosstrainError, RuntimeError):
    """A failed check or run, which the command reports with exit status 1."""
