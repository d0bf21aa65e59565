"""Stops a task that would never answer, as some generators do with some settings."""

import json
import signal
import sys

from crosstrain_rewards.hosting.requests import answer


class _OutOfTime(BaseException):
    """No Exception, so that the task's own handlers let it pass."""


def _give_up(*_: object) -> None:
    raise _OutOfTime


def answer_within(cpu_seconds: float, request: str) -> str:
    """It takes a signal, so it is for the command's own Python, and never for a trainer's."""
    parsed = json.loads(request)
    if sys.platform == "win32" or parsed["action"] != "generate":
        return answer(request)
    signal.signal(signal.SIGVTALRM, _give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, cpu_seconds)
    try:
        return answer(request)
    except _OutOfTime:
        cause = f"made no problem in {cpu_seconds:g} CPU-seconds, and may never. Try easier settings."
        return json.dumps({"error": f"{parsed['task']} {cause}", "kind": "failure"})
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
