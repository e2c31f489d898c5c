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
    def __init__(self, board_file_loc: str, first_player: int) -> None:
        """A game on the map in a file. As in the course, the players start on random opposite cells."""
        board = self._randomize_player_locs(self._board_from_board_file(board_file_loc))
        self._start_state = TronState(board, self._player_locs_from_board(board), first_player, {0: {}, 1: {}})
        self._num_players = 2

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

    # The course marks the rest as private, and bots call it all the same.

    @staticmethod
    def _board_from_board_file(board_file_loc: str) -> list[list[str]]:
        with open(board_file_loc, encoding="utf-8-sig") as file:
            rows = filter(None, map(str.strip, file))
            return [[random.choice(CellType.powerup_list) if cell == "?" else cell for cell in row] for row in rows]

    @staticmethod
    def _randomize_player_locs(board: list[list[str]]) -> list[list[str]]:
        for row, column in TronProblem._player_locs_from_board(board):
            board[row][column] = CellType.SPACE
        height, width = len(board), len(board[0])
        free = set(_cells(board, (0, 0), range(height + width), CellType.SPACE))
        opposites = {(row, column): (height - 1 - row, width - 1 - column) for row, column in sorted(free)}
        starts = [(one, other) for one, other in opposites.items() if other in free and other != one]
        for (row, column), mark in zip(random.choice(starts), "12"):
            board[row][column] = mark
        return board

    @staticmethod
    def _player_locs_from_board(board: list[list[str]]) -> list[tuple[int, int]]:
        return [(row, cells.index(mark)) for mark in "12" for row, cells in enumerate(board) if mark in cells]

    @staticmethod
    def _move_player_and_update(
        board: list[list[str]], state: TronState, player_locs: list[Any], r1: int, c1: int
    ) -> None:
        board[r1][c1], player_locs[state.ptm] = "12"[state.ptm], (r1, c1)

    @staticmethod
    def _add_powerup(player: int, player_powerups: dict[int, dict[str, int]], powerup: str, value: int) -> None:
        player_powerups[player][powerup] = value

    @staticmethod
    def _add_barriers(board: list[list[str]], loc: tuple[int, int]) -> list[list[str]]:
        ring = _cells(board, loc, range(_TRAP_RADIUS, _TRAP_RADIUS + 1), CellType.SPACE)
        for row, column in random.sample(ring, min(TRAP_QUANTITY, len(ring))):
            board[row][column] = CellType.BARRIER
        return board

    @staticmethod
    def _remove_barriers(board: list[list[str]], loc: tuple[int, int]) -> list[list[str]]:
        for row, column in _cells(board, loc, range(BOMB_RADIUS + 1), CellType.BARRIER):
            board[row][column] = CellType.SPACE
        return board

    @staticmethod
    def _is_int(s: str) -> bool:
        return s.isdigit()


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
        TronProblem._remove_barriers(board, target)
    elif entered == CellType.TRAP:
        TronProblem._add_barriers(board, state.player_locs[1 - mover])


def _cells(board: list[list[str]], centre: tuple[int, int], distances: range, kind: str) -> list[tuple[int, int]]:
    """The cells of one kind whose distance from `centre`, in king's moves, is among `distances`."""
    return [
        (row, column)
        for row, cells in enumerate(board)
        for column, cell in enumerate(cells)
        if cell == kind and max(abs(row - centre[0]), abs(column - centre[1])) in distances
    ]
