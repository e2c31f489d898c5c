"""The lab's events as Python shows such things: a tqdm bar, notes on stderr, and warnings."""

import sys
import warnings
from types import TracebackType
from typing import Any

from tqdm import tqdm

from ._errors import LabWarning

LOG_INTERVAL = 60


class Listener:
    """The extension calls its methods, on the thread that waits for the work."""

    def __init__(self, shows_progress: bool = True) -> None:
        self._shows_progress = shows_progress and sys.stderr is not None
        self._bar: tqdm[Any] | None = None

    def __enter__(self) -> "Listener":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.progress_ended()

    def note(self, text: str) -> None:
        if self._shows_progress:
            tqdm.write(f"note: {text}", file=sys.stderr)

    def warning(self, text: str) -> None:
        # Above this method are the package's function and then its caller.
        warnings.warn(text, LabWarning, stacklevel=3)

    def progress(self, done: int, total: int, unit: str, detail: str) -> None:
        if not self._shows_progress:
            return
        if self._bar is None:
            is_watched = sys.stderr.isatty() or "ipykernel" in sys.modules
            interval = 0.25 if is_watched else LOG_INTERVAL
            self._bar = tqdm(unit=f" {unit}", leave=False, delay=interval, mininterval=interval, miniters=0)
        self._bar.total = total or None
        self._bar.set_postfix_str(detail, refresh=False)
        self._bar.update(max(done - self._bar.n, 0))

    def progress_ended(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
