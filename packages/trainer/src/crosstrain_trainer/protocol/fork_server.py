"""Imports a trainer's libraries once, and forks for each stage, which spares a stage seconds of start-up.

    python -m crosstrain_trainer.protocol.fork_server MODULE [LIBRARY...]

Each line on descriptor 4 is {"spec": path, "log": path}. A child runs it as `python -m MODULE spec` would,
with its standard error added to the log, and an `exit` event says how it ended. None sees another's state.
"""

import contextlib
import gc
import importlib
import json
import os
import runpy
import signal
import sys
from pathlib import Path

from .progress import emit

REQUESTS = 4


def _preload(libraries: list[str]) -> None:
    # Asking CUDA itself for a GPU would leave it unusable after a fork.
    os.environ["PYTORCH_NVML_BASED_CUDA_CHECK"] = "1"
    gc.disable()
    for library in libraries:
        # The stage imports it again, and explains a failure.
        with contextlib.suppress(Exception):
            importlib.import_module(library)
    # A collection in a child would otherwise visit, and so copy, every page of the libraries' objects.
    gc.freeze()
    gc.enable()


def _next_stage() -> dict[str, str] | None:
    """Returns in each child, with its request, and in the server once there are no more."""
    with os.fdopen(REQUESTS, "rb") as requests:
        for line in requests:
            if (child := os.fork()) == 0:
                return dict(json.loads(line))
            # The whole group is asked to stop, and the child must have time to say so.
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            # The child may have died in the middle of a line.
            print(flush=True)
            if code < 0:
                emit("exit", status=None, signal=signal.Signals(-code).name)
            else:
                emit("exit", status=code, signal=None)
    return None


def main() -> None:
    module, *libraries = sys.argv[1:]
    _preload(libraries)
    if request := _next_stage():
        with Path(request["log"]).open("ab") as log:
            os.dup2(log.fileno(), sys.stderr.fileno())
        sys.argv = [module, request["spec"]]
        runpy.run_module(module, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
