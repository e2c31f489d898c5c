"""What an experiment came to."""

import base64
from functools import cached_property
from html import escape
from typing import Any

from _tron_lab import native

Table = dict[str, list[Any]]


class Outcome:
    """The findings, tables and charts of an experiment, from `run` or `report`.

    A table is a dict of columns, those of the CSV file of its name, so `pandas.DataFrame(table)` takes it.
    """

    def __init__(self, outcome: native.Outcome) -> None:
        self._native = outcome
        self.findings: list[str] = outcome.findings()
        """What the results come to, in sentences. The first is the answer."""
        self.warnings: list[str] = outcome.warnings()
        """What a reader should know before trusting the figures."""
        self.verdict: str | None = outcome.verdict()
        """The worst among the spec's expectations: "pass", "undecided" or "fail"."""
        self.tuned: str | None = outcome.tuned()
        """After `[tune]`, the tuned bot's table as TOML, unless it did worse than the original."""
        self.games: int = outcome.games()
        """The games that count, without those that confirm the best point."""
        self.is_partial: bool = outcome.is_partial()
        """Whether games are still to be played."""
        self.table_names: list[str] = outcome.table_names()
        """The tables that this run has."""

    def table(self, name: str) -> Table:
        """One of `table_names`, such as "games". A number that does not apply is NaN."""
        return dict(self._native.table(name))

    @cached_property
    def summary(self) -> Table:
        """For each sweep point and matchup, a row for each maps entry, and one for "all" of them."""
        return self.table("summary")

    @cached_property
    def comparisons(self) -> Table:
        """Each sweep point against the baseline, and each player against the first. It may be empty."""
        return self.table("comparisons") if "comparisons" in self.table_names else {}

    @cached_property
    def _charts(self) -> list[tuple[str, str, str]]:
        return self._native.charts()

    @property
    def charts(self) -> dict[str, str]:
        """Each chart as SVG, by its name in `plots/`. The first shows the answer."""
        return {name: svg for name, _, svg in self._charts}

    def _caveats(self) -> list[str]:
        status = self._native.status()
        return ([status] if status else []) + [f"Warning: {warning}" for warning in self.warnings]

    def __repr__(self) -> str:
        return "\n".join(self.findings + self._caveats())

    def _repr_html_(self) -> str:
        parts = [f"<h3>{escape(self._native.title())}</h3>"]
        parts += [f"<p><strong>{escape(answer)}</strong></p>" for answer in self.findings[:1]]
        parts += [f"<p><em>{escape(caveat)}</em></p>" for caveat in self._caveats()]
        # As an image, a chart's styles cannot reach the rest of the notebook.
        for _, title, svg in self._charts[:1]:
            source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
            parts.append(f'<img alt="{escape(title)}" style="max-width: 100%" src="{source}">')
        parts.append("<ul>" + "".join(f"<li>{escape(detail)}</li>" for detail in self.findings[1:]) + "</ul>")
        return "\n".join(parts)
