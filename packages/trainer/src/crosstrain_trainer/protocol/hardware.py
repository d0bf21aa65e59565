"""The keys of a spec that say where it runs. Reading them needs no PyTorch."""

from dataclasses import dataclass
from typing import Literal

from .schema import Count, Switch


@dataclass(frozen=True, kw_only=True)
class Hardware:
    device: Literal["auto", "cpu", "cuda"] = "auto"
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    compile: Switch = "auto"
    threads: Count | None = None
