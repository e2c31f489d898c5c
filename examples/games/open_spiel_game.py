"""Any two-player, turn-based OpenSpiel game of perfect information, named in [rules]. It needs `open_spiel`."""

from __future__ import annotations

import random
from typing import Any

import pyspiel


class State:
    def __init__(self, inner: Any) -> None:
        while inner.is_chance_node():
            outcomes, chances = zip(*inner.chance_outcomes())
            inner.apply_action(random.choices(outcomes, chances)[0])
        self.inner = inner

    def player_to_move(self) -> int:
        return int(self.inner.current_player())

    def __str__(self) -> str:
        return str(self.inner)


class Game:
    def __init__(self, name: str = "breakthrough") -> None:
        self.game = pyspiel.load_game(name)
        kind, types = self.game.get_type(), pyspiel.GameType
        is_open = (
            kind.dynamics == types.Dynamics.SEQUENTIAL and kind.information == types.Information.PERFECT_INFORMATION
        )
        if self.game.num_players() != 2 or not is_open:
            raise ValueError(f"{name} is not for two players who take turns and see everything")

    def get_start_state(self) -> State:
        return State(self.game.new_initial_state())

    def get_available_actions(self, state: State) -> list[int]:
        return list(state.inner.legal_actions())

    def transition(self, state: State, action: int) -> State:
        return State(state.inner.child(action))

    def is_terminal_state(self, state: State) -> bool:
        return bool(state.inner.is_terminal())

    def evaluate_state(self, state: State) -> list[float]:
        least, most = self.game.min_utility(), self.game.max_utility()
        return [(result - least) / (most - least) for result in state.inner.returns()]
