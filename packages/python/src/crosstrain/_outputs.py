"""What `evaluate`, `build` and `mix(runs=…)` give."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from crosstrain._errors import InputError
from crosstrain.schema import Manifest

if TYPE_CHECKING:
    from datasets import Dataset
    from pandas import DataFrame


def read_lines(files: Iterable[Path]) -> list[dict[str, Any]]:
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]


@dataclass(frozen=True)
class Evaluation:
    summaries: list[dict[str, Any]]
    """One for each level, as `eval --json` prints them."""
    file: Path
    """The rollouts, or each row's loss."""

    @property
    def accuracy(self) -> float | None:
        """Pass@1 over the problems of all levels. None where loss was measured."""
        scored = [each for each in self.summaries if "passAt1" in each]
        problems = sum(each["problems"] for each in scored)
        return (
            sum(each["passAt1"]["value"] * each["problems"] for each in scored) / problems if scored else None
        )

    @property
    def loss(self) -> float | None:
        """In bits per byte. None where accuracy was measured."""
        return self.summaries[0].get("bitsPerByte")

    def to_pandas(self) -> "DataFrame":
        """A row for each line of `file`."""
        from pandas import DataFrame

        return DataFrame(read_lines([self.file]))


@dataclass(frozen=True)
class BuiltDataset:
    folder: Path
    manifest: Manifest = field(repr=False)

    def to_dataset(self, config: str | None = None, split: str = "train") -> "Dataset":
        """A lone config needs no name."""
        from datasets import load_dataset

        names = [name for name in self.manifest.configs if config in (None, name)]
        if len(names) != 1:
            raise InputError(f"Name one of the configs: {', '.join(self.manifest.configs)}.")
        return load_dataset(str(self.folder), names[0], split=split)

    def to_pandas(self, config: str | None = None, split: str = "train") -> "DataFrame":
        return self.to_dataset(config, split).to_pandas()


@dataclass(frozen=True)
class MixAdvice:
    """A prediction from a table of runs. No run has confirmed it."""

    mix: dict[str, float]
    next: list[dict[str, float]]
    """The runs to try next."""
    data: dict[str, Any] = field(repr=False)
    """All that `mix --runs --json` prints."""

    def to_pandas(self) -> "DataFrame":
        """Each source's share of the best mix, and its gain with a confidence interval."""
        from pandas import DataFrame

        return DataFrame(
            {"source": each["source"], "share": self.mix[each["source"]], **each["gain"]}
            for each in self.data["worth"]
        )
