"""What `precision: auto` means on a CPU.

Having the instructions says little: bfloat16 doubles the rate of one processor that has them and slows
another. So the work is tried both ways. The choice is kept, so that all the stages on a machine make the same
one.
"""

import contextlib
import hashlib
import time
from collections.abc import Callable

import torch
from torch import Tensor

from .files import cache_folder, write_atomic

ROUNDS = 5
# bfloat16 must take less than this share of float32's time, and its result be this near.
MOST_TIME, MOST_ERROR = 0.9, 0.08

# Sets some work up in a precision. Each call of what it returns does that work, and gives its result.
Trial = Callable[[torch.dtype], Callable[[], Tensor]]


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies in bfloat16 itself. Emulation is far slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def matrix_product(precision: torch.dtype) -> Callable[[], Tensor]:
    """Stands for a large model, which is little else."""
    matrix = torch.randn(512, 512, generator=torch.Generator().manual_seed(0)).to(precision)
    return lambda: matrix @ matrix


def bfloat16_wins(trial: Trial) -> bool:
    works = [trial(torch.float32), trial(torch.bfloat16)]
    exact, rounded = (work().float() for work in works)
    seconds: list[list[float]] = [[], []]
    for _ in range(ROUNDS):
        for work, taken in zip(works, seconds, strict=True):
            start = time.process_time()
            work()
            taken.append(time.process_time() - start)
    is_right = bool((rounded - exact).norm() <= MOST_ERROR * exact.norm())
    return is_right and min(seconds[1]) < MOST_TIME * min(seconds[0])


def fastest_on_cpu(trial: Trial, description: object) -> torch.dtype:
    """`description` tells this work from others whose choice may differ."""
    if not has_bfloat16(torch.device("cpu")):
        return torch.float32
    key = repr((sorted(torch.cpu.get_capabilities().items()), torch.__version__, description))
    name = hashlib.sha256(key.encode()).hexdigest()[:16]
    try:
        halved = (cache_folder("precision") / name).read_text() == "bfloat16"
    except OSError:
        halved = bfloat16_wins(trial)
        with contextlib.suppress(OSError):
            write_atomic(cache_folder("precision") / name, b"bfloat16" if halved else b"float32")
    return torch.bfloat16 if halved else torch.float32
