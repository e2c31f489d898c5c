"""A Tron bot as the course has them written: it moves to where it has the most room."""

from __future__ import annotations

from tronproblem import TronProblem

HORIZON = 10


class StudentBot:
    def __init__(self, wall_bonus: float = 0.5) -> None:
        self.wall_bonus = wall_bonus

    def decide(self, asp: TronProblem) -> str:
        state = asp.get_start_state()
        here = state.player_locs[state.ptm]
        moves = sorted(TronProblem.get_safe_actions(state.board, here))
        return max(moves, key=lambda move: self.value(state.board, TronProblem.move(here, move)), default="U")

    def value(self, board: list[list[str]], cell: tuple[int, int]) -> float:
        seen, front = {cell}, {cell}
        for _ in range(HORIZON):
            front = {TronProblem.move(at, move) for at in front for move in TronProblem.get_safe_actions(board, at)}
            front -= seen
            seen |= front
        return len(seen) - self.wall_bonus * len(TronProblem.get_safe_actions(board, cell))

    def cleanup(self) -> None:
        """Called after each game."""
