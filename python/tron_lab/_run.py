"""Running an experiment, and opening one that has been run."""

import os
from collections.abc import Mapping

from _tron_lab import native

from ._errors import thread_count
from ._outcome import Outcome
from ._progress import Listener
from ._spec import toml, toml_value, with_map_files


def run(
    spec: str | os.PathLike[str] | Mapping[str, object],
    out: str | os.PathLike[str] | None = None,
    *,
    settings: Mapping[str, object] | None = None,
    threads: int | None = None,
    fresh: bool = False,
    progress: bool = True,
) -> Outcome:
    """Runs the experiment in a spec: a TOML file, or a dict with the same keys.

    With `out`, it writes there all that `lab run` writes, and plays only the games that the folder lacks, or with
    `fresh` all of them again. Without it, no file is kept. `settings` change keys as `--set` does.

    Ctrl-C raises `KeyboardInterrupt` once the games so far are saved in `out`.
    """
    folder, keys = None if out is None else os.fspath(out), spec if isinstance(spec, Mapping) else {}
    with with_map_files(keys) as keys, with_map_files(settings or {}) as settings, Listener(progress) as listener:
        written = ("experiment", toml(keys)) if isinstance(spec, Mapping) else os.fspath(spec)
        changes = [f"{key}={toml_value(value)}" for key, value in settings.items()]
        try:
            return Outcome(native.run(written, changes, folder, fresh, thread_count(threads), listener))
        except KeyboardInterrupt:
            if folder is not None:
                listener.note(f"interrupted: the games so far are saved in {folder}, and a new run plays the rest")
            raise


def report(folder: str | os.PathLike[str]) -> Outcome:
    """The outcome of the run in a folder. It writes the outputs again, as `lab report` does, and plays nothing."""
    with Listener() as listener:
        return Outcome(native.report(os.fspath(folder), listener))
