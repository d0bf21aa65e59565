from random import Random
from string import ascii_lowercase
from typing import Any

ID = "mine/reverse"
LEVELS = {"easy": {"longest": 6}, "hard": {"longest": 12}}


def generate(random: Random, longest: int) -> dict[str, Any]:
    letters = "".join(random.choices(ascii_lowercase, k=random.randint(4, longest)))
    return {"question": f"Reverse these letters: {letters}", "answer": letters[::-1]}


def score(answer: str, problem: dict[str, Any]) -> bool:
    return bool(answer == problem["answer"])
