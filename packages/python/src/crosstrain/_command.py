"""Runs the command, shows its progress, and turns its failure into an exception."""

import json
import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from crosstrain._errors import FailureError, InputError
from crosstrain._product import command_line, variables
from crosstrain._progress import Progress

_EVENT = "\x1e"
_ERROR = re.compile(r"(?:crosstrain|error): ")
_COMMA_LISTS = {"seed", "k", "difficulty", "format", "sources"}
_SINGULARS = {"plugins": "plugin", "requirements": "requirement", "formats": "format"}
_SINGULARS |= {"guards": "guard", "targets": "target"}
_LAST_LINES = 20


@dataclass(frozen=True)
class Output:
    printed: str
    messages: list[str]

    def written(self, pattern: str) -> str:
        """The path that the command says it wrote, which it may have chosen itself."""
        found = (re.match(f"Wrote {pattern}", line) for line in reversed(self.messages))
        return next(filter(None, found))[1]


def _flags(options: Mapping[str, Any]) -> Iterator[str]:
    for keyword, value in options.items():
        name = _SINGULARS.get(keyword, keyword).replace("_", "-")
        if value is None or value is False:
            continue
        if value is True:
            yield f"--{name}"
        elif isinstance(value, Mapping):
            yield from (f"--{name}={key}={number}" for key, number in value.items())
        elif not isinstance(value, list | tuple | range):
            yield f"--{name}={value}"
        elif name in _COMMA_LISTS:
            yield f"--{name}={','.join(map(str, value))}"
        else:
            yield from (f"--{name}={each}" for each in value)


def _follow(child: "subprocess.Popen[str]", progress: Progress, messages: list[str]) -> list[str]:
    """Shows all that the command says but the error that it ends with, whose lines are returned."""
    assert child.stderr
    held: list[str] = []
    for line in child.stderr:
        text, _, event = line.rstrip("\n").partition(_EVENT)
        if event.startswith('{"label"'):
            while held:
                progress.say(held.pop(0))
            progress.show(**json.loads(event))
            if not text:
                continue
        messages.append(text)
        if held or _ERROR.match(text):
            held.append(text)
        else:
            progress.say(text)
    return held


def run(command: str, arguments: Sequence[str | os.PathLike[str]], options: Mapping[str, Any]) -> Output:
    """Each keyword of `options` stands for the flag of that name."""
    line = [*command_line(), *command.split(), "--json", *_flags(options), "--", *arguments]
    messages: list[str] = []
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8") as printed,
        closing(Progress()) as progress,
        subprocess.Popen(
            line,
            stdin=subprocess.DEVNULL,
            stdout=printed,
            stderr=subprocess.PIPE,
            env={**variables(), "CROSSTRAIN_EVENTS": "1"},
            encoding="utf-8",
            errors="replace",
        ) as child,
    ):
        try:
            error = _follow(child, progress, messages)
            status = child.wait()
        except BaseException:
            # The next call must find the folder free.
            child.send_signal(signal.SIGINT)
            progress.say("\n".join(_follow(child, progress, messages)))
            child.wait()
            raise
        if status != 0:
            text = _ERROR.sub("", "\n".join(error), count=1) or "\n".join(messages[-_LAST_LINES:])
            raise (InputError if status == 2 else FailureError)(text or f"It ended with status {status}.")
        progress.say("\n".join(error))
        printed.seek(0)
        return Output(printed.read(), messages)
