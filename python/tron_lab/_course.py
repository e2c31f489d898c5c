"""Grading a class, and its league."""

import os
from collections.abc import Iterable
from pathlib import Path

from _tron_lab import native

from ._job import AnyPath, Settings, Spec, Time, keywords, new_lab, time_text, written_spec
from ._notebook import html_table
from ._outcome import Outcome
from ._tables import Table, read_table


class Gradebook(Outcome):
    """The grades from `grade`, and the outcome of the run behind them."""

    def __init__(self, outcome: native.Outcome, folder: Path) -> None:
        super().__init__(outcome)
        self.grades: Table = read_table(folder / "grades.csv")
        """The columns of `grades.csv`, with a row for each submission."""
        self.points: dict[str, float] = dict(zip(self.grades["bot"], self.grades["points"], strict=True))
        """Each submission's points, by its name. An incomplete grade has none."""

    def _exhibit(self) -> str:
        return html_table(self.grades, ["bot", "points", "max_points", "status", "borderline", "reason"])


class Leaderboard(Outcome):
    """The ranks from `league`, under the students' own names, and the outcome of the round that was played."""

    def __init__(self, outcome: native.Outcome, folder: Path) -> None:
        super().__init__(outcome)
        self.history: Table = read_table(folder / "league.csv")
        """The columns of `league.csv`, with a row for each round and bot."""
        self.round: int = self.history["round"][-1]
        """The number of this round, from 1."""
        first = self.history["round"].index(self.round)
        self.standings: Table = {name: column[first:] for name, column in self.history.items()}
        """This round's rows, from best to worst."""

    def _exhibit(self) -> str:
        return html_table(self.standings, ["rank", "bot", "elo", "elo_low", "elo_high", "win_rate", "games"])


def grade(
    spec: Spec,
    out: AnyPath,
    *,
    settings: Settings | None = None,
    regrade: str | Iterable[str] = (),
    time_limit: Time | None = None,
    decide_after: Time | None = None,
    fresh: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> Gradebook:
    """Grades a class by the rubric in `spec`, as `lab grade` does. `out` gets the gradebook and the feedback.

    It plays only the games that `out` lacks, and all those of the students in `regrade`, or with `fresh` everyone's.
    It stops playing after `time_limit`, in seconds or as "10m", and a later call completes the grades. After
    `decide_after`, the games so far decide as soon as every map has some. The other arguments are those of `run`.
    """
    options = keywords(
        regrade=regrade, time_limit=time_text(time_limit), decide_after=time_text(decide_after), fresh=fresh
    )
    saved = f"no grade is written, the games so far are saved in {os.fspath(out)}, and a new call goes on"
    with written_spec(spec, settings) as written, new_lab(threads, progress, saved) as lab:
        return Gradebook(lab.grade(written, os.fspath(out), options), Path(out))


def league(
    spec: Spec,
    out: AnyPath,
    *,
    settings: Settings | None = None,
    aliases: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> Leaderboard:
    """Plays the next round of the league in the folder `out`, as `lab league` does.

    With `aliases`, its page shows students under the names in `aliases.csv` from now on. The other arguments are
    those of `run`.
    """
    saved = f"the games so far are saved in {os.fspath(out)}, and a new call finishes the round"
    with written_spec(spec, settings) as written, new_lab(threads, progress, saved) as lab:
        return Leaderboard(lab.league(written, os.fspath(out), keywords(aliases=aliases)), Path(out))
