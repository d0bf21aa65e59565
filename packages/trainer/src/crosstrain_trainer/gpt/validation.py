from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import chain

from ..protocol.best_step import BITS_PER_BYTE
from ..protocol.runtime import Runtime
from .evaluate import roll_out
from .losses import SequenceLoss
from .problems import Problem
from .sampler import Sampler
from .summary import summarize


def curve_sources(
    sets: Sequence[Sequence[Problem]], names: Sequence[str], kind_of: Callable[[Problem], object]
) -> dict[Problem, str]:
    """What a problem's curve is named after: its task, or its set where another set holds its kind too."""
    holders = defaultdict(set)
    named = list(zip(names, sets, strict=False))
    for name, problems in named:
        for problem in problems:
            holders[kind_of(problem)].add(name)
    shared = {each: name for name, problems in named for each in problems if len(holders[kind_of(each)]) > 1}
    return {each: shared.get(each, each.task) for each in chain(*sets)}


class Validation:
    """Greedy accuracy on rows that have a checkable answer, and the loss on those that have a solution."""

    def __init__(
        self,
        sets: Sequence[Sequence[Problem]],
        names: Sequence[str],
        sampler: Sampler,
        loss: SequenceLoss,
        runtime: Runtime,
        *,
        imitates: bool = False,
    ) -> None:
        """A model that `imitates` solutions is lost once its reply is far longer than the row's."""
        self.cuts_short = imitates and sampler.settings.fit_solutions
        self.accuracy_source = curve_sources(sets, names, lambda problem: (problem.task, problem.level))
        self.loss_source = curve_sources(sets, names, lambda problem: problem.task)
        self.scored = [problem for problem in chain(*sets) if problem.is_scored]
        self.solved = [problem for problem in chain(*sets) if problem.sequences]
        self.sampler = sampler
        self.loss = loss
        self.runtime = runtime

    def _limit(self, problem: Problem) -> int | None:
        return 2 * problem.reply_tokens + 32 if self.cuts_short and problem.sequences else None

    def metrics(self, *, loss_only: bool = False) -> dict[str, float]:
        rollouts = (
            [] if loss_only else roll_out(self.sampler, self.scored, self.runtime, limit_of=self._limit)
        )
        for problem, rollout in zip(self.scored, rollouts, strict=not loss_only):
            rollout["data_source"] = self.accuracy_source[problem]
        metrics = {
            f"validation/{group['task']}/{group['level']}/{measure}": group[measure]
            for group in summarize(rollouts)
            for measure in ("accuracy", "terminated", "reward")
        }
        sizes: Counter[str] = Counter()
        for problem in self.solved:
            sizes[self.loss_source[problem]] += problem.learnt_bytes
        for problem, bits in zip(self.solved, self.loss.bits(self.solved), strict=True):
            source = self.loss_source[problem]
            name = BITS_PER_BYTE + source
            metrics[name] = metrics.get(name, 0) + bits / sizes[source]
        return metrics
