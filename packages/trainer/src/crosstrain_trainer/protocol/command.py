"""The command line that every stage shares: specs in, JSON Lines out, and errors that name their cause."""

import argparse
import contextlib
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from .errors import StageError
from .progress import emit

PARENT_POLL_SECONDS = 0.2


def _exit_with_parent() -> None:
    """Exits on the spot. Files are replaced atomically, so nothing needs tidying."""
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(PARENT_POLL_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _report(error: StageError, **fields: str) -> None:
    with contextlib.suppress(OSError):
        emit("error", code=error.code, message=str(error), key=error.key, detail=error.detail, **fields)
    with contextlib.suppress(OSError):
        print(error, file=sys.stderr, flush=True)


def _fail(error: StageError) -> NoReturn:
    _report(error)
    # An ordinary exit would wait for scoring threads, and for ranks that are in the middle of a step.
    os._exit(error.exit_status)


def _check_each(paths: list[Path], check: Callable[[Path], object]) -> None:
    faults = []
    for path in paths:
        try:
            check(path)
        except StageError as error:
            faults.append((path, error))
    # Not reported sooner, or a crash in a later check would pass for that spec's success.
    for path, fault in faults:
        _report(fault, spec=str(path))
    if faults:
        os._exit(faults[0][1].exit_status)


def _run(path: Path, run: Callable[[Path], None]) -> None:
    _exit_with_parent()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        run(path)
    except ImportError as error:
        raise StageError(
            "system", f"{sys.executable} lacks a package that the trainer needs: {error}."
        ) from error
    if os.environ.get("RANK", "0") == "0":
        emit("done")


def main(module: str, check: Callable[[Path], object], run: Callable[[Path], None]) -> None:
    parser = argparse.ArgumentParser(prog=f"python -m {module}", description="Runs or resumes one stage.")
    parser.add_argument("specs", nargs="+", type=Path, metavar="SPEC.json")
    parser.add_argument("--check", action="store_true", help="only check the keys and values of each spec")
    arguments = parser.parse_args()
    if len(arguments.specs) > 1 and not arguments.check:
        parser.error("give one spec, or use --check")
    try:
        if arguments.check:
            _check_each(arguments.specs, check)
        else:
            _run(arguments.specs[0], run)
    except StageError as error:
        _fail(error)
    except KeyboardInterrupt:
        _fail(StageError("stopped", "Stopped. Run the same spec again to resume from the last checkpoint."))
    except OSError as error:
        _fail(
            StageError(
                "system", f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
            )
        )
