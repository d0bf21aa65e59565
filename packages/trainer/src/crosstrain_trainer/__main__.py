from pathlib import Path

from .gpt.preflight import check
from .gpt.spec import read_spec
from .protocol.command import main


def _run(path: Path) -> None:
    spec = read_spec(path)
    # PyTorch takes seconds to load, and neither a check nor a bad spec should wait for it.
    from .gpt.stage import run_stage

    run_stage(spec)


if __name__ == "__main__":
    main("crosstrain_trainer", check, _run)
