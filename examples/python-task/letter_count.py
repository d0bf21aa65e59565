from random import Random
from typing import Any

ID = "mine/letter-count"
LEVELS = {"easy": {"length": 6}, "hard": {"length": 30}}
LADDER = [{"length": length} for length in (4, 6, 10, 18, 30, 60)]
BASELINES = {"always_two": lambda problem, random: 2}


def generate(random: Random, length: int) -> dict[str, Any]:
    word = "".join(random.choices("abcd", k=length))
    letter = random.choice(word)
    return {"question": f"How many times does {letter} stand in {word}?", "answer": word.count(letter)}


def score(answer: str, problem: dict[str, Any]) -> bool:
    return float(answer) == int(problem["answer"])
