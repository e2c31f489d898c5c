"""Tron-141 behind the interface that course bots search with.

Bots import `*` from here and use what comes along, `copy` and `random` included.
"""

from __future__ import annotations

import copy
import random
from typing import Any

from adversarialsearchproblem import AdversarialSearchProblem, GameState
from boardprinter import BoardPrinter
from trontypes import CellType, PowerupType

U, D, L, R = "UDLR"
TRAP_QUANTITY = 3
BOMB_RADIUS = 4
SPEED_BOOST = 4

_TRAP_RADIUS = 2
_STEPS = {U: (-1, 0), D: (1, 0), L: (0, -1), R: (0, 1)}


class TronState(GameState):
    def __init__(
        self, board: list[list[str]], player_locs: list[Any], ptm: int, player_powerups: dict[int, dict[str, int]]
    ) -> None:
        self.board, self.player_locs, self.ptm, self.player_powerups = board, player_locs, ptm, player_powerups

    def player_has_armor(self, player: int) -> bool:
        return PowerupType.ARMOR in self.player_powerups[player]

    def get_remaining_turns_speed(self, player: int) -> int:
        return self.player_powerups[player].get(PowerupType.SPEED, 0)


class TronProblem(AdversarialSearchProblem):
    def get_available_actions(self, state: TronState) -> set[str]:
        return set(_STEPS)

    def is_terminal_state(self, state: TronState) -> bool:
        return None in state.player_locs

    def evaluate_state(self, state: TronState) -> list[float]:
        return [float(loc is not None) for loc in state.player_locs]

    def transition(self, state: TronState, action: str) -> TronState:
        if self.is_terminal_state(state):
            raise ValueError("the game is over")
        mover = state.ptm
        powerups = {player: copy.copy(held) for player, held in state.player_powerups.items()}
        after = TronState([row[:] for row in state.board], list(state.player_locs), 1 - mover, powerups)
        _advance(after, mover, self.move(state.player_locs[mover], action))
        if state.get_remaining_turns_speed(mover):
            after.ptm = mover
            left = powerups[mover].pop(PowerupType.SPEED) - 1
            if left:
                powerups[mover][PowerupType.SPEED] = left
        return after

    @staticmethod
    def move(loc: tuple[int, int], direction: str) -> tuple[int, int]:
        if direction not in _STEPS:
            raise ValueError(f"{direction!r} is not a direction")
        down, right = _STEPS[direction]
        return loc[0] + down, loc[1] + right

    @staticmethod
    def is_cell_player(board: list[list[str]], loc: tuple[int, int]) -> bool:
        return board[loc[0]][loc[1]] in ("1", "2")

    @staticmethod
    def get_safe_actions(board: list[list[str]], loc: tuple[int, int], has_shield: bool = False) -> set[str]:
        deadly = ("#", "1", "2") if has_shield else ("#", "1", "2", "x")
        return {name for name, (down, right) in _STEPS.items() if board[loc[0] + down][loc[1] + right] not in deadly}

    @staticmethod
    def visualize_state(state: TronState, colored: bool = False) -> None:
        print(BoardPrinter.state_to_string(state, colored))


def _advance(state: TronState, mover: int, target: tuple[int, int]) -> None:
    """Moves `mover` onto `target`, in place."""
    board, held = state.board, state.player_powerups[mover]
    row, column = state.player_locs[mover]
    board[row][column] = CellType.BARRIER
    entered = board[target[0]][target[1]]
    breaks_through = entered == CellType.BARRIER and held.pop(PowerupType.ARMOR, None) is not None
    if not (entered == CellType.SPACE or breaks_through or CellType.is_powerup(entered)):
        state.player_locs[mover] = None
        return
    state.player_locs[mover] = target
    board[target[0]][target[1]] = "12"[mover]
    if entered == CellType.ARMOR:
        held[PowerupType.ARMOR] = 1
    elif entered == CellType.SPEED:
        held[PowerupType.SPEED] = SPEED_BOOST
    elif entered == CellType.BOMB:
        for row, column in _cells(board, target, range(BOMB_RADIUS + 1), CellType.BARRIER):
            board[row][column] = CellType.SPACE
    elif entered == CellType.TRAP:
        ring = _cells(board, state.player_locs[1 - mover], range(_TRAP_RADIUS, _TRAP_RADIUS + 1), CellType.SPACE)
        for row, column in random.sample(ring, min(TRAP_QUANTITY, len(ring))):
            board[row][column] = CellType.BARRIER


def _cells(board: list[list[str]], centre: tuple[int, int], distances: range, kind: str) -> list[tuple[int, int]]:
    """The cells of one kind whose distance from `centre`, in king's moves, is among `distances`."""
    return [
        (row, column)
        for row, cells in enumerate(board)
        for column, cell in enumerate(cells)
        if cell == kind and max(abs(row - centre[0]), abs(column - centre[1])) in distances
    ]
