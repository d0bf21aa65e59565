"""What a Python task gives the rest of crosstrain."""

from collections.abc import Mapping
from typing import Any, Protocol, TypedDict

from crosstrain_rewards.hosting.entries import Entry


class BadInputError(Exception):
    """The caller's fault, with a message that is ready to show."""


class TaskError(Exception):
    """The task's fault, with a message that names it."""


class Description(TypedDict):
    id: str
    ability: str
    instruction: str | None
    settings: list[str]
    levels: dict[str, dict[str, Any]]
    ladder: list[dict[str, Any]]
    baselines: list[str]
    revision: int
    digest: str
    files: list[str]


class Problem(TypedDict):
    question: str
    entry: str
    key: str
    size: int
    working: str
    answer: str


class Hosted(Protocol):
    description: Description

    def check_settings(self, settings: Mapping[str, Any]) -> str | None:
        """What is wrong with them, if anything."""

    def generate(self, seed: int, settings: Mapping[str, Any]) -> Problem | None: ...

    def read(self, ground_truth: str, question: str = "") -> Entry:
        """Raises BadInputError for a ground truth that is not this task's."""

    def score(self, answer: str, entry: Entry) -> float | None:
        """None where the answer cannot be read."""

    def baseline(self, name: str, entry: Entry, seed: int) -> str: ...


def problem_of(entry: Entry, text: str, working: str = "") -> Problem:
    question = entry["question"]
    return {
        "question": question,
        "entry": text,
        "key": str(entry["key"]) if "key" in entry else " ".join(question.split()),
        "size": int(entry.get("size", len(question.split()))),
        "working": working,
        "answer": str(entry["answer"]),
    }
