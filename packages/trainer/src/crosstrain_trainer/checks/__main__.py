"""Checks the GPU's code path against the CPU's, then measures its speed. Exits 1 if a check fails."""

import argparse
import dataclasses
import sys
import time
import traceback
from pathlib import Path
from typing import Any

import torch

from ..protocol.errors import StageError
from ..protocol.files import versioned, write_atomic
from ..protocol.hardware import Hardware
from ..protocol.runtime import Runtime, start_runtime
from .device_checks import CHECKS, Mismatch
from .speed import run_benchmark
from .timed_stages import CORPUS, PROBLEMS, time_stages, training_files

REPORT_FILE = "checks.json"
# Leaves a margin inside 8 minutes.
TIME_LIMIT_SECONDS = 420
BENCHMARK_SECONDS = 90


class Report:
    """Saved after each finding, so that a run that is cut short still leaves what it found."""

    def __init__(self, folder: Path, device: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / REPORT_FILE
        self.record: dict[str, Any] = {
            "device": device,
            "torch": torch.__version__,
            "checks": [],
            "figures": [],
        }
        print(f"{device}, PyTorch {torch.__version__}", flush=True)

    def add(self, kind: str, entry: dict[str, Any], line: str) -> None:
        self.record[kind].append(entry)
        write_atomic(self.path, versioned(self.record, indent=2).encode())
        print(line, flush=True)

    def add_figures(self, figures: list[dict[str, Any]]) -> None:
        for figure in figures:
            value = f"{figure['value']:,.{0 if figure['value'] >= 1000 else 2}f}"
            target = f"  (target: {figure['target']})" if "target" in figure else ""
            self.add("figures", figure, f"{figure['name']:<36}{value:>12} {figure['unit']}{target}")


def _run_checks(runtime: Runtime, report: Report) -> bool:
    for check in CHECKS:
        try:
            passed, finding = True, check(runtime)
        except Exception as error:  # One broken kernel should not hide how the others fare.
            if not isinstance(error, Mismatch):
                traceback.print_exc()
            passed, finding = False, str(error).strip().partition("\n")[0]
        name = check.__name__.replace("_", " ")
        line = f"{'ok    ' if passed else 'FAILED'} {name}: {finding}"
        report.add("checks", {"name": name, "passed": passed, "finding": finding}, line)
    return all(entry["passed"] for entry in report.record["checks"])


def _run(arguments: argparse.Namespace) -> bool:
    deadline = time.monotonic() + TIME_LIMIT_SECONDS
    for config in (CORPUS, PROBLEMS) if arguments.data else ():
        training_files(arguments.data, config)
    with start_runtime(Hardware(device=arguments.device)) as runtime:
        report = Report(arguments.out, torch.cuda.get_device_name() if runtime.on_gpu else "cpu")
        runtime = dataclasses.replace(
            runtime, compile=arguments.compile or (runtime.on_gpu and not arguments.quick)
        )
        passed = _run_checks(
            dataclasses.replace(runtime, precision=torch.bfloat16, imitates_gpu=True), report
        )
        if arguments.data:
            report.add_figures(time_stages(arguments.data, runtime.device.type, deadline))
        if deadline - time.monotonic() < BENCHMARK_SECONDS:
            print("No time is left for the benchmark. Run python -m crosstrain_trainer.checks.speed.")
        elif not arguments.quick:
            torch.compiler.reset()
            torch.set_num_threads(1)
            report.add_figures(run_benchmark(runtime, rounds=3))
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m crosstrain_trainer.checks", description=__doc__)
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="cuda")
    parser.add_argument("--out", type=Path, default=Path(), help=f"the folder for {REPORT_FILE}")
    parser.add_argument(
        "--data", type=Path, help=f"a dataset with {CORPUS} and {PROBLEMS}, to time the paper's stages"
    )
    parser.add_argument("--quick", action="store_true", help="skip compiling and the benchmark")
    parser.add_argument("--compile", action="store_true", help="compile on a CPU too")
    try:
        return 0 if _run(parser.parse_args()) else 1
    except (StageError, OSError) as error:
        print(error, file=sys.stderr)
        return error.exit_status if isinstance(error, StageError) else 1


if __name__ == "__main__":
    sys.exit(main())
