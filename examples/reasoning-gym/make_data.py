"""Writes two of reasoning-gym's tasks as JSON Lines, into `data/` beside this file."""

import json
from pathlib import Path

import reasoning_gym

TASKS = {
    "chain_sum": {"min_terms": 2, "max_terms": 2, "min_digits": 1, "max_digits": 2},
    "products": {"min_terms": 2, "max_terms": 2, "min_digits": 1, "max_digits": 2},
}
HELD_OUT = 100
DRAWS = 4000

folder = Path(__file__).parent / "data"
folder.mkdir(exist_ok=True)
for task, settings in TASKS.items():
    entries = reasoning_gym.create_dataset(task, size=DRAWS, seed=0, **settings)
    # It repeats problems, and a repeat would leak from one split to another.
    answers = {entry["question"]: entry["answer"] for entry in entries}
    lines = [json.dumps({"prompt": prompt, "answer": answer}) + "\n" for prompt, answer in answers.items()]
    splits = {
        "validation": lines[:HELD_OUT],
        "test": lines[HELD_OUT : 2 * HELD_OUT],
        "train": lines[2 * HELD_OUT :],
    }
    for split, rows in splits.items():
        (folder / f"{task}-{split}.jsonl").write_text("".join(rows))
