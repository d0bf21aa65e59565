"""Writes arithmetic problems under data/. Files of your own take their place."""

import json
import random
from collections.abc import Callable
from operator import add, mul, sub
from pathlib import Path

DATA = Path(__file__).parent / "data"


def problems(sign: str, solve: Callable[[int, int], int], limit: int, count: int) -> list[str]:
    pairs = (divmod(number, limit) for number in random.Random(sign).sample(range(limit**2), count))
    return [
        json.dumps({"question": f"What is {a} {sign} {b}?", "answer": str(solve(a, b))}) for a, b in pairs
    ]


sums = problems("+", add, 1000, 900)
files = {
    "sums-train": sums[:500],
    "sums-validation": sums[500:700],
    "sums-test": sums[700:],
    "differences": problems("-", sub, 1000, 2000),
    "products": problems("*", mul, 20, 200),
}
DATA.mkdir(exist_ok=True)
for name, lines in files.items():
    (DATA / f"{name}.jsonl").write_text("\n".join(lines) + "\n")
