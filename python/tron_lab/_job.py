"""What every job does: it makes a lab, and hands it a spec and options in the forms that the extension takes."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from _tron_lab import native

from ._errors import thread_count
from ._progress import Listener
from ._spec import toml, toml_value, with_map_files

AnyPath = str | os.PathLike[str]
Settings = Mapping[str, object]
Spec = AnyPath | Settings
Time = float | str


@contextmanager
def new_lab(threads: int | None, progress: bool, if_interrupted: str | None = None) -> Iterator[native.Lab]:
    """`if_interrupted` says what Ctrl-C has left."""
    with Listener(progress) as listener:
        try:
            yield native.Lab(thread_count(threads), listener)
        except KeyboardInterrupt:
            if if_interrupted:
                listener.note(f"interrupted: {if_interrupted}")
            raise


@contextmanager
def written_spec(spec: Spec, settings: Settings | None) -> Iterator[tuple[str, str, list[str]] | tuple[str, list[str]]]:
    """A name and TOML text, or a file; then the changes as `--set` takes them."""
    with with_map_files(spec if isinstance(spec, Mapping) else {}) as keys, with_map_files(settings or {}) as settings:
        changes = [f"{key}={toml_value(value)}" for key, value in settings.items()]
        yield ("experiment", toml(keys), changes) if isinstance(spec, Mapping) else (os.fspath(spec), changes)


def time_text(time: Time | None) -> str | None:
    return time if time is None or isinstance(time, str) else f"{time:.6f}s"


def keywords(**options: object) -> dict[str, bool | list[str]]:
    """Each option as a switch or as words. One that is None is left out, and so has the lab's default."""
    given: dict[str, bool | list[str]] = {}
    for name, value in options.items():
        if isinstance(value, bool | np.bool_):
            given[name] = bool(value)
        elif isinstance(value, Iterable) and not isinstance(value, str):
            given[name] = [word(item) for item in value]
        elif value is not None:
            given[name] = [word(value)]
    return given


def word(value: object) -> str:
    if isinstance(value, float | np.floating):
        # So that 1e3 serves as a count.
        return np.format_float_positional(value, trim="-")
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)
