from pathlib import Path

from .command import main
from .spec import read_spec


def _run(path: Path) -> None:
    spec = read_spec(path)
    # PyTorch takes seconds to load, and neither a check nor a bad spec should wait for it.
    from .stage import run_stage

    run_stage(spec)


if __name__ == "__main__":
    main("crosstrain_trainer", read_spec, _run)
