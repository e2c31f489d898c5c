"""Lets a sandboxed bot keep a file such as `/tmp/debug.log`, which goes into its own `TMPDIR`."""

from __future__ import annotations

import builtins
import io
import os
from typing import Any


class Open:
    """Stands in for `open`. Unlike a function, and like `open`, it does not become a method when a class holds it."""

    def __init__(self) -> None:
        self.plain, self.folder = builtins.open, os.environ["TMPDIR"]

    def __call__(self, file: Any, mode: str = "r", *args: Any, **keywords: Any) -> Any:
        if isinstance(file, (str, os.PathLike)):
            folder, name = os.path.split(os.fsdecode(file))
            own = os.path.join(self.folder, f".tmp-{name}")
            # `tempfile` opens a folder, with an opener that makes a file in it.
            is_in_tmp = folder in ("/tmp", "/var/tmp") and not os.path.isdir(file)
            if is_in_tmp and (set(mode) & set("wax") or os.path.exists(own)):
                # Before Python 3.10, that of `pathlib` would go back to the first name.
                keywords.pop("opener", None)
                file = own
        return self.plain(file, mode, *args, **keywords)


def install() -> None:
    vars(builtins)["open"] = vars(io)["open"] = Open()
