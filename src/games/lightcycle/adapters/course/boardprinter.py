"""Boards as text, for bots that print them while debugging."""

from typing import Any


class BoardPrinter:
    @staticmethod
    def state_to_string(state: Any, colored: bool = False) -> str:
        """Never in colour: what a bot prints may end up in a log."""
        return "".join("".join(row) + "\n" for row in state.board)
