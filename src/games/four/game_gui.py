"""The board that the Four in a Row handout's functions are given. Row 0 is the top."""

from __future__ import annotations

from typing import Any

ROWS, COLS = 6, 7
LINES = [
    [(row + step * down, col + step * right) for step in range(4)]
    for row in range(ROWS)
    for col in range(COLS)
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
    if row + 3 * down < ROWS and 0 <= col + 3 * right < COLS
]


class Board:
    EMPTY_SLOT, PLAYER1, PLAYER2 = 0, 1, 2

    def __init__(self, rows: int = ROWS, cols: int = COLS) -> None:
        if (rows, cols) != (ROWS, COLS):
            raise ValueError(f"the board has {ROWS} rows and {COLS} columns")
        self.rows, self.cols = rows, cols
        self._board = [[self.EMPTY_SLOT] * cols for _ in range(rows)]

    def get(self, row: Any, col: int | None = None) -> int:
        row, col = row if col is None else (row, col)
        value: int = self._board[row][col]
        return value

    def __getitem__(self, place: tuple[int, int]) -> int:
        return self.get(place)

    def occupied(self, row: int, col: int) -> bool:
        return self._board[row][col] != self.EMPTY_SLOT

    def placeable(self, col: int) -> bool:
        return not self.occupied(0, col)

    def place(self, player: int, col: int) -> bool:
        for row in reversed(self._board):
            if row[col] == self.EMPTY_SLOT:
                row[col] = player
                return True
        raise ValueError(f"column {col} is full")

    def clone(self) -> Board:
        board = object.__new__(type(self))
        board.rows, board.cols, board._board = self.rows, self.cols, [row[:] for row in self._board]
        return board

    def row(self, row: int) -> list[int]:
        return self._board[row][:]

    def col(self, col: int) -> list[int]:
        return [row[col] for row in self._board]

    def who_wins(self) -> int | None:
        cells = self._board
        for (r0, c0), (r1, c1), (r2, c2), (r3, c3) in LINES:
            if cells[r0][c0] and cells[r0][c0] == cells[r1][c1] == cells[r2][c2] == cells[r3][c3]:
                return cells[r0][c0]
        return None

    def has_draw(self) -> bool:
        return self.EMPTY_SLOT not in self._board[0]

    def terminal(self) -> bool:
        return self.has_draw() or self.who_wins() is not None

    def dump(self, indent: int = 0) -> str:
        return "\n".join(" " * indent + str(row) for row in self._board)

    def __str__(self) -> str:
        return self.dump()


class GUI:
    """Submissions import it for their own window, which no game here opens."""
