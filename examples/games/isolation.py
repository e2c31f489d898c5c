"""Isolation: each piece moves like a queen, and every square that it leaves is gone. Who cannot move has lost."""

from __future__ import annotations

import random
from typing import NamedTuple

DIRECTIONS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


class State(NamedTuple):
    size: int
    free: frozenset[tuple[int, int]]
    pieces: tuple[tuple[int, int], ...]
    player: int

    def player_to_move(self) -> int:
        return self.player

    def moves(self, player: int) -> list[tuple[int, int]]:
        found = []
        for down, right in DIRECTIONS:
            row, col = self.pieces[player]
            while (row + down, col + right) in self.free:
                row, col = row + down, col + right
                found.append((row, col))
        return found

    def __str__(self) -> str:
        marks = {**dict.fromkeys(self.free, "."), self.pieces[0]: "1", self.pieces[1]: "2"}
        return "\n".join("".join(marks.get((row, col), "#") for col in range(self.size)) for row in range(self.size))


class Game:
    def __init__(self, size: int = 5) -> None:
        squares = [(row, col) for row in range(size) for col in range(size)]
        pieces = tuple(random.sample(squares, 2))
        self.start = State(size, frozenset(squares) - set(pieces), pieces, 0)

    def get_start_state(self) -> State:
        return self.start

    def get_available_actions(self, state: State) -> list[tuple[int, int]]:
        return state.moves(state.player)

    def transition(self, state: State, action: tuple[int, int]) -> State:
        pieces = (action, state.pieces[1]) if state.player == 0 else (state.pieces[0], action)
        return State(state.size, state.free - {action}, pieces, 1 - state.player)

    def is_terminal_state(self, state: State) -> bool:
        return not state.moves(state.player)

    def evaluate_state(self, state: State) -> tuple[int, int]:
        return (0, 1) if state.player == 0 else (1, 0)

    def heuristic(self, state: State) -> float:
        return (len(state.moves(0)) - len(state.moves(1))) / 4
