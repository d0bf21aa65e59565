"""Which device a stage runs on. The driver is asked directly, so that a check need not load PyTorch."""

import ctypes
import os
import re
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .errors import InputError

if TYPE_CHECKING:
    import torch

OTHERWISE = (
    "Install a PyTorch that fits (`uv pip install --torch-backend auto torch`) and name that Python with "
    "--python, or use the device cpu."
)


@dataclass(frozen=True)
class Driver:
    # Those that CUDA_VISIBLE_DEVICES leaves.
    gpus: int = 0
    # The newest CUDA that it runs.
    cuda: str = ""


def find_driver() -> Driver:
    try:
        library = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return Driver()
    gpus, version = ctypes.c_int(), ctypes.c_int()
    if library.cuInit(0) or library.cuDeviceGetCount(ctypes.byref(gpus)):
        return Driver()
    library.cuDriverGetVersion(ctypes.byref(version))
    return Driver(gpus.value, f"{version.value // 1000}.{version.value % 1000 // 10}")


def require_gpu(wanted: str) -> None:
    if wanted == "cuda" and not find_driver().gpus:
        raise InputError(
            "no_gpu",
            "The device is cuda, but this machine shows no NVIDIA GPU. "
            "Use the device cpu, or a machine with a GPU.",
        )


def _require_kernels(capability: tuple[int, int], built_for: list[str]) -> None:
    """PyTorch calls a card that is older than all its kernels available, and fails at the first of them."""
    oldest = min(map(int, re.findall(r"(?:sm|compute)_(\d+)", " ".join(built_for))), default=0)
    if 10 * capability[0] + capability[1] < oldest:
        raise InputError(
            "no_gpu",
            f"This GPU has compute capability {capability[0]}.{capability[1]}, and this PyTorch starts at "
            f"{oldest / 10}. Install one for older cards (`uv pip install --torch-backend cu126 torch`) and "
            "name that Python with --python, or use the device cpu.",
        )


def choose_device(wanted: str) -> "torch.device":
    """`auto` is the CPU only where there is no GPU, and never because PyTorch cannot use the one there is."""
    import torch

    if wanted == "cpu":
        return torch.device("cpu")
    if not torch.cuda.is_available():
        require_gpu(wanted)
        driver = find_driver()
        if not driver.gpus:
            return torch.device("cpu")
        build = f"for CUDA {torch.version.cuda}" if torch.version.cuda else "without CUDA"
        raise InputError(
            "no_gpu",
            f"PyTorch cannot use this machine's GPU: it was built {build}, and the driver runs up to "
            f"CUDA {driver.cuda}. {OTHERWISE}",
        )
    index = int(os.environ.get("LOCAL_RANK", "0"))
    if index >= torch.cuda.device_count():
        raise InputError(
            "no_gpu", f"There are more ranks on this machine than its {torch.cuda.device_count()} GPUs."
        )
    _require_kernels(torch.cuda.get_device_capability(index), torch.cuda.get_arch_list())
    return torch.device("cuda", index)
