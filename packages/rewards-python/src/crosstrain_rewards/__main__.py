"""`python -m crosstrain_rewards` checks an install, and any files named, before a long job."""

import argparse
import json
import platform
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from crosstrain_rewards import (
    EngineError,
    PluginError,
    compute_score,
    for_openrlhf,
    reward_func,
    score,
    trl_reward,
)
from crosstrain_rewards.problem_files import read_problems

_THREADS = 8


class Example(NamedTuple):
    task: str
    ground_truth: str
    right: str
    wrong: str


EXAMPLES = (
    Example(
        "countdown/trace",
        '{"numbers":[2,3,7],"target":13,"budget":19}',
        "2 * 3 [EVAL] 6 7 [STEP] 6 + 7 [EVAL] 13",
        "2 * 3 [EVAL] 6 7 [STEP] 6 * 7 [EVAL] 13",
    ),
    Example(
        "countdown/answer",
        '{"numbers":[2,3,7],"target":13}',
        "<answer>2 * 3 + 7</answer>",
        "<answer>13</answer>",
    ),
    Example("sat/trace", '{"clauses":[[1,2,3]],"budget":12}', "v1 T [EVAL] T", "v1 F [EVAL] T"),
    Example(
        "sat/answer",
        '{"clauses":[[1,2,3]]}',
        "<answer>v1=T v2=F v3=F</answer>",
        "<answer>v1=F v2=F v3=F</answer>",
    ),
    Example("omega/gcd", "12", "\\boxed{12}", "\\boxed{6}"),
    Example("omega/comp", "9007199254740993", "\\boxed{9007199254740993}", "\\boxed{9007199254740992}"),
    Example(
        "asynchow/nl", '{"seconds":[5400,5400]}', "<answer>1.5 hours</answer>", "<answer>1 hour</answer>"
    ),
    Example("asynchow/graph", '{"seconds":[60,60]}', "<answer>1 minute</answer>", "<answer>1 day</answer>"),
)


class CheckError(Exception):
    pass


def _check_example(example: Example) -> None:
    task, truth, right, wrong = example
    for completion, expected in ((right, 1.0), (wrong, 0.0)):
        results = {
            "score": score(task, truth, completion)["score"],
            "compute_score": compute_score(task, completion, truth)["score"],
            "trl_reward": trl_reward([completion], [task], [{"ground_truth": truth}])[0],
            "reward_func": reward_func(
                [f"Solve: {completion}</s>"], ["Solve: "], [{"data_source": task, "ground_truth": truth}]
            )["rewards"],
        }
        for name, result in results.items():
            if result != expected:
                raise CheckError(f"{name} gave {result} for {completion!r} on {task}, not {expected}.")


def _check_install() -> None:
    try:
        with ThreadPoolExecutor(_THREADS) as pool:
            list(pool.map(_check_example, EXAMPLES))
    except ValueError as error:
        raise CheckError(error) from None


def _check_problems(path: Path) -> str:
    rows = solved = 0
    for problem in read_problems(path):
        try:
            verdict = score(problem.data_source, problem.ground_truth, problem.solution)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{problem.place}: {error}") from None
        if problem.solution and verdict["acc"] != 1:
            raise CheckError(f"{problem.place}: the row's own solution is refused ({verdict['reason']}).")
        rows += 1
        solved += bool(problem.solution)
    if rows == 0:
        raise ValueError(f"{path} holds no problems.")
    return f"{path}: {rows:,} rows can be scored, and all {solved:,} solutions are accepted."


def _print_openrlhf_rows(path: Path, split: str) -> None:
    for problem in read_problems(path, split):
        label = {"data_source": problem.data_source, "ground_truth": problem.ground_truth}
        print(json.dumps({"prompt": problem.prompt, "label": label}))


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m crosstrain_rewards",
        description="Check that the rewards work here. Exit 0 is success, 1 a failed check, 2 bad input.",
    )
    parser.add_argument(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="also score this file or config folder of problems",
    )
    parser.add_argument(
        "--openrlhf-path", action="store_true", help="check, then print only the file for --reward.remote_url"
    )
    parser.add_argument(
        "--openrlhf-rows",
        type=Path,
        metavar="PATH",
        help="print these problems as JSON Lines whose `label` names the task",
    )
    parser.add_argument(
        "--split", default="train", help="the split of a folder for --openrlhf-rows (default: train)"
    )
    arguments = parser.parse_args()
    report = sys.stderr if arguments.openrlhf_path else sys.stdout
    try:
        if arguments.openrlhf_rows:
            _print_openrlhf_rows(arguments.openrlhf_rows, arguments.split)
            return 0
        _check_install()
        print(
            f"The rewards work on Python {platform.python_version()}: right and wrong answers to "
            f"{len(EXAMPLES)} tasks, through each trainer's signature, on threads.",
            file=report,
        )
        for path in arguments.paths:
            print(_check_problems(path), file=report)
    except (CheckError, EngineError, PluginError) as error:
        print(f"The check failed. {error}", file=sys.stderr)
        return 1
    except (OSError, ValueError) as error:
        print(error, file=sys.stderr)
        return 2
    if arguments.openrlhf_path:
        print(for_openrlhf.__file__)
    return 0


if __name__ == "__main__":
    sys.exit(main())
