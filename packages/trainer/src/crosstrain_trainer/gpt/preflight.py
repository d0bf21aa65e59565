"""`--check`: whatever would stop a stage at its start, found without loading PyTorch."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..protocol.compilers import no_compiler, triton_fault
from ..protocol.device import find_driver, require_gpu
from ..protocol.spec_file import read_stage_spec
from .native.library import compiler_fault
from .spec import STAGES, PreflightSpec, ProblemSet, Purpose, RowsSpec, Spec, UnmadeModelSpec
from .vocabulary import Vocabulary, read_vocabulary

if TYPE_CHECKING:
    from .problems import Problem


def check(path: Path) -> None:
    kinds: dict[str, type[Spec | UnmadeModelSpec]] = {**STAGES, "preflight": PreflightSpec, "rows": RowsSpec}
    spec = read_stage_spec(path, kinds)
    if spec.compile is True:
        _require_compiler(spec.device)
    if isinstance(spec, PreflightSpec):
        require_gpu(spec.device)
        _check_inputs(spec)
    if isinstance(spec, RowsSpec):
        from .rows_report import write_report

        sets = [_read(wanted, spec, "learn" if spec.method == "sft" else "answer") for wanted in spec.train]
        write_report(spec, sets, _vocabulary(spec))


def _require_compiler(device: str) -> None:
    if device != "cpu" and find_driver().gpus:
        fault = triton_fault()
    else:
        # A cluster's login node has no GPU, and says nothing of the nodes that have.
        fault = None if device == "cuda" else compiler_fault()
    if fault:
        raise no_compiler(fault)


def _check_inputs(spec: PreflightSpec) -> None:
    if spec.tokenizer:
        _vocabulary(spec).require_room(spec.model.vocabulary)
        _vocabulary(spec).stop_ids(spec.stop_tokens if spec.problems or spec.validation else ())
    for path in spec.corpus:
        _check_corpus(path, _vocabulary(spec), spec.model.context)
    purposes: dict[Purpose, tuple[ProblemSet, ...]] = {
        "learn": tuple(wanted for wanted in spec.solved if not _is_surely_learnable(wanted, spec)),
        "answer": spec.problems,
        "measure": spec.measured,
        "validate": spec.validation,
    }
    for purpose, sets in purposes.items():
        for wanted in sets:
            problems = _read(wanted, spec, purpose)
            if purpose in ("answer", "validate") and not spec.tokenizer:
                _try_rewards(spec, problems)


def _is_surely_learnable(wanted: ProblemSet, spec: PreflightSpec) -> bool:
    """Encoding every candidate's rows would hold up a study's start."""
    from .text_rows import is_surely_learnable

    context = max(spec.model.context, spec.max_context or 0)
    return wanted.levels is None and all(is_surely_learnable(path, context) for path in wanted.files)


def _try_rewards(spec: PreflightSpec, problems: list["Problem"]) -> None:
    """A model will write nothing at some point, and a reward that cannot take it should fail now."""
    from .judge import reward_scorer

    if firsts := list({each.task: each for each in reversed(problems) if each.is_scored}.values()):
        reward_scorer(spec)(firsts, [""] * len(firsts))


# The rest is cached, since a study's stages mostly read the same files. It imports late, since Arrow takes
# a while to load, which a check of keys alone should not wait for.
_read_vocabulary = cache(read_vocabulary)


def _vocabulary(spec: UnmadeModelSpec) -> Vocabulary:
    if spec.tokenizer:
        return _read_vocabulary(spec.tokenizer)
    from .text_rows import fit_to

    return fit_to(spec.wording)


def _read(wanted: ProblemSet, spec: UnmadeModelSpec, purpose: Purpose) -> list["Problem"]:
    unweighted = replace(wanted, weight=1)
    return _problems(unweighted, _vocabulary(spec), spec.model.context, purpose, spec.max_context)


@cache
def _problems(
    wanted: ProblemSet, vocabulary: Vocabulary, context: int, purpose: Purpose, max_context: int | None
) -> list["Problem"]:
    from .problems import read_problems

    return read_problems(wanted, vocabulary, context, purpose, max_context)


@cache
def _check_corpus(path: Path, vocabulary: Vocabulary, context: int) -> None:
    from .corpus import read_corpus

    read_corpus([path], vocabulary, context)
