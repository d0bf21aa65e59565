"""A bar in a terminal or a notebook, and a line now and then in a log."""

import sys
import time
import warnings

with warnings.catch_warnings():
    # Without ipywidgets it draws the bar as text, which does as well.
    warnings.simplefilter("ignore")
    from tqdm.auto import tqdm

_LOG_EVERY_SECONDS = 30


class Progress:
    def __init__(self) -> None:
        self._is_watched = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._bar: tqdm | None = None
        self._logged_at = time.monotonic()

    def say(self, message: str) -> None:
        if message:
            tqdm.write(message, file=sys.stderr)

    def show(self, label: str, done: float, total: float) -> None:
        if self._is_watched:
            if self._bar is None:
                self._bar = tqdm(total=total, leave=False, bar_format="{percentage:3.0f}%|{bar:20}| {desc}")
            self._bar.total, self._bar.n = total, done
            self._bar.set_description_str(label)
        elif time.monotonic() - self._logged_at >= _LOG_EVERY_SECONDS:
            self._logged_at = time.monotonic()
            self.say(f"{done / (total or 1):.0%} | {label}")

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
