"""TRL's GRPO on curricula. The package does not import this module, which needs TRL."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from accelerate.utils import gather_object
from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

from crosstrain_rewards.curriculum import Curriculum, Row
from crosstrain_rewards.for_trl import trl_reward

METRIC_PREFIX = "crosstrain/difficulty/"
# Under this key TRL writes the curricula into a checkpoint's trainer_state.json, and reads them back.
STATE_KEY = "crosstrain_curricula"


def _by_source(curricula: Sequence[Curriculum] | Mapping[str, Curriculum]) -> dict[str, Curriculum]:
    named = dict(curricula) if isinstance(curricula, Mapping) else {each.task: each for each in curricula}
    if len(named) < len(curricula):
        raise ValueError("Two curricula are of one task. Give a dict, with a name for each.")
    return named


def _placeholders(curricula: Mapping[str, Curriculum], args: GRPOConfig | None) -> Dataset:
    """The curricula in turn, in whole steps."""
    if args is None or args.max_steps < 1:
        raise ValueError("A curriculum never runs out of problems. Set max_steps in the GRPOConfig.")
    prompts = (args.generation_batch_size or 0) // (args.num_generations or 1)
    rows = [Curriculum(each.task).draw(1)[0] | {"data_source": name} for name, each in curricula.items()]
    return Dataset.from_list(rows * prompts * args.gradient_accumulation_steps)


class CurriculumTrainer(GRPOTrainer):
    """A rollout counts as solved when the first reward function gives it 1 or more.

    In `train_dataset`, each row whose `data_source` is a curriculum's task, or its key in a dict, is replaced
    by a fresh problem. The others are trained on as they are. Without one, the curricula get equal shares.

    TRL's loader reads ahead, and may do so in other processes. So rows are replaced just before their
    rollouts are sampled, which takes two of its private methods.
    """

    num_generations: int

    def __init__(
        self,
        model: Any,
        reward_funcs: Any = trl_reward,
        args: GRPOConfig | None = None,
        train_dataset: Any = None,
        *,
        curricula: Sequence[Curriculum] | Mapping[str, Curriculum],
        **others: Any,
    ) -> None:
        self.curricula = _by_source(curricula)
        if train_dataset is None:
            train_dataset = _placeholders(self.curricula, args)
        elif self.curricula and isinstance(train_dataset, Dataset):
            held = train_dataset.unique("data_source") if "data_source" in train_dataset.features else []
            if unused := sorted(self.curricula.keys() - held):
                raise ValueError(f"No row of train_dataset has the data_source {unused[0]}.")
        # For each curriculum, its fresh rows by their place among the prompts of all ranks.
        self._fresh: dict[str, dict[int, Row]] = {}
        super().__init__(model, reward_funcs, args=args, train_dataset=train_dataset, **others)

    def in_place_of(self, example: Row, row: Row) -> Row:
        """A fresh row, with the columns and the kind of prompt that the dataset has."""
        fresh = {**row, "ground_truth": row["reward_model"]["ground_truth"]}
        if isinstance(example["prompt"], str):
            fresh["prompt"] = "\n\n".join(message["content"] for message in row["prompt"])
        return {column: fresh.get(column, value) for column, value in example.items()}

    @property
    def _checkpointed(self) -> dict[str, Any]:
        """The trainer's state makes a dict of the list that its type names."""
        return cast(dict[str, Any], self.state.stateful_callbacks)

    def _generate_and_score_completions(self, inputs: list[Row]) -> Any:
        self._fresh = {}
        if self.curricula and self.model is not None and self.model.training:
            inputs = self._with_fresh_rows(inputs)
        return super()._generate_and_score_completions(inputs)

    def _with_fresh_rows(self, inputs: list[Row]) -> list[Row]:
        """A prompt's rollouts stand together, and may begin on one rank and end on the next."""
        sources = gather_object([example["data_source"] for example in inputs])[:: self.num_generations]
        stored = self._checkpointed.get(STATE_KEY, {})
        for name, curriculum in self.curricula.items():
            if name in stored:
                curriculum.load_state_dict(stored[name])
            places = [place for place, source in enumerate(sources) if source == name]
            self._fresh[name] = dict(zip(places, curriculum.draw(len(places)), strict=True))
            self._metrics["train"][METRIC_PREFIX + name].append(curriculum.difficulty)
        rows = {place: row for each in self._fresh.values() for place, row in each.items()}
        first = self.accelerator.process_index * len(inputs)
        return [
            self.in_place_of(example, row) if (row := rows.get(index // self.num_generations)) else example
            for index, example in enumerate(inputs, first)
        ]

    def _calculate_rewards(self, *args: Any, **kwargs: Any) -> Any:
        # TRL has gathered them from all ranks.
        rewards = super()._calculate_rewards(*args, **kwargs)
        if self._fresh:
            solved = (rewards[:, 0] >= 1).view(-1, self.num_generations).sum(dim=1).tolist()
            for name, rows in self._fresh.items():
                accuracies = [solved[place] / self.num_generations for place in rows]
                self.curricula[name].record(rows.values(), accuracies)
            states = {name: curriculum.state_dict() for name, curriculum in self.curricula.items()}
            self._checkpointed[STATE_KEY] = states
        return rewards
