"""Shows how far a run is."""

import html
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

Progress = Callable[[str, float], object]

_BAR_WIDTH = 30
_DELAY_SECONDS, _UPDATE_SECONDS = 0.5, 0.1


class _Bar:
    """A bar on standard error. It appears only in a run that lasts, and goes at its end."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _DELAY_SECONDS
        self._start_time, self._start_share, self._last_share = 0.0, 0.0, 2.0
        self.is_visible = False

    def update(self, activity: str, share: float) -> None:
        now = time.monotonic()
        if share < self._last_share:
            self._start_time, self._start_share = now, share
        self._last_share = share
        if now >= self._due:
            self.show(activity, share, f"{int(100 * share)}%{self._time_left(share, now)}")
            self._due, self.is_visible = now + _UPDATE_SECONDS, True

    def _time_left(self, share: float, now: float) -> str:
        if not self._start_share < share < 1:
            return ""
        seconds = (now - self._start_time) * (1 - share) / (share - self._start_share)
        return f", {seconds:.0f} s left" if seconds < 120 else f", {seconds / 60:.0f} min left"

    def show(self, activity: str, share: float, text: str) -> None:
        bar = ("#" * int(_BAR_WIDTH * share)).ljust(_BAR_WIDTH, ".")
        print(f"\r{activity} [{bar}] {text}\033[K", end="", file=sys.stderr, flush=True)

    def erase(self) -> None:
        print("\r\033[K", end="", file=sys.stderr, flush=True)


class _NotebookBar(_Bar):
    def __init__(self) -> None:
        super().__init__()
        self._output: Any = None

    def show(self, activity: str, share: float, text: str) -> None:
        self._display(f'{html.escape(activity)} <progress value="{share:.3f}"></progress> {text}')

    def erase(self) -> None:
        self._display("")

    def _display(self, markup: str) -> None:
        if self._output:
            self._output.update({"text/html": markup}, raw=True)
        else:
            display = sys.modules["IPython.display"].display
            self._output = display({"text/html": markup}, raw=True, display_id=True)


@contextmanager
def showing(progress: Progress | bool | None) -> Iterator[Progress]:
    """The caller's function, or a bar. With None, only a terminal or a notebook gets one."""
    if callable(progress):
        yield progress
        return
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    if progress is None:
        progress = in_notebook or bool(sys.stderr and sys.stderr.isatty())
    bar = _NotebookBar() if in_notebook else _Bar()
    try:
        yield bar.update if progress else lambda *_: None
    finally:
        if bar.is_visible:
            bar.erase()
