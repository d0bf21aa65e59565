"""Will adding data A help my model on task B, and how much should I add?

Each function runs the `crosstrain` command of the same name.
"""

from crosstrain import schema
from crosstrain._api import build, compare, evaluate, mix, study
from crosstrain._errors import CrosstrainError, FailureError, InputError
from crosstrain._outputs import BuiltDataset, Evaluation, MixAdvice
from crosstrain._results import Results

__all__ = [
    "BuiltDataset",
    "CrosstrainError",
    "Evaluation",
    "FailureError",
    "InputError",
    "MixAdvice",
    "Results",
    "build",
    "compare",
    "evaluate",
    "mix",
    "schema",
    "study",
]
