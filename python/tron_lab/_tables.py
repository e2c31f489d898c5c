"""Tables as dicts of columns, which `pandas.DataFrame` takes as they are."""

from pathlib import Path
from typing import Any

from _tron_lab import native

Table = dict[str, list[Any]]


def read_table(path: Path) -> Table:
    """One of the lab's CSV files. A number that does not apply is NaN."""
    return dict(native.read_table(str(path)))
