"""The files of a user's that their plug-in or reward depends on.

A stage's id is needed before the code runs, so they are those that its source names and those that it reads
as it loads. Every later read is watched, and one of any other file of theirs is an error, since a change to
that file would go unseen.
"""

import glob
import hashlib
import importlib.util
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

from crosstrain_rewards.hosting.named_files import UNKNOWN, NamedFiles

WATCH_VARIABLE = "CROSSTRAIN_WATCH_FILES"
DECLARE = 'Name it, or its folder, in a list at the top of the module, as in FILES = ["words.txt"].'

_STARTED = time.time()
_START_PATH = [Path(folder).resolve() for folder in sys.path if folder]
_START_FOLDER = Path.cwd()
_SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/usr/lib", "/usr/share", "/usr/bin", "/bin")
_INSTALLED = {"site-packages", "dist-packages", "__pycache__", "crosstrain_rewards", "crosstrain_trainer"}
_SUFFIX = re.compile(r"\.[A-Za-z]\w{0,9}$")

_reads: set[str] | None = None


class UndeclaredFileError(Exception):
    """Its message goes on from the name of the task or reward."""


def _absolute(path: Path) -> Path:
    """A link keeps its own name, by which the code will look for its copy."""
    return Path(os.path.normpath(path.absolute()))


def _matches(pattern: str, folder: Path) -> list[Path]:
    # pathlib takes no absolute pattern, and its stars match hidden files.
    names = glob.glob(os.path.expanduser(pattern), root_dir=folder, recursive=True)  # noqa: PTH207, PTH111
    return [folder / name for name in sorted(names)]


@cache
def is_library(path: Path) -> bool:
    packages = filter(None, os.environ.get("CROSSTRAIN_PACKAGES", "").split(os.pathsep))
    folders = (*_SYSTEM, str(Path(os.__file__).parent), *packages)
    return not _INSTALLED.isdisjoint(path.parts) or any(map(path.is_relative_to, folders))


def _note_open(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or _reads is None or isinstance(arguments[0], int):
        return
    if arguments[2] & os.O_ACCMODE == os.O_RDONLY:
        _reads.add(os.fsdecode(arguments[0]))


@cache
def _start_watching() -> None:
    sys.addaudithook(_note_open)


class UserFiles:
    def __init__(self, module: Path, home: Path) -> None:
        """`home` is the folder from which the module is imported."""
        self.module, self.home = module, home
        self.import_path = [folder for folder in _START_PATH if not is_library(folder)]
        self.folders = [home, *self.import_path]
        self.found: set[Path] = set()
        self.written: set[str] = set()
        self.working_folder = _START_FOLDER
        self._add(module)

    def _add(self, file: Path) -> None:
        file = _absolute(file)
        if file in self.found or not file.is_file() or (is_library(file) and file != self.module):
            return
        self.found.add(file)
        if file.suffix != ".py":
            return
        named = NamedFiles(file)
        self.written.update(pattern for pattern in named.written if _SUFFIX.search(pattern))
        self.folders += [_START_FOLDER / each for each in named.import_folders if UNKNOWN not in each]
        for dots, name in named.modules:
            if dots or name.partition(".")[0] not in {UNKNOWN, *sys.stdlib_module_names}:
                self._add_module(name, list(file.parents[dots - 1 : dots]) if dots else self.folders)
        for pattern in dict.fromkeys(named.paths):
            self._add_named(pattern, file.parent)
        for pattern in filter(lambda each: each.strip(UNKNOWN), named.declared):
            for each in (pattern, f"{pattern}/**"):
                self._add_matches(each, file.parent)

    def _add_matches(self, pattern: str, folder: Path) -> bool:
        matches = _matches(pattern, folder)
        for match in matches:
            self._add(match)
        return bool(matches)

    def _add_module(self, name: str, folders: list[Path]) -> None:
        parts = name.split(".")
        for folder in list(folders):
            for depth in range(1, len(parts) + 1):
                for ending in (".py", "/__init__.py"):
                    self._add_matches("/".join(parts[:depth]) + ending, folder)

    def _add_named(self, pattern: str, beside: Path) -> None:
        """Text that only happens to be a folder's name, such as the key "data", must not count."""
        pattern = re.sub(r"^(?:\*+/)+", "", pattern).replace("[", "[[]")
        if not pattern.isprintable() or len(pattern) > 1000 or pattern.startswith("/*"):
            return
        folder, name = os.path.split(pattern)
        is_inside_own_folder = not self.home.is_relative_to(_absolute(beside / folder.split("*")[0]))
        if not (_SUFFIX.search(name) or (folder and (is_inside_own_folder or UNKNOWN not in pattern))):
            return
        if beside != self.home:
            self._add_matches(pattern, beside)
        if not self._add_matches(pattern, self.home):
            if UNKNOWN not in pattern:
                self._add_matches(pattern, _START_FOLDER)
        elif not _matches(pattern, _START_FOLDER):
            # A stage or a cluster job starts elsewhere, where a bare file name would find nothing.
            self.working_folder = self.home

    def _is_written(self, file: Path) -> bool:
        """A log or a cache changes with every run."""
        return any(fnmatchcase(str(file), f"*/{os.path.normpath(each).lstrip('/')}") for each in self.written)

    def _is_theirs(self, file: Path) -> bool:
        inside = [file.relative_to(folder) for folder in self.folders if file.is_relative_to(folder)]
        if not any(not any(part.startswith(".") for part in each.parts) for each in inside):
            return False
        return not is_library(file) and file.is_file() and not self._is_written(file)

    @contextmanager
    def _running(self, read: list[Path]) -> Iterator[None]:
        global _reads
        _start_watching()
        os.chdir(self.working_folder)
        names = _reads = set[str]()
        try:
            yield
        finally:
            _reads = None
        for name in names:
            with suppress(ValueError):
                name = importlib.util.source_from_cache(name) if name.endswith(".pyc") else name
            file = _absolute(Path(name))
            if file not in self.found and self._is_theirs(file):
                read.append(file)

    @contextmanager
    def loading(self) -> Iterator[None]:
        read: list[Path] = []
        with self._running(read):
            yield
        for file in sorted(read):
            self._add(file)

    @contextmanager
    def running(self) -> Iterator[None]:
        read: list[Path] = []
        with self._running(read):
            yield
        # A file that is newer than this process is the code's own scratch file.
        unseen = [file for file in read if file.stat().st_mtime < _STARTED]
        if unseen and os.environ.get(WATCH_VARIABLE):
            raise UndeclaredFileError(f"read {unseen[0]}, whose changes could go unseen. {DECLARE}")

    def _place(self, file: Path) -> str:
        if not file.is_relative_to(self.home):
            for folder in filter(file.is_relative_to, self.import_path):
                return str(file.relative_to(folder))
        return os.path.relpath(file, self.home)

    def places(self) -> dict[str, str]:
        """Each file, the module first, with where a copy of it must stand, from the copy of `home`."""
        others = [file for file in self.found - {self.module} if not self._is_written(file)]
        return {str(file): self._place(file) for file in (self.module, *sorted(others))}

    def digest(self) -> str:
        """It follows contents and not places, so that a copy has it too."""
        module, *others = map(Path, places := self.places())
        code = [file for file in others if file.suffix == ".py" and not places[str(file)].startswith("..")]
        code.sort(key=lambda file: Path(places[str(file)]))
        parts = [file.read_bytes().replace(b"\r\n", b"\n") for file in (module, *code)]
        parts += sorted(file.name.encode() + _hash_of(file) for file in {*others} - {*code})
        return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def _hash_of(file: Path) -> bytes:
    digest = hashlib.sha256()
    with file.open("rb") as source:
        while chunk := source.read(1 << 20):
            digest.update(chunk)
    return digest.digest()
