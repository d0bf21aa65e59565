"""Finds and reports a missing compiler, so that a check can do so without loading PyTorch."""

import os
import shutil
import sysconfig
from pathlib import Path

from .errors import StageError


def triton_fault() -> str | None:
    """Triton builds each kernel's launcher from C, and the images of many GPU nodes lack the tools."""
    # The names, and their order, are Triton's.
    if not any(map(shutil.which, [os.environ["CC"]] if "CC" in os.environ else ["gcc", "clang"])):
        return "Triton needs a C compiler; install gcc or clang, or set CC"
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        return "Triton needs Python's headers; install them, as with the package python3-dev"
    return None


def require_triton() -> None:
    """TRL's loss is a Triton kernel on any GPU, and no setting turns that off."""
    if fault := triton_fault():
        raise StageError("system", f"TRL cannot train on this machine's GPU. {fault}.")


def no_compiler(fault: str) -> StageError:
    return StageError("system", f'Compiling does not work here: {fault}. Or set "compile" to false.')
