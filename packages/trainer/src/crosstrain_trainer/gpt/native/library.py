"""Compiles the kernels for this processor and one width of model, and keeps the result."""

import ctypes
import hashlib
import os
import platform
import shlex
import subprocess
import tempfile
from ctypes import c_bool, c_float, c_int64, c_void_p
from functools import cache
from pathlib import Path

from ...protocol.files import cache_folder

SOURCES = Path(__file__).parent
FLAGS = [
    "-std=c++17",
    "-O2",
    "-fopenmp-simd",
    "-fno-math-errno",
    "-ffp-contract=fast",
    "-fvisibility=hidden",
    "-fPIC",
]
ON_X86 = platform.machine().lower() in ("x86_64", "amd64")
PROCESSOR_FLAGS = ["-march=native", "-mprefer-vector-width=512"] if ON_X86 else []

# Each function of exports.cpp: its result, then its arguments.
_SIGNATURES: dict[str, tuple[type | None, list[type]]] = {
    "page_positions": (c_int64, []),
    "new_network": (c_void_p, []),
    "free_network": (None, [c_void_p]),
    "set_weights": (c_bool, [c_void_p] * 4),
    "learn": (c_bool, [c_void_p, c_void_p, c_int64, c_int64, c_float, c_float, c_void_p, c_void_p]),
    "orthogonalize": (c_bool, [c_void_p, c_int64, c_int64, c_void_p, c_int64]),
    "decode": (c_bool, [c_void_p, c_void_p, c_int64, c_int64, c_bool, c_int64]),
}


class CompilerError(Exception):
    pass


def _compile(*arguments: str) -> str:
    compiler = shlex.split(os.environ.get("CXX") or "c++")
    try:
        done = subprocess.run(
            [*compiler, *FLAGS, *PROCESSOR_FLAGS, *arguments], capture_output=True, text=True, check=False
        )
    except OSError as error:
        raise CompilerError(
            f"there is no C++ compiler `{compiler[0]}`; install g++ or clang, or set CXX"
        ) from error
    if done.returncode:
        lines = done.stderr.splitlines() or [f"status {done.returncode}"]
        raise CompilerError(
            f"{compiler[0]} failed: {next((line for line in lines if 'error' in line), lines[0])}"
        )
    return done.stdout


@cache
def _target() -> str:
    """The compiler's macros name its version and every instruction set, so unlike nodes can share a cache."""
    return "\n".join(sorted(_compile("-dM", "-E", "-x", "c++", os.devnull).splitlines()))


def compiler_fault() -> str | None:
    try:
        _target()
    except CompilerError as error:
        return str(error)
    return None


def identity() -> str:
    """All that decides the code, but for the model's sizes."""
    sources = [path.read_text() for path in sorted(SOURCES.iterdir()) if path.suffix in (".h", ".cpp")]
    return repr((_target(), FLAGS, PROCESSOR_FLAGS, sources))


def has_bfloat16(head_width: int) -> bool:
    return "__AVX512BF16__" in _target() and head_width % 16 == 0


@cache
def load(width: int, head_width: int, bfloat16: bool) -> ctypes.CDLL:
    sizes = [f"-DWIDTH={width}", f"-DHEAD_WIDTH={head_width}", f"-DBFLOAT16={int(bfloat16)}"]
    key = hashlib.sha256(repr((identity(), sizes)).encode()).hexdigest()[:16]
    try:
        path = cache_folder("kernels") / f"{key}.so"
        if not path.exists():
            with tempfile.TemporaryDirectory(dir=path.parent) as folder:
                built = Path(folder, path.name)
                _compile(*sizes, "-shared", str(SOURCES / "exports.cpp"), "-o", str(built))
                built.replace(path)
        library = ctypes.CDLL(str(path))
    except OSError as error:
        raise CompilerError(f"the kernels cannot be kept or loaded: {error}; set CROSSTRAIN_CACHE") from error
    for name, (result, arguments) in _SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library
