"""What an experiment came to."""

from functools import cached_property
from html import escape
from typing import Any

from _tron_lab import native

from ._errors import InputError
from ._notebook import svg_image
from ._tables import Table


class Extract:
    """All tables and charts of a run, which stand in for its journal in a copy or a pickle."""

    def __init__(self, outcome: native.Outcome, table_names: list[str]) -> None:
        self._tables, self._charts = {name: outcome.table(name) for name in table_names}, outcome.charts()

    def table(self, name: str) -> list[tuple[str, list[Any]]]:
        if name not in self._tables:
            raise InputError(f"this run has no table {name!r}: choose from {', '.join(self._tables)}")
        return [(column, list(cells)) for column, cells in self._tables[name]]

    def charts(self) -> list[tuple[str, str, str]]:
        return self._charts


class Outcome:
    """The findings, tables and charts of an experiment, from `run`, `report` or `merge`.

    A table is a dict of columns, those of the CSV file of its name, so `pandas.DataFrame(table)` takes it.
    """

    def __init__(self, outcome: native.Outcome) -> None:
        overview = outcome.overview()
        self._source: native.Outcome | Extract = outcome
        self._title: str = overview["title"]
        self._status: str | None = overview["status"]
        self.findings: list[str] = overview["findings"]
        """What the results come to, in sentences. The first is the answer."""
        self.warnings: list[str] = overview["warnings"]
        """What a reader should know before trusting the figures."""
        self.verdict: str | None = overview["verdict"]
        """The worst among the spec's expectations: "pass", "undecided" or "fail"."""
        self.tuned: str | None = overview["tuned"]
        """After `[tune]`, the tuned bot's table as TOML, unless it did worse than the original."""
        self.games: int = overview["games"]
        """The games that count, without those that confirm the best point."""
        self.is_partial: bool = overview["is_partial"]
        """Whether games are still to be played."""
        self.table_names: list[str] = overview["table_names"]
        """The tables that this run has."""

    def table(self, name: str) -> Table:
        """One of `table_names`, such as "games". A number that does not apply is NaN."""
        return dict(self._source.table(name))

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
        return self._source.charts()

    @property
    def charts(self) -> dict[str, str]:
        """Each chart as SVG, by its name in `plots/`. The first shows the answer."""
        return {name: svg for name, _, svg in self._charts}

    def _caveats(self) -> list[str]:
        return ([self._status] if self._status else []) + [f"Warning: {warning}" for warning in self.warnings]

    def __getstate__(self) -> dict[str, Any]:
        source = self._source
        return vars(self) | {"_source": source if isinstance(source, Extract) else Extract(source, self.table_names)}

    def __repr__(self) -> str:
        return "\n".join(self.findings + self._caveats())

    def _exhibit(self) -> str:
        """The HTML that shows the answer in a notebook."""
        return "".join(svg_image(svg, title) for _, title, svg in self._charts[:1])

    def _repr_html_(self) -> str:
        parts = [f"<h3>{escape(self._title)}</h3>"]
        parts += [f"<p><strong>{escape(answer)}</strong></p>" for answer in self.findings[:1]]
        parts += [f"<p><em>{escape(caveat)}</em></p>" for caveat in self._caveats()]
        parts.append(self._exhibit())
        parts.append("<ul>" + "".join(f"<li>{escape(detail)}</li>" for detail in self.findings[1:]) + "</ul>")
        return "\n".join(parts)
