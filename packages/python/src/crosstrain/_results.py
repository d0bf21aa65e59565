"""What a study, a search for a mix or a comparison found."""

import html
import json
import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from crosstrain._command import run
from crosstrain._errors import InputError
from crosstrain._load import load
from crosstrain._outputs import read_lines
from crosstrain.schema import Comparison, Recommendation, StudyResults

if TYPE_CHECKING:
    from datasets import Dataset
    from pandas import DataFrame

_LAYOUTS = {"sft": "sft.jsonl", "text": "text.jsonl", "rl": "mix/train-*.jsonl"}


class Results:
    data: StudyResults
    """All of `results.json`."""
    report: str
    """The report's HTML, which a notebook shows."""
    folder: Path | None
    """Where the stages, `results.json` and `report.html` are. Runs that were made elsewhere have none."""

    def __init__(self, printed: str, report: Path, folder: Path | None = None, python: object = None) -> None:
        self.data = load(StudyResults, json.loads(printed))
        self.report = report.read_text(encoding="utf-8")
        self.folder = folder and folder.absolute()
        self._python = python

    @property
    def verdicts(self) -> list[Comparison]:
        """The first is the study's answer."""
        return self.data.comparisons

    @property
    def recommendation(self) -> Recommendation | None:
        """The best candidate, and whether it is `recommended`. None where the study chooses among none."""
        return self.data.recommendation

    @property
    def mix(self) -> dict[str, float] | None:
        """Each source's share. None unless a mix is recommended."""
        return self.recommendation.mix if self.recommendation and self.recommendation.recommended else None

    def _verdict_rows(self) -> list[dict[str, Any]]:
        return [
            {
                key: getattr(each, key)
                for key in ("name", "treatment", "control", "evaluation", "verdict", "lean")
            }
            | {"outcome": each.outcome.kind if each.outcome else "accuracy"}
            | {key: getattr(each.difference, key) for key in ("median", "low", "high")}
            | {"seeds": each.runs.treatment, "guard": each.guard and each.guard.verdict}
            for each in self.verdicts
        ]

    def _score_rows(self) -> list[dict[str, Any]]:
        return [
            {
                "condition": condition.name,
                "seed": each.seed,
                "evaluation": score.evaluation,
                "score": each.value,
            }
            for condition in self.data.conditions
            for score in condition.scores
            if (estimate := score.accuracy or score.loss or score.value)
            for each in estimate.by_seed
        ]

    def to_pandas(self, table: Literal["verdicts", "scores"] = "verdicts") -> "DataFrame":
        """A row for each comparison, or for each condition, seed and evaluation."""
        from pandas import DataFrame

        if table not in ("verdicts", "scores"):
            raise InputError(f"There is no table {table!r}. Give 'verdicts' or 'scores'.")
        return DataFrame(self._verdict_rows() if table == "verdicts" else self._score_rows())

    def export(self, out: str | os.PathLike[str], **flags: Any) -> Path:
        """Writes the rows that the recommended mix was trained on. Keywords are flags of `export mix`."""
        if self.folder is None:
            raise InputError("These runs were made elsewhere, so their training rows are not known.")
        file = self.folder / "results.json"
        if file.is_file():
            now = load(StudyResults, json.loads(file.read_bytes()))
            if (now.conditions, now.recommendation) != (self.data.conditions, self.recommendation):
                raise InputError(f"{self.folder} holds a later run's results. Run this study again first.")
        run("export mix", [self.folder], {"python": self._python, **flags, "out": out})
        return Path(out)

    def to_dataset(
        self,
        layout: Literal["sft", "text", "rl"] | None = None,
        *,
        condition: str | None = None,
        seed: int | None = None,
    ) -> "Dataset":
        """The recommended mix, or a condition's, with its repeats and without leaks. Train for one epoch.

        `sft` has the chats and `text` the plain text, as TRL's `SFTTrainer` reads them. The default is the
        one that the mix has. `rl` has prompts and ground truths, for `GRPOTrainer` and verl.
        """
        from datasets import Dataset

        with tempfile.TemporaryDirectory() as folder:
            out = self.export(Path(folder) / "out", condition=condition, seed=seed, format="jsonl")
            files = {
                name: found for name, pattern in _LAYOUTS.items() if (found := sorted(out.glob(pattern)))
            }
            chosen = [name for name in files if (name == layout if layout else name != "rl")]
            if len(chosen) != 1:
                raise InputError(f"Give one of this mix's layouts: {', '.join(map(repr, files))}.")
            return Dataset.from_list(read_lines(files[chosen[0]]))

    def _repr_html_(self) -> str:
        # The page runs its own script, and must reach neither the notebook nor its server.
        # Without a base, a link to one of its sections would load the notebook's address into the frame.
        page = self.report.replace("<head>", '<head><base href="about:srcdoc" />', 1)
        return (
            '<iframe sandbox="allow-scripts" title="crosstrain report" '
            f'style="width: 100%; height: 720px; border: 0" srcdoc="{html.escape(page)}"></iframe>'
        )

    def __repr__(self) -> str:
        choice = self.recommendation
        recommended = choice.condition if choice and choice.recommended else None
        verdicts = {each.name: each.verdict for each in self.verdicts}
        return f"Results(name={self.data.name!r}, recommended={recommended!r}, verdicts={verdicts!r})"
