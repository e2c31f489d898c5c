"""Running an experiment, and opening or joining what has been run."""

import os
from collections.abc import Iterable

from ._job import AnyPath, Settings, Spec, Time, keywords, new_lab, time_text, written_spec
from ._outcome import Outcome


def run(
    spec: Spec,
    out: AnyPath | None = None,
    *,
    settings: Settings | None = None,
    threads: int | None = None,
    fresh: bool = False,
    time_limit: Time | None = None,
    progress: bool = True,
) -> Outcome:
    """Runs the experiment in a spec: a TOML file, or a dict with the same keys.

    With `out`, it writes there all that `lab run` writes, and plays only the games that the folder lacks, or with
    `fresh` all of them again. Without it, no file is kept. `settings` change keys as `--set` does. With
    `time_limit`, in seconds or as "10m", it plays only what fits.

    Ctrl-C raises `KeyboardInterrupt` once the games so far are saved in `out`.
    """
    folder = None if out is None else os.fspath(out)
    saved = folder and f"the games so far are saved in {folder}, and a new run plays the rest"
    with written_spec(spec, settings) as written, new_lab(threads, progress, saved) as lab:
        return Outcome(lab.run(written, folder, fresh, time_text(time_limit)))


def report(folder: AnyPath) -> Outcome:
    """The outcome of the run in a folder. It writes the outputs again, as `lab report` does, and plays nothing."""
    with new_lab(None, True) as lab:
        return Outcome(lab.report(os.fspath(folder)))


def compare(
    folders: Iterable[AnyPath], out: AnyPath, *, charts: AnyPath | None = None, settings: Settings | None = None
) -> Outcome:
    """Holds each of the runs in `folders` against the first, as `lab compare` does, and writes the report into `out`.

    The outcome is that of a sweep whose first key is `run`. `charts` is a file to take `[charts]` from, and `settings`
    change keys of that table, as in `{"charts.width": 3.2}`.
    """
    runs = [os.fspath(folder) for folder in folders]
    with written_spec({}, settings) as written, new_lab(None, True) as lab:
        return Outcome(lab.compare(runs, os.fspath(out), keywords(charts=charts, settings=written[-1])))


def merge(
    shards: AnyPath | Iterable[AnyPath],
    out: AnyPath,
    *,
    partial: bool = False,
    fresh: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> Outcome:
    """Joins the shards of a run in `out`, as `lab merge` does. Give the shards, their folder or a pattern.

    With `partial`, shards may be missing or unfinished. `fresh` discards the games that are in `out` already.
    """
    folders = [os.fspath(shards)] if isinstance(shards, str | os.PathLike) else [os.fspath(one) for one in shards]
    with new_lab(threads, progress) as lab:
        return Outcome(lab.merge(folders, os.fspath(out), keywords(partial=partial, fresh=fresh)))
