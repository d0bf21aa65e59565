"""Our tasks as datasets of reasoning-gym."""

import hashlib
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from crosstrain_rewards import engine
from crosstrain_rewards.sampling import sample, task_ids
from crosstrain_rewards.scoring import score

PREFIX = "crosstrain/"


@dataclass
class CrosstrainConfig:
    level: str = "easy"
    split: str = "train"
    settings: dict[str, Any] = field(default_factory=dict)
    seed: int | None = None
    size: int = 500


def _accuracy(task: str, ground_truth: str, answer: str) -> float:
    """Callers pass the answer without its tags. A trace has none, and a whole completion serves too."""
    verdict = score(task, ground_truth, answer)
    if verdict["reason"] == "no_answer":
        verdict = score(task, ground_truth, f"<answer>{answer}</answer>")
    return verdict["acc"]


def _entry(task: str, config: CrosstrainConfig, seed: int, index: int) -> dict[str, Any]:
    # Hashed, not added, so that neighbouring seeds share no rows.
    row_seed = int.from_bytes(hashlib.sha256(f"{seed}/{index}".encode()).digest()[:6], "big")
    [row] = sample(task, seed=row_seed, level=config.level, split=config.split, settings=config.settings)
    ground_truth, solution = row["reward_model"]["ground_truth"], row["solution"]
    final = engine.request("finalAnswer", solution)
    return {
        "question": row["prompt"][-1]["content"],
        "answer": final if final and _accuracy(task, ground_truth, final) else solution,
        "metadata": {
            "source_dataset": PREFIX + task,
            "source_index": index,
            "ground_truth": ground_truth,
            "id": row["extra_info"]["id"],
            "solution": solution,
            "difficulty": {"level": config.level},
        },
    }


@cache
def _dataset_class(task: str) -> type:
    from reasoning_gym.dataset import ProceduralDataset

    class CrosstrainDataset(ProceduralDataset):
        def __init__(self, config: CrosstrainConfig) -> None:
            super().__init__(config, seed=config.seed, size=config.size)
            sample(task, 0, level=config.level, split=config.split, settings=config.settings)

        def __getitem__(self, index: int) -> dict[str, Any]:
            return _entry(task, self.config, self.seed, index)

        def __reduce__(self) -> tuple[Any, ...]:
            """A data loader's workers get it by pickle, which cannot name a class made in a function."""
            return _unpickled, (task, self.config), self.__dict__

        def score_answer(self, answer: str | None, entry: dict[str, Any]) -> float:
            return 0.0 if answer is None else _accuracy(task, entry["metadata"]["ground_truth"], answer)

    return CrosstrainDataset


def _unpickled(task: str, config: CrosstrainConfig) -> object:
    return _dataset_class(task)(config)


def register_with_reasoning_gym() -> list[str]:
    """Registers each task, the plug-ins' too, as `crosstrain/<id>`, and gives those names."""
    from reasoning_gym.factory import DATASETS, register_dataset

    tasks = task_ids()
    for task in tasks:
        if PREFIX + task not in DATASETS:
            register_dataset(PREFIX + task, _dataset_class(task), CrosstrainConfig)
    return [PREFIX + task for task in tasks]
