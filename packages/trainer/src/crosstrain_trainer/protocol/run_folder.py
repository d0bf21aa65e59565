"""Keeps one spec's work from being mistaken for another's, or from being done twice at once."""

import errno
import hashlib
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from .errors import InputError, StageError
from .files import check_version, read_json_object, versioned, write_atomic
from .schema import to_json

CLAIM_FILE = "stage.json"
RESULT_FILE = "result.json"
CHECKPOINT_FILE = "checkpoint.safetensors"
MODEL_FILE = "model.safetensors"


class Spec(Protocol):
    @property
    def out(self) -> Path: ...


@contextmanager
def claim_folder(spec: Spec) -> Iterator[None]:
    if spec.out.exists() and not spec.out.is_dir():
        raise InputError("bad_spec", f"out must be a folder, and {spec.out} is a file.")
    spec.out.mkdir(parents=True, exist_ok=True)
    with (spec.out / ".trainer.lock").open("w") as lock:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError as error:
                raise StageError("system", f"Another process is running the stage in {spec.out}.") from error
            except OSError as error:
                # Lustre without its flock option has no locks. A study's own lock on the folder needs none.
                if error.errno not in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP):
                    raise
        _record_claim(spec)
        yield


def _record_claim(spec: Spec) -> None:
    path, wanted = spec.out / CLAIM_FILE, identity(spec)
    if not any((spec.out / name).exists() for name in (RESULT_FILE, CHECKPOINT_FILE, MODEL_FILE)):
        write_atomic(path, versioned({"spec": wanted}, indent=2).encode())
        return
    record = read_json_object(path) if path.exists() else {"formatVersion": 1}
    check_version(record, path)
    claimed = record.get("spec")
    if not isinstance(claimed, dict):
        raise InputError(
            "bad_spec", f"{spec.out} holds files that this stage would replace. Choose another out."
        )
    # Keys that a later release adds are not in an older claim, and their defaults keep its meaning.
    if changed := [key for key, value in claimed.items() if wanted.get(key) != value]:
        raise InputError(
            "bad_spec",
            f"{spec.out} holds the work of another spec, which differs in {', '.join(changed)}. "
            "Choose another out, or remove that folder.",
        )


# These change how a stage runs, not what it is, so a resumed stage may change them. The study runner reads
# the same file.
_INCIDENTAL = json.loads(Path(__file__).with_name("incidental_keys.json").read_text())


def identity(spec: Spec) -> dict[str, Any]:
    """What two specs must share to be the same work. Files count by content, so folders can move."""
    return {key: value for key, value in to_json(spec, _fingerprint).items() if key not in _INCIDENTAL}


def _fingerprint(path: Path) -> str | None:
    """A corpus can be gigabytes, so only a file's size and its two ends are hashed."""
    end = 1 << 16
    try:
        with path.open("rb") as file:
            start = file.read(end)
            size = file.seek(0, os.SEEK_END)
            file.seek(max(0, size - end))
            return f"{size}:{hashlib.sha256(start + file.read()).hexdigest()[:16]}"
    except OSError:
        return None
