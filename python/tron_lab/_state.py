"""A position of Tron-141."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from _tron_lab import native

from ._errors import InputError, thread_count, whole_number
from ._job import time_text
from ._progress import Listener

MOVES = ("U", "D", "L", "R")
"""The move of each action."""


@dataclass(frozen=True)
class Solution:
    """What `lab solve tron --json` says of a position, for the player to move. Moves are letters of `UDLR`."""

    result: str
    """One of "win", "loss" and "unknown"."""
    winning: str
    unproven: str = ""
    """Beside a winning move, those that are not settled."""
    chance: str = ""
    """Moves whose result depends on where a trap's barriers fall."""


class State:
    """A position of Tron-141, which never changes. The players are 1 and 2, and pairs hold player 1's value first.

    `board` is a map's text, name or file, or a list of rows such as the course's `state.board`. `seed` decides
    which powerup each `?` becomes.
    """

    __slots__ = ("_last_move", "_native")
    _last_move: tuple["State", str | int]

    def __init__(
        self,
        board: str | os.PathLike[str] | Sequence[Sequence[str]],
        to_move: int = 1,
        *,
        armor: Sequence[bool] = (False, False),
        speed: Sequence[int] = (0, 0),
        seed: int = 0,
    ) -> None:
        if isinstance(board, str | os.PathLike):
            text = os.fspath(board)
        else:
            rows = ["".join(row) for row in board]
            text = f"{max(map(len, rows), default=0)} {len(rows)}\n" + "\n".join(rows) + "\n"
        if len(armor) != 2 or len(speed) != 2:
            raise InputError("armor and speed each take two values: player 1's, then player 2's")
        seed = whole_number("seed", seed, 0, 2**64 - 1)
        self._native = native.Position(text, to_move, [bool(held) for held in armor], speed, seed)

    @property
    def board(self) -> list[str]:
        """The rows, in map characters."""
        return self._native.board()

    @property
    def to_move(self) -> int:
        return self._native.to_move()

    @property
    def winner(self) -> int | None:
        return self._native.winner()

    @property
    def heads(self) -> tuple[tuple[int, int], ...]:
        """The row and column where each player stands, or last stood."""
        return tuple(head for head, _, _ in self._native.players())

    @property
    def armor(self) -> tuple[bool, ...]:
        return tuple(armor for _, armor, _ in self._native.players())

    @property
    def speed(self) -> tuple[int, ...]:
        """The extra moves that each player has left."""
        return tuple(speed for _, _, speed in self._native.players())

    def safe_moves(self) -> list[str]:
        """The moves that lead onto no wall, barrier or player."""
        return self._native.safe_moves()

    def after(self, move: str | int) -> "State":
        """The position after a move or an action. A trap places no barriers, as nobody knows where they will fall."""
        if isinstance(move, str) and len(move) != 1:
            raise InputError(f"{move!r} is not a move: use U, D, L or R")
        state = State.__new__(State)
        state._native = self._native.after(move if isinstance(move, str) else MOVES[whole_number("move", move, 0, 3)])
        if state.winner is not None:
            state._last_move = (self, move)
        return state

    def voronoi(self, player: int | None = None) -> int:
        """The free cells that a player reaches strictly first, minus the other's. By default, the player to move."""
        return self._native.voronoi(self.to_move if player is None else player)

    def space(self, player: int | None = None) -> int:
        """The free cells that a player can reach. By default, the player to move."""
        return self._native.space(self.to_move if player is None else player)

    def planes(self) -> NDArray[np.uint8]:
        """The observation of the player to move, as the environments give it."""
        return np.frombuffer(self._native.planes(), np.uint8).reshape(len(native.PLANES), len(self.board), -1)

    def features(self) -> dict[str, float]:
        """The features by name, for the player to move."""
        return dict(zip(native.FEATURES, self._native.features(), strict=True))

    def value(self, model: str | os.PathLike[str] = "tron") -> float:
        """What a bundled model, or a file from `lab train`, makes of it for the player to move: about -1 to 1."""
        return self._native.value(os.fspath(model))

    def solve(self, time: float | str | None = None, *, any: bool = False, threads: int | None = None) -> Solution:
        """Who wins with perfect play. It gives up after `time`, in seconds or as "200ms", and stops on Ctrl-C.

        With `any` it stops at one winning move, which can be much quicker.
        """
        with Listener() as listener:
            return Solution(**json.loads(self._native.solve(time_text(time), any, thread_count(threads), listener)))

    def _key(self) -> tuple[object, ...]:
        return tuple(self.board), self.to_move, self.armor, self.speed

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, State) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __deepcopy__(self, memo: object) -> "State":
        return self

    def __reduce__(self) -> tuple[object, ...]:
        if self.winner is not None:
            # Its board may lack a player.
            return State.after, self._last_move
        return partial(State, armor=self.armor, speed=self.speed), (self.board, self.to_move)

    def __str__(self) -> str:
        return "\n".join(self.board)

    def __repr__(self) -> str:
        return f"State({self.board}, to_move={self.to_move}, armor={self.armor}, speed={self.speed})"

    def _repr_svg_(self) -> str:
        return self._native.svg()
