"""The processes in which other people's scorers run. Any thread borrows one for a request."""

import atexit
import json
import os
import signal
import sys
import threading
from contextlib import suppress

# Enough for rewards that wait on a server. Each has its own copy of what the scorers import.
_MOST_HOSTS = 8
_VARIABLES = (
    "CROSSTRAIN_PLUGINS",
    "CROSSTRAIN_PACKAGES",
    "CROSSTRAIN_SCORER_SECONDS",
    "CROSSTRAIN_SCORER_MEGABYTES",
)
_START = "import sys; sys.path[:] = sys.argv[1:]; import crosstrain_rewards.hosting.__main__"


def _surroundings() -> list[str | None]:
    return [*map(os.environ.get, _VARIABLES), *sys.path]


class _Host:
    """It uses bare descriptors, since a buffered file has a lock that a forked child may find held."""

    def __init__(self) -> None:
        self.surroundings = _surroundings()
        (its_input, self.requests), (self.replies, its_output) = os.pipe(), os.pipe()
        self.pid = os.posix_spawn(
            sys.executable,
            [sys.executable, "-c", _START, *map(str, sys.path)],
            # Python would order a set of strings differently in each process, and rows would not repeat.
            {**os.environ, "PYTHONHASHSEED": "0"},
            file_actions=[(os.POSIX_SPAWN_DUP2, its_input, 0), (os.POSIX_SPAWN_DUP2, its_output, 1)],
        )
        os.close(its_input)
        os.close(its_output)
        _hosts.add(self)

    def ask(self, request: str) -> str:
        unsent = memoryview(f"{request}\n".encode())
        while unsent:
            unsent = unsent[os.write(self.requests, unsent) :]
        reply = bytearray()
        while not reply.endswith(b"\n"):
            if not (chunk := os.read(self.replies, 1 << 16)):
                raise BrokenPipeError
            reply += chunk
        return reply.decode()

    def let_go(self) -> None:
        _hosts.discard(self)
        os.close(self.requests)
        os.close(self.replies)

    def close(self) -> None:
        self.let_go()
        # A child that another thread forked may still hold the pipe open.
        with suppress(OSError):
            os.kill(self.pid, signal.SIGTERM)
            os.waitpid(self.pid, 0)


_hosts: set[_Host] = set()
_idle: list[_Host] = []
_places = threading.Semaphore(_MOST_HOSTS)


def _close_idle() -> None:
    with suppress(IndexError):
        while True:
            _idle.pop().close()


def _leave_to_parent() -> None:
    global _places
    _places = threading.Semaphore(_MOST_HOSTS)
    _idle.clear()
    for host in list(_hosts):
        host.let_go()


atexit.register(_close_idle)
# Windows has no fork, and can still score our own tasks.
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_leave_to_parent)


def _borrow() -> _Host:
    with suppress(IndexError):
        while (host := _idle.pop()).surroundings != _surroundings():
            host.close()
        return host
    return _Host()


def ask_host(request: str) -> str:
    """One line of JSON in, one out, as `hosting.answer` gives it."""
    with _places:
        host = _borrow()
        try:
            reply = host.ask(request)
        except BrokenPipeError:
            host.close()
            return json.dumps({"error": "The process that runs scorers ended.", "kind": "failure"})
        except BaseException:  # Such as Ctrl-C, after which its reply would answer the next request.
            host.close()
            raise
        _idle.append(host)
        return reply
