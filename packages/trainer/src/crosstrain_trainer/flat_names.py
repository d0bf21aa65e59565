"""Keeps imports such as `crosstrain_trainer.model` working: release 0.1 had every module at the top."""

import importlib
import sys
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType


class FlatNames(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, module = name.rpartition(".")
        for folder in ("gpt", "protocol", "checks") if package == __package__ else ():
            if Path(__file__).with_name(folder).joinpath(f"{module}.py").exists():
                return ModuleSpec(name, self, origin=f"{package}.{folder}.{module}")
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ and module.__spec__.origin
        sys.modules[module.__name__] = importlib.import_module(module.__spec__.origin)
