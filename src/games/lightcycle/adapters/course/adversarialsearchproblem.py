"""The base classes that course bots import, mostly to annotate their search code."""

from typing import Any


class GameState:
    ptm: int

    def player_to_move(self) -> int:
        return self.ptm


class AdversarialSearchProblem:
    _start_state: Any

    def get_start_state(self) -> Any:
        return self._start_state

    def set_start_state(self, state: Any) -> None:
        self._start_state = state
