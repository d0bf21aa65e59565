"""`--check`: whatever would stop a stage at its start, found without loading PyTorch."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..protocol.compilers import no_compiler, triton_fault
from ..protocol.device import find_driver, require_gpu
from ..protocol.spec_file import read_stage_spec
from .native.library import compiler_fault
from .spec import STAGES, PreflightSpec, ProblemSet, Spec
from .vocabulary import read_vocabulary

if TYPE_CHECKING:
    from .problems import Problem


def check(path: Path) -> None:
    kinds: dict[str, type[Spec | PreflightSpec]] = {**STAGES, "preflight": PreflightSpec}
    spec = read_stage_spec(path, kinds)
    if spec.compile is True:
        _require_compiler(spec.device)
    if isinstance(spec, PreflightSpec):
        require_gpu(spec.device)
        if spec.tokenizer:
            _check_traces(spec, spec.tokenizer)
        else:
            _check_text(spec)


def _require_compiler(device: str) -> None:
    if device != "cpu" and find_driver().gpus:
        fault = triton_fault()
    else:
        # A cluster's login node has no GPU, and says nothing of the nodes that have.
        fault = None if device == "cuda" else compiler_fault()
    if fault:
        raise no_compiler(fault)


def _check_traces(spec: PreflightSpec, tokenizer: Path) -> None:
    vocabulary = read_vocabulary(tokenizer)
    vocabulary.require_room(spec.model.vocabulary)
    vocabulary.stop_ids(spec.stop_tokens if spec.problems else ())
    for rows in *spec.corpus, *spec.problems:
        _check_rows(rows, tokenizer, spec.model.context)


def _check_text(spec: PreflightSpec) -> None:
    from .judge import reward_scorer

    score = reward_scorer(spec)
    for sets, solved in (spec.solved, True), (spec.problems, False):
        for wanted in sets:
            first = _first_problems(replace(wanted, weight=1), spec.wording, spec.model.context, solved)
            if not solved:
                # A model will write nothing at some point, and a reward that cannot take it should fail now.
                score(first, [""] * len(first))


@cache
def _first_problems(
    wanted: ProblemSet, wording: tuple[ProblemSet, ...], context: int, solved: bool
) -> list["Problem"]:
    """One of each task, once all have been read."""
    from .problems import read_problems
    from .text_rows import fit_to

    problems = read_problems(wanted, fit_to(wording), context, solved=solved)
    return list({problem.task: problem for problem in reversed(problems)}.values())


@cache
def _check_rows(rows: Path | ProblemSet, tokenizer: Path, context: int) -> None:
    """Cached, since a study's stages mostly read the same files."""
    # Arrow takes a while to load, which a check of keys alone should not wait for.
    from .corpus import read_corpus
    from .problems import read_problems

    if isinstance(rows, ProblemSet):
        read_problems(rows, read_vocabulary(tokenizer), context)
    else:
        read_corpus([rows], read_vocabulary(tokenizer), context)
