"""Turns sampled tokens into scored rollouts, while sampling goes on.

The trainer knows no task. To cut a rollout short, it needs a verifier that follows along: a text that is true
so far has the reason `unfinished`, and nothing far past `at` can change the outcome. A task that does not
call the empty text unfinished, as a plug-in may not, has its rollouts scored once, whole.
"""

import bisect
import itertools
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from crosstrain_rewards import EngineError, RewardError, Verdict, compute_mixed_score, score_batch

from ..protocol.errors import InputError, StageError
from .arrow_files import Integers
from .problems import Problem
from .spec import RolloutSettings
from .vocabulary import Vocabulary

UNFINISHED = "unfinished"
FULL_MARKS = "correct"
TEXTS_PER_JOB = 4

Scorer = Callable[[Sequence[Problem], Sequence[str]], list[Verdict]]


def reward_scorer(settings: RolloutSettings) -> Scorer:
    options: dict[str, Any] = {
        name: getattr(settings, name) for name in ("termination_bonus", "lenient", "strict")
    }
    own = {reward.task: reward.function for reward in settings.rewards}
    folder = str(settings.reward_folder) if settings.reward_folder else None

    def score_alone(task: str, truth: str, text: str) -> Verdict:
        row = compute_mixed_score(task, text, truth, rewards=own, folder=folder, **options)
        return {"score": row["score"], "acc": row["acc"], "reason": row["reason"], "at": row["at"]}

    def score(problems: Sequence[Problem], texts: Sequence[str]) -> list[Verdict]:
        tasks, truths = [problem.task for problem in problems], [problem.ground_truth for problem in problems]
        try:
            if own.keys().isdisjoint(tasks):
                return score_batch(tasks, truths, texts, **options)
            return list(map(score_alone, tasks, truths, texts))
        except RewardError as error:
            raise InputError("bad_reward", str(error)) from error
        except ValueError as error:
            raise InputError(
                "bad_file", f"A problem cannot be scored: {str(error).partition(': ')[2]}"
            ) from error
        except EngineError as error:
            raise StageError("system", f"Scoring failed: {error}") from error

    return score


def never_settled(problems: Sequence[Problem], texts: Sequence[str]) -> list[Verdict]:
    """The scorer for texts that nobody is to judge."""
    return [{"score": 0.0, "acc": 0.0, "reason": UNFINISHED, "at": len(text)} for text in texts]


@dataclass(frozen=True, eq=False)
class Rollout:
    problem: Problem
    tokens: tuple[int, ...]
    text: str
    verdict: Verdict
    # How many of the tokens the verdict depends on. Only these are reinforced.
    decisive: int
    # Whether the limit on tokens ended it, not a stop token or its verdict.
    cut_off: bool = False


class Judge:
    """Scores one batch. Rows may be shown unfinished, so that the decoder can drop the settled ones.

    A settled rollout is cut at a place that depends only on its text, so results never depend on when a row
    was shown.
    """

    def __init__(
        self,
        problems: Sequence[Problem],
        vocabulary: Vocabulary,
        settings: RolloutSettings,
        scorer: Scorer,
        pool: ThreadPoolExecutor | None,
        follows_along: dict[str, bool] | None = None,
    ) -> None:
        """`follows_along` keeps, from batch to batch, what was found of each task."""
        known = {} if follows_along is None else follows_along
        # Only a trace's tokens can be matched with a verdict's place in the text.
        may_cut = settings.cut_at_verdict and not vocabulary.reads_any_text
        for problem in problems:
            if problem.task not in known:
                known[problem.task] = may_cut and scorer([problem], [""])[0]["reason"] == UNFINISHED
        self.cuts = np.array([known[problem.task] for problem in problems], bool)
        self.stops = vocabulary.stop_ids(settings.stop_tokens)
        self.problems = problems
        self.vocabulary = vocabulary
        self.settings = settings
        self.scorer = scorer
        self.pool = pool
        self.settled = np.zeros(len(problems), bool)
        self.results: dict[int, Rollout] = {}
        self.jobs: list[Future[None]] = []

    def show(self, rows: Integers, sequences: Integers, positions: Integers, *, ended: bool) -> None:
        """`sequences[row]` holds the prompt, then the new tokens up to and including `positions[row]`."""
        if not ended:
            rows = rows[self.cuts[rows]]
        # A trained model writes most of a prompt's samples alike.
        alike: dict[tuple[Problem, tuple[int, ...]], list[int]] = defaultdict(list)
        for row in rows[~self.settled[rows]].tolist():
            problem = self.problems[row]
            alike[problem, tuple(sequences[row, len(problem.prompt) : positions[row] + 1].tolist())].append(
                row
            )
        work = [(problem, tokens, same) for (problem, tokens), same in alike.items()]
        if work and self.pool is None:
            self._score(work, ended)
        elif self.pool:
            for start in range(0, len(work), TEXTS_PER_JOB):
                self.jobs.append(self.pool.submit(self._score, work[start : start + TEXTS_PER_JOB], ended))

    def rollouts(self) -> list[Rollout]:
        for job in self.jobs:
            job.result()
        return [self.results[row] for row in range(len(self.problems))]

    def _score(self, work: list[tuple[Problem, tuple[int, ...], list[int]]], ended: bool) -> None:
        texts = [self.vocabulary.words(tokens) for _, tokens, _ in work]
        verdicts = self.scorer([problem for problem, _, _ in work], [" ".join(words) for words in texts])
        for (problem, tokens, rows), words, verdict in zip(work, texts, verdicts, strict=True):
            kept = decisive = len(tokens)
            decided = self.cuts[rows[0]] and verdict["reason"] not in (UNFINISHED, FULL_MARKS)
            if decided:
                reached = _tokens_reaching(words, verdict["at"], solved=verdict["acc"] > 0)
                kept = reached + self.settings.closing_tokens
                # A solved trace's next tokens decide the termination bonus.
                decisive = min(len(tokens), kept if verdict["acc"] else reached)
            elif not ended:
                continue
            if ended or kept <= len(tokens):
                cut_off = tokens[-1] not in self.stops and not (decided and kept <= len(tokens))
                rollout = Rollout(problem, tokens[:kept], " ".join(words[:kept]), verdict, decisive, cut_off)
                self.results.update(dict.fromkeys(rows, rollout))
                self.settled[rows] = True


def utf16_length(text: str) -> int:
    """The unit of a verdict's `at`."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def _tokens_reaching(words: list[str], at: int, *, solved: bool) -> int:
    """`at` is the end of a solution, or the start of a fault."""
    starts = list(itertools.accumulate((utf16_length(word) + 1 for word in words), initial=0))
    return bisect.bisect_left(starts, at) if solved else bisect.bisect_right(starts, at)
