"""Keeps other people's code within limits on time and memory.

No signal handler or thread can stop code that is stuck inside C, so the work is done by a forked worker,
and its parent only watches. The worker reads requests and writes replies itself, and notes in shared memory
what it is at. Past a limit the watchdog kills it, replies in its place, and forks another.
"""

import itertools
import json
import math
import mmap
import os
import select
import signal
import struct
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

SECONDS_VARIABLE = "CROSSTRAIN_SCORER_SECONDS"
MEGABYTES_VARIABLE = "CROSSTRAIN_SCORER_MEGABYTES"
_TICK_MS = 50
# The limit is on CPU time, so that a busy machine changes no score. The clock catches code that only waits.
_CLOCK_FACTOR = 6


class Limit(NamedTuple):
    seconds: float
    megabytes: float = math.inf
    is_scoring: bool = False


IDLE = Limit(0)
LOADING = Limit(120)
GENERATING = Limit(30)
_STATE = struct.Struct("qdd?200p")
_shared = mmap.mmap(-1, _STATE.size)
_serials = itertools.count(1)


def _setting(name: str, default: float) -> float:
    with suppress(ValueError):
        if (value := float(os.environ.get(name) or default)) > 0:
            return value
    raise ValueError(f"{name} must be a number above 0, not {os.environ[name]!r}.")


def scoring_limit() -> Limit:
    return Limit(_setting(SECONDS_VARIABLE, 5), _setting(MEGABYTES_VARIABLE, 1000), is_scoring=True)


def begin(limit: Limit, culprit: str = "") -> None:
    """What the worker does from now on is under this limit."""
    _shared[:] = _STATE.pack(next(_serials), *limit, culprit.encode(errors="replace"))


def _state() -> tuple[int, Limit, str]:
    serial, seconds, megabytes, is_scoring, culprit = _STATE.unpack(_shared[:])
    return serial, Limit(seconds, megabytes, is_scoring), culprit.decode(errors="replace")


def _usage(pid: int) -> tuple[float, float]:
    """The CPU-seconds and resident megabytes of a process and its descendants."""
    seconds = megabytes = 0.0
    if sys.platform != "linux":
        table = subprocess.run(["ps", "-o", "time=,rss=", "-g", str(pid)], capture_output=True, text=True)
        for clock, kilobytes in map(str.split, table.stdout.splitlines()):
            seconds += sum(float(part) * 60**power for power, part in enumerate(clock.split(":")[::-1]))
            megabytes += int(kilobytes) / 1000
        return seconds, megabytes
    with suppress(OSError):  # Any of them may end as we read.
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
        seconds = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
        megabytes = int(fields[21]) * mmap.PAGESIZE / 1e6
        for file in Path(f"/proc/{pid}/task").glob("*/children"):
            for child_seconds, child_megabytes in map(_usage, map(int, file.read_text().split())):
                seconds, megabytes = seconds + child_seconds, megabytes + child_megabytes
    return seconds, megabytes


def _passed(limit: Limit, clock: float, seconds: float, megabytes: float) -> tuple[str, str] | None:
    """A verdict's reason, and its cause in words."""
    if megabytes > limit.megabytes:
        return "scorer_out_of_memory", f"took more than {limit.megabytes:g} MB"
    if seconds > limit.seconds:
        return "scorer_out_of_time", f"took more than {limit.seconds:g} CPU-seconds"
    if clock > limit.seconds * _CLOCK_FACTOR:
        return "scorer_out_of_time", f"took more than {limit.seconds * _CLOCK_FACTOR:g} seconds"
    return None


def _has_ended(worker: int) -> bool:
    with suppress(ChildProcessError):
        return os.waitpid(worker, os.WNOHANG)[0] != 0
    return True


def _watch(worker: int, is_abandoned: Callable[[], bool]) -> tuple[str, str] | None:
    """Returns why the worker must go, or None once the caller has."""
    watched, start = 0, (0.0, 0.0, 0.0)
    while not is_abandoned():
        if _has_ended(worker):
            return "scorer_crashed", "ended its process"
        serial, limit, _ = _state()
        if limit == IDLE:
            continue
        now = (time.monotonic(), *_usage(worker))
        if serial != watched:
            watched, start = serial, now
        elif fault := _passed(limit, *(after - before for after, before in zip(now, start, strict=True))):
            # It may be finishing just now, and a request must get exactly one reply.
            os.kill(worker, signal.SIGSTOP)
            os.waitpid(worker, os.WUNTRACED)
            if _state()[0] == watched:
                return fault
            os.kill(worker, signal.SIGCONT)
    # An idle worker sees its input end, and closes the files that a scorer has open.
    for _tick in range(20):
        if _state()[1] != IDLE or _has_ended(worker):
            break
        time.sleep(0.01)
    return None


def _reply_for(reason: str, cause: str) -> dict[str, str] | None:
    _, limit, culprit = _state()
    if limit == IDLE:
        return None
    if limit.is_scoring:
        print(f"The scorer of {culprit} {cause} on a reply, and was stopped.", file=sys.stderr, flush=True)
        return {"stopped": reason}
    if reason == "scorer_crashed":
        return {"error": f"Python ended while it worked for {culprit}.", "kind": "failure"}
    work = "make a problem. Try easier settings" if limit != LOADING else "load"
    return {"error": f"{culprit} {cause} to {work}.", "kind": "failure"}


def fork_watched_worker(requests: int, replies: int) -> None:
    """Returns in the worker alone. The watchdog ends with its caller, and takes the worker's group along."""
    caller = os.getppid()
    signals: list[int] = []
    hang_up = select.poll()
    hang_up.register(requests, select.POLLHUP)
    # Out of the caller's group, so that a signal to that group leaves us to end the worker.
    with suppress(PermissionError):
        os.setsid()
    while True:
        begin(IDLE)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        if (worker := os.fork()) == 0:
            os.setpgid(0, 0)
            return
        signal.signal(signal.SIGTERM, lambda number, _: signals.append(number))
        try:
            fault = _watch(worker, lambda: bool(hang_up.poll(_TICK_MS) or signals) or os.getppid() != caller)
        finally:
            with suppress(OSError):
                os.killpg(worker, signal.SIGKILL)
                os.waitpid(worker, 0)
        if fault is None:
            os._exit(0)
        if reply := _reply_for(*fault):
            os.write(replies, f"{json.dumps(reply)}\n".encode())
