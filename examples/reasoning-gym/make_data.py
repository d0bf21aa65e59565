"""Writes two of reasoning-gym's tasks as JSON Lines, into `data/` beside this file."""

import json
from pathlib import Path

import reasoning_gym

# One digit and a short prompt: at these a 135M-parameter model sometimes succeeds, and a CPU can train it.
SETTINGS = {"min_terms": 2, "max_terms": 2, "min_digits": 1, "max_digits": 1}
SYSTEM = {"role": "system", "content": "Answer briefly."}
DRAWS = 4000

folder = Path(__file__).parent / "data"
folder.mkdir(exist_ok=True)
for task in ("chain_sum", "products"):
    entries = reasoning_gym.create_dataset(task, size=DRAWS, seed=0, **SETTINGS)
    # It repeats problems, and a repeat would leak from one split to another.
    answers = {entry["metadata"]["expression"]: entry["answer"] for entry in entries}
    rows = [
        {"prompt": [SYSTEM, {"role": "user", "content": f"What is {expression}?"}], "answer": answer}
        for expression, answer in answers.items()
    ]
    tenth = len(rows) // 10
    splits = {"validation": rows[:tenth], "test": rows[tenth : 4 * tenth], "train": rows[4 * tenth :]}
    for split, chosen in splits.items():
        (folder / f"{task}-{split}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in chosen))
