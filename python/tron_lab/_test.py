"""Testing bots on a suite of positions."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from pathlib import Path

from ._job import AnyPath, Time, keywords, new_lab, time_text
from ._notebook import html_table
from ._tables import Table, read_table


@dataclass(frozen=True, repr=False)
class SuiteResult:
    """What `test` found. Its tables are dicts of columns."""

    findings: list[str]
    """How each bot did, in sentences."""
    bots: Table
    """Each bot's positions that are `right`, `wrong` and `faults`, and `fixed` and `broken` beside the first bot."""
    moves: Table
    """The columns of `test.csv`, with a row for each position and bot."""

    def __repr__(self) -> str:
        return "\n".join(self.findings)

    def _repr_html_(self) -> str:
        return "".join(f"<p>{escape(finding)}</p>" for finding in self.findings) + html_table(self.bots, self.bots)


def test(
    suite: AnyPath,
    bots: AnyPath | Iterable[AnyPath],
    out: AnyPath | None = None,
    *,
    time: Time | None = None,
    nodes: int | None = None,
    seed: int | None = None,
    python: AnyPath | None = None,
    fresh: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> SuiteResult:
    """Asks each of `bots` for one move in each position of `suite`, as `lab test` does.

    `suite` is a file of JSON lines, or "themes". The answers are kept in `out`, by default `results/test-NAME`, and
    are not asked for again unless the bot has changed.
    """
    folder = Path("results", f"test-{Path(suite).stem}") if out is None else out
    options = keywords(bots=bots, time=time_text(time), nodes=nodes, seed=seed, python=python, fresh=fresh)
    with new_lab(threads, progress, "the answers so far are saved, and a new call asks for the rest") as lab:
        findings, counts = lab.test(os.fspath(suite), os.fspath(folder), options)
    return SuiteResult(findings, dict(counts), read_table(Path(folder, "test.csv")))


# Otherwise pytest takes it for a test in any module that imports it by name.
test.__dict__["__test__"] = False
