"""The device, the precision and the other ranks."""

import ctypes
import os
import platform
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar, cast

import torch
import torch.distributed as dist
from numpy.typing import NDArray
from torch import Tensor

from .compilers import no_compiler, triton_fault
from .device import choose_device
from .hardware import Hardware
from .precision import fastest_on_cpu, has_bfloat16, matrix_product

T = TypeVar("T")
Model = TypeVar("Model", bound=torch.nn.Module)
Function = TypeVar("Function", bound=Callable[..., Any])

M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4

# As a group's last owner, DistributedDataParallel would join its threads while it holds the GIL, for which
# one of them may be waiting. So a group stays referenced until the process ends.
_process_groups: list[object] = []


@dataclass(frozen=True)
class Runtime:
    device: torch.device
    precision: torch.dtype = torch.float32
    compile: bool | str = False
    rank: int = 0
    ranks: int = 1
    silent: bool = True
    # Runs the GPU's code on a CPU, which is how it is checked without one.
    imitates_gpu: bool = False
    # For the stage's result, since nobody reads the log of a study's stage that succeeds.
    warnings: list[str] = field(default_factory=list, compare=False)

    @property
    def works_as_gpu(self) -> bool:
        return self.on_gpu or self.imitates_gpu

    @property
    def on_gpu(self) -> bool:
        return self.device.type == "cuda"

    @property
    def leads(self) -> bool:
        """Whether this rank is the one that writes files."""
        return self.rank == 0

    def place(self, model: Model) -> Model:
        cast(Any, model).precision = self.precision
        return model.to(self.device)

    def send(self, array: NDArray[Any]) -> Tensor:
        """Copies to the device without waiting for the work that is queued there."""
        tensor = torch.from_numpy(array)
        return tensor.pin_memory().to(self.device, non_blocking=True) if self.on_gpu else tensor

    def compiled(self, function: Function, *, worthwhile: bool) -> Function:
        """torch.compile is for the GPU. A CPU has gpt/native, which is faster and starts at once."""
        if not self.works_as_gpu or not self.compile or (self.compile == "auto" and not worthwhile):
            return function
        if fault := _compiler_fault(self.device):
            self.without_compiler(fault)
            return function
        return cast(Function, torch.compile(function, fullgraph=True, dynamic=False))

    def without_compiler(self, fault: str) -> None:
        if self.compile != "auto":
            raise no_compiler(fault)
        warning = f"Compiling does not work here, so the stage runs more slowly: {fault}."
        if warning not in self.warnings:
            self.warnings.append(warning)
            print(warning, file=sys.stderr)

    def add_up(self, tensors: Sequence[Tensor]) -> None:
        """Replaces each float32 tensor with its sum over all ranks, in one exchange."""
        if self.ranks > 1:
            flat = torch.cat([tensor.flatten() for tensor in tensors])
            dist.all_reduce(flat)
            for tensor, total in zip(tensors, torch.split(flat, [t.numel() for t in tensors]), strict=True):
                tensor.copy_(total.view_as(tensor))

    def gather(self, value: T) -> list[T]:
        """Every rank's value, in rank order."""
        values = [value] * self.ranks
        if self.ranks > 1:
            dist.all_gather_object(values, value)
        return values

    def share_of(self, count: int) -> range:
        return range(count * self.rank // self.ranks, count * (self.rank + 1) // self.ranks)


@cache
def _compiler_fault(device: torch.device) -> str | None:
    if device.type == "cuda" and (fault := triton_fault()):
        return fault
    try:
        torch.compile(lambda x: x.sin() + 1, fullgraph=True)(torch.ones(8, device=device))
    except Exception as error:  # Each missing tool surfaces as a different class.
        return str(error).strip().partition("\n")[0] or type(error).__name__
    return None


def is_out_of_memory(error: BaseException) -> bool:
    """PyTorch has a class for it only on a GPU, and only when its own allocator is the one that fails."""
    signs = ("can't allocate memory", "not enough memory", "out of memory", "bad_alloc", "ALLOC_FAILED")
    return isinstance(error, MemoryError | torch.OutOfMemoryError) or any(
        sign in str(error) for sign in signs
    )


def _keep_freed_memory() -> None:
    """glibc returns large tensors to the kernel, and every step then faults the same pages in again."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_MMAP_MAX, 0)
        libc.mallopt(M_TRIM_THRESHOLD, -1)


@contextmanager
def start_runtime(hardware: Hardware, *, silent: bool = True) -> Iterator[Runtime]:
    device = choose_device(hardware.device)
    on_gpu = device.type == "cuda"
    if hardware.threads:
        torch.set_num_threads(hardware.threads)
    if on_gpu:
        torch.cuda.set_device(device)
        # cuDNN plans anew for each shape, and RL's shapes change at every step.
        torch.backends.cuda.enable_cudnn_sdp(False)
        # The thread that feeds the GPU must not wait Python's usual 5 ms behind a scoring thread.
        sys.setswitchinterval(0.0002)
    else:
        # A confident model's gradients are full of denormals, on which some CPUs are many times slower.
        torch.set_flush_denormal(True)
        _keep_freed_memory()
    precision = torch.bfloat16 if hardware.precision == "bfloat16" else torch.float32
    if hardware.precision == "auto" and has_bfloat16(device):
        precision = torch.bfloat16 if on_gpu else fastest_on_cpu(matrix_product, "a large model")
    rank, ranks = int(os.environ.get("RANK", "0")), int(os.environ.get("WORLD_SIZE", "1"))
    if ranks > 1:
        dist.init_process_group("nccl" if on_gpu else "gloo", device_id=device if on_gpu else None)
        _process_groups.append(dist.group.WORLD)
    yield Runtime(device, precision, hardware.compile, rank, ranks, silent or rank > 0)
    # Skipped after an error, when it would wait for ranks that are in the middle of a step.
    if ranks > 1:
        dist.destroy_process_group()
