from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..protocol.errors import InputError

Integers = NDArray[np.integer[Any]]


@contextmanager
def mapped_table(path: Path, kind: str, columns: tuple[str, ...]) -> Iterator[pa.Table]:
    """Maps an Arrow file of either IPC format. An Arrow error inside the block is blamed on the file."""
    if not path.is_file():
        raise InputError("bad_file", f"There is no file {path}.")
    try:
        source = pa.memory_map(str(path))
        is_stream = source.read(6) != b"ARROW1"
        source.seek(0)
        table = (pa.ipc.open_stream(source) if is_stream else pa.ipc.open_file(source)).read_all()
        for column in columns:
            if column not in table.column_names:
                raise InputError(
                    "bad_file", f"{path} has no column `{column}`, so it does not hold {kind} rows."
                )
        yield table
    except MemoryError:
        raise
    except (pa.ArrowException, OSError) as error:
        reason = str(error).splitlines()[0]
        raise InputError("bad_file", f"{path} is not a whole Arrow file of {kind} rows: {reason}") from error


def require_values(column: pa.Array, name: str, path: Path) -> pa.Array:
    if column.null_count:
        raise InputError("bad_file", f"{path} has a row with no `{name}`.")
    return column


def spans(starts: Integers, lengths: Integers) -> Integers:
    """Every index of the ranges from `starts[i]` to `starts[i] + lengths[i]`, in order."""
    before = np.cumsum(lengths) - lengths
    indices: Integers = np.repeat(starts - before, lengths) + np.arange(lengths.sum())
    return indices
