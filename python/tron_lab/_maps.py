"""Sets of generated maps."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, cast

from _tron_lab import native

from ._errors import InputError
from ._job import AnyPath, Time, keywords, new_lab, time_text, word
from ._notebook import svg_image
from ._spec import is_map_text, with_map_files
from ._tables import Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

MAPS_SHOWN = 20


class SetOptions(TypedDict, total=False):
    """The options that `lab maps generate` and `lab maps hunt` share. Their `--help` explains each."""

    out: AnyPath | None
    force: bool
    like: AnyPath | Iterable[AnyPath]
    template: AnyPath | None
    size: int | str | None
    parity: str | None
    symmetry: str | None
    density: float | None
    powerups: int | None
    kinds: str | Iterable[str]
    separated: bool
    mirror_wins: bool
    no_mirror_wins: bool
    exclude: AnyPath | Iterable[AnyPath]
    min_distance: int | None
    max_mirror_rate: float | None
    mirror_games: int | None


class Rate(NamedTuple):
    """A win rate and its 95% interval."""

    value: float
    low: float
    high: float


class MapSet(list[str]):
    """A list of the text of each map. A spec's `maps` takes it, and a notebook draws it."""

    def __init__(self, maps: Iterable[str], manifest: Table) -> None:
        super().__init__(maps)
        self.manifest = manifest
        """The columns of `manifest.csv`, with a row for each map as it was made."""

    def _repr_html_(self) -> str:
        return f"<p>{escape(self._caption())}</p>{svg_image(native.contact_sheet(self[:MAPS_SHOWN]), 'The maps')}"

    def _caption(self) -> str:
        return f"The first {MAPS_SHOWN} of {len(self)} maps." if len(self) > MAPS_SHOWN else f"Maps: {len(self)}."


class HuntedMaps(MapSet):
    """The maps from `hunt_maps`, the worst for the bot first."""

    def __init__(
        self, maps: Iterable[str], manifest: Table, win_rate: Rate, family_win_rate: Rate, in_common: str
    ) -> None:
        super().__init__(maps, manifest)
        self.win_rate = win_rate
        """The bot's on these maps, on seeds that the search never used."""
        self.family_win_rate = family_win_rate
        """The bot's on fresh maps of the family."""
        self.in_common = in_common
        """What sets these maps apart from the family's others, in a sentence."""

    def _caption(self) -> str:
        rates = f"The bot wins {self.win_rate.value:.0%} on these, and {self.family_win_rate.value:.0%} on fresh maps."
        return f"{super()._caption()} {rates} {self.in_common}"


def listed(maps: AnyPath | Iterable[AnyPath]) -> list[AnyPath]:
    return [maps] if isinstance(maps, str | os.PathLike) else list(maps)


@contextmanager
def set_keywords(options: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """`options` as the command has them. Maps that are given as text are files for the while."""
    options = dict(options)
    # A spec's spelling of the same option.
    if options.pop("mirror_wins", None) not in (None, True):
        options["no_mirror_wins"] = True
    with ExitStack() as stack:
        for key in ("exclude", "like", "template"):
            maps = listed(options.get(key) or [])
            if options.get("out") is not None and any(map(is_map_text, maps)):
                raise InputError("regenerate.sh cannot name a map that is given as text: give its file or folder")
            options[key] = stack.enter_context(with_map_files({"maps": maps}))["maps"]
        yield options


def generate_maps(
    family: str | None = None,
    count: int | None = None,
    seed: int | None = None,
    *,
    sharp: bool = False,
    balance: bool | tuple[float, float] | str = False,
    balance_bot: AnyPath | None = None,
    balance_games: int | None = None,
    balance_starts: str | None = None,
    threads: int | None = None,
    progress: bool = True,
    **options: Unpack[SetOptions],
) -> MapSet:
    """The text of the maps that `lab maps generate` makes, by default 20 of the family "secret" with seed 0.

    Each option of the command is a keyword, such as `size=11` or `max_mirror_rate=0.65`. `balance` is True, or a band
    such as `(0.45, 0.55)`. With `out`, the set is written to that folder too. `like` and `template` take maps
    by name or as text.
    """
    band = "..".join(map(word, balance)) if isinstance(balance, tuple | list) else balance
    balancing = keywords(
        balance=band, balance_bot=balance_bot, balance_games=balance_games, balance_starts=balance_starts
    )
    with set_keywords(options) as shared, new_lab(threads, progress) as lab:
        maps, manifest = lab.generate_maps(
            keywords(family=family, count=count, seed=seed, sharp=sharp, **shared) | balancing
        )
    return MapSet(maps, dict(manifest))


def check_maps(
    maps: AnyPath | Iterable[AnyPath],
    *,
    mirror_games: int | None = None,
    balance: bool = False,
    balance_bot: AnyPath | None = None,
    balance_games: int | None = None,
    balance_starts: str | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> MapSet:
    """Measures maps, as `lab maps check` does. The result's `manifest` has the figures.

    Each map is a file, a folder, a pattern, a bundled map's name, or the text of a map.
    """
    options = keywords(mirror_games=mirror_games, balance=balance, balance_bot=balance_bot)
    options |= keywords(balance_games=balance_games, balance_starts=balance_starts)
    with with_map_files({"maps": listed(maps)}) as files, new_lab(threads, progress) as lab:
        texts, manifest = lab.check_maps([os.fspath(one) for one in cast("list[AnyPath]", files["maps"])], options)
    return MapSet(texts, dict(manifest))


def hunt_maps(
    bot: AnyPath,
    against: AnyPath | None = None,
    *,
    time: Time | None = None,
    rounds: int | None = None,
    games: int | None = None,
    python: AnyPath | None = None,
    family: str | None = None,
    count: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool = True,
    **options: Unpack[SetOptions],
) -> HuntedMaps:
    """Searches for the maps on which `bot` does worst against an opponent, as `lab maps hunt` does.

    Bots are written as for `lab play`, such as "./bots.py" or "alphabeta:depth=4". The hunt takes `time`, in seconds
    or as "5m", or else `rounds`, which give the same maps on any machine. Each option of the command is a keyword.
    """
    hunting = keywords(against=against, time=time_text(time), rounds=rounds, games=games, python=python)
    with set_keywords(options) as shared, new_lab(threads, progress) as lab:
        (maps, manifest), rates, in_common = lab.hunt_maps(
            os.fspath(bot), keywords(family=family, count=count, seed=seed, **shared) | hunting
        )
    return HuntedMaps(maps, dict(manifest), Rate(*rates[0]), Rate(*rates[1]), in_common)
