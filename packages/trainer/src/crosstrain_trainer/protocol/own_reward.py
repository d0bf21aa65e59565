from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class OwnReward:
    """A user's `module:function`, which scores the rows whose `data_source` is `task`."""

    task: str
    function: str
