"""The package's functions. Each turns its keywords into files and flags, which the command checks."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

from crosstrain import _inputs
from crosstrain._command import Output, run
from crosstrain._errors import InputError
from crosstrain._load import load
from crosstrain._outputs import BuiltDataset, Evaluation, MixAdvice
from crosstrain._results import Results
from crosstrain.schema import Manifest

if TYPE_CHECKING:
    from datasets import Dataset
    from pandas import DataFrame

File: TypeAlias = str | os.PathLike[str]
Table: TypeAlias = "File | Sequence[Mapping[str, Any]] | DataFrame | Dataset"
Source: TypeAlias = "Table | Mapping[str, Any]"
Sources: TypeAlias = "Source | Sequence[Source] | Mapping[str, Source]"
Names: TypeAlias = str | Sequence[str]
Reward: TypeAlias = Callable[..., object] | str

# These say how to run a file, and are no keys of it.
_STUDY_FLAGS = {
    "out",
    "input",
    "threads",
    "ranks",
    "launcher",
    "python",
    "executor",
    "merge",
    "collect",
    "seed",
}
_BUILD_FLAGS = {"out", "input", "workers", "scale"}
# These are keys, and flags that stand in for them.
_STUDY_OVERRIDES = {"data", "seeds", "device", "jobs", "wandb", "plugins", "requirements"}
_BUILD_OVERRIDES = {"seed", "formats", "plugins", "requirements"}


def _run_file(
    command: str,
    file: File | Mapping[str, Any] | None,
    keywords: Mapping[str, Any],
    flags: set[str],
    overrides: set[str],
    complete: Callable[[dict[str, Any]], dict[str, Any]] = dict,
) -> Output:
    given = {key: value for key, value in keywords.items() if value is not None}
    if isinstance(file, str | os.PathLike):
        if stray := sorted(given.keys() - flags - overrides):
            raise InputError(
                f"{stray[0]} cannot stand beside a file. Write it in {file}, or give only keywords."
            )
        return run(command, [file], given)
    keys = {**(file or {}), **{key: value for key, value in given.items() if key not in flags}}
    written = _inputs.store_keys(_inputs.file_keys(complete(keys)))
    try:
        return run(command, [written], {key: value for key, value in given.items() if key in flags})
    except InputError as error:
        raise _inputs.without_place(error, written) from None
    finally:
        if command == "build":
            written.unlink(missing_ok=True)


def _run_study(command: str, file: File | Mapping[str, Any] | None, keywords: Mapping[str, Any]) -> Results:
    def complete(keys: dict[str, Any]) -> dict[str, Any]:
        if reward := keys.pop("reward", None):
            defaults = keys.get("defaults", {})
            keys["defaults"] = {**defaults, "source": {**defaults.get("source", {}), "reward": reward}}
        return {"name": command, **keys}

    output = _run_file(command, file, keywords, _STUDY_FLAGS, _STUDY_OVERRIDES, complete)
    folder = Path(output.written(r"(.*?)/?results\.json and "))
    return Results(output.printed, folder / "report.html", folder, keywords.get("python"))


def study(
    file: File | Mapping[str, Any] | None = None,
    *,
    model: File | Mapping[str, Any] | None = None,
    target: Sources | None = None,
    auxiliaries: Sources | None = None,
    guards: Sources | None = None,
    reward: Reward | None = None,
    out: File | None = None,
    **keys: Any,
) -> Results:
    """Runs or resumes a study, given as a file or as that file's keys."""
    given = {"model": model, "target": target, "auxiliaries": auxiliaries, "guards": guards, "reward": reward}
    return _run_study("study", file, {**given, "out": out, **keys})


@overload
def mix(*, runs: Table | Sequence[Table], **flags: Any) -> MixAdvice: ...
@overload
def mix(
    file: File | Mapping[str, Any] | None = None,
    *,
    model: File | Mapping[str, Any] | None = None,
    target: Sources | None = None,
    auxiliaries: Sources | None = None,
    guards: Sources | None = None,
    reward: Reward | None = None,
    out: File | None = None,
    **keys: Any,
) -> Results: ...
def mix(
    file: File | Mapping[str, Any] | None = None, *, runs: Any = None, **keys: Any
) -> Results | MixAdvice:
    """Finds and confirms the best mix of a study's sources. With `runs`, predicts it from that table."""
    if runs is None:
        return _run_study("mix", file, keys)
    with tempfile.TemporaryDirectory() as folder:
        tables = {
            "runs": _files(runs, "runs", folder),
            "predict": _files(keys.get("predict"), "predict", folder),
        }
        advice = json.loads(run("mix", _files(file, "file", folder), {**keys, **tables}).printed)
    return MixAdvice(advice["mix"], advice["next"], advice)


def _files(tables: Any, name: str, folder: str) -> list[File]:
    if tables is None:
        return []
    is_several = isinstance(tables, list | tuple) and not (tables and isinstance(tables[0], Mapping))
    return [
        each if isinstance(each, str | os.PathLike) else _inputs.store_rows(each, name, Path(folder))
        for each in (tables if is_several else [tables])
    ]


def compare(
    runs: Table | Sequence[Table],
    *,
    control: str,
    target: Names | None = None,
    guards: Names | Mapping[str, float] | None = None,
    minimize: Names | None = None,
    effect: float | None = None,
    **flags: Any,
) -> Results:
    """Gives a study's verdicts for runs made elsewhere: tables of scores, or patterns that lead to logs."""
    given = {"control": control, "target": target, "guards": guards, "minimize": minimize, "effect": effect}
    with tempfile.TemporaryDirectory() as folder:
        output = run(
            "compare", _files(runs, "scores", folder), {"out": f"{folder}/report.html", **given, **flags}
        )
        return Results(output.printed, Path(output.written("(.*)")))


def evaluate(
    model: File,
    task: Source,
    *,
    reward: Reward | None = None,
    metric: Literal["accuracy", "loss"] | None = None,
    problems: int | None = None,
    samples: int | None = None,
    temperature: float | None = None,
    out: File | None = None,
    **flags: Any,
) -> Evaluation:
    """Measures a model on a task's id, rows or a source's keys. Other keywords are flags of `eval`."""
    # Of a file with this name, no rows are held back for training.
    written = _inputs.source(task, "test")
    if reward:
        written = _inputs.plain({**_inputs.source_keys(written, "test"), "reward": reward}, "test")
    given = {
        "metric": metric,
        "problems": problems,
        "samples": samples,
        "temperature": temperature,
        "out": out,
    }
    flags |= {"model": _inputs.plain(model, "model"), "task": written}
    flags |= {key: json.dumps(value) for key, value in flags.items() if isinstance(value, Mapping)}
    output = run("eval", [], {**given, **flags})
    summaries = [json.loads(line) for line in output.printed.split("\n") if line]
    return Evaluation(summaries, Path(output.written("(.*)")))


def build(
    recipe: File | Mapping[str, Any] | None = None,
    *,
    out: File,
    configs: Mapping[str, Source] | None = None,
    **keys: Any,
) -> BuiltDataset:
    """Builds a dataset folder from a recipe, given as a file or as that file's keys."""
    output = _run_file(
        "build", recipe, {"configs": configs, "out": out, **keys}, _BUILD_FLAGS, _BUILD_OVERRIDES
    )
    return BuiltDataset(Path(out).absolute(), load(Manifest, json.loads(output.printed)))
