"""Why the games of a run were lost."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from pathlib import Path

from ._job import AnyPath, Time, keywords, new_lab, time_text
from ._notebook import html_table
from ._tables import Table, read_table


@dataclass(frozen=True, repr=False)
class Review:
    """What `review` found. Its tables are dicts of columns."""

    findings: list[str]
    """Why each bot lost, and what to work on, in sentences."""
    bots: Table
    """Each bot's `losses`, and how many are `reviewed`, `blunders`, `lost_starts`, `faults` and `proven`."""
    losses: Table
    """The columns of `review.csv`, with a row for each lost game."""
    clearest: tuple[int, int] | None
    """The game and the ply of the clearest blunder, as `lab replay` takes them."""
    advice: Table
    """For each `bot`, the most useful first: a `change`, its `depth` if any, and the `losses` that it avoids."""

    def __repr__(self) -> str:
        return "\n".join(self.findings)

    def _repr_html_(self) -> str:
        return "".join(f"<p>{escape(finding)}</p>" for finding in self.findings) + html_table(self.bots, self.bots)


def review(
    folder: AnyPath,
    *,
    bots: str | Iterable[str] = (),
    time: Time | None = None,
    suite: AnyPath | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Review:
    """Finds why the games of the Tron run in `folder` were lost, as `lab review` does, and adds that to its report.

    It reviews the losses of `bots`, or else of the spec's players. `time` is for proofs, on average for each game,
    in seconds or as "200ms". The proven blunders are added to the file `suite`, for `test`.
    """
    options = keywords(bots=bots, time=time_text(time), suite=suite)
    with new_lab(threads, progress, "the games so far are saved, and a new call reviews the rest") as lab:
        findings, counts, advice, clearest = lab.review(os.fspath(folder), options)
    return Review(findings, dict(counts), read_table(Path(folder, "review.csv")), clearest, dict(advice))
