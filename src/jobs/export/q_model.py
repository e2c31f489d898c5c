"""The Q network in Python. What follows the ruled line goes into the export of a Q model."""

from __future__ import annotations

from typing import Any, Sequence

import numpy as np
from features import FREE, Board, Grid

# An export has the model's own.
WIDTH = HEIGHT = 0
BOARD: list[tuple[Any, Any]] = []
LOCATIONS: list[tuple[Any, Any]] = []
ACTION: list[tuple[Any, Any]] = []
LAYERS: list[tuple[Any, Any]] = []

# ---- The model -------------------------------------------------------------------------------------------------------


def relu_layers(layers: list[tuple[Any, Any]], units: Any) -> Any:
    for weights, bias in layers:
        units = np.maximum(units @ weights + bias, 0)
    return units


def value(board: Board, ptm: int, armor: Sequence[bool] = (False, False), speed: Sequence[int] = (0, 0)) -> float:
    """The highest Q among the safe moves of the player to move, from about -1 (lost) to 1 (won).

    This network sees the free cells and the two locations, and neither armor nor speed.
    """
    grid = Grid(board, ptm)
    if (grid.width, grid.height) != (WIDTH, HEIGHT):
        raise ValueError(
            f"this model takes only {WIDTH}x{HEIGHT} boards, not {grid.width}x{grid.height}: "
            "train one on this size, or export the model tron, which takes any"
        )
    own, rival = grid.heads
    if own and not rival:
        return 1.0
    targets = [own >> grid.stride, own << grid.stride, own >> 1, own << 1]  # U, D, L, R
    safe = [action for action, target in enumerate(targets) if target & grid.free]
    if not safe:
        return -1.0
    free = np.array([cell in FREE for row in board for cell in row], dtype=float)
    locations = np.array(grid.place(own) + grid.place(rival)) / [HEIGHT, WIDTH, HEIGHT, WIDTH]
    state = np.concatenate([relu_layers(BOARD, free), relu_layers(LOCATIONS, locations)])
    joined = np.array([np.concatenate([state, action]) for action in relu_layers(ACTION, np.eye(4)[safe])])
    weights, bias = LAYERS[-1]
    return float((relu_layers(LAYERS[:-1], joined) @ weights + bias).max())
