"""The `learned` evaluation in Python. What follows the ruled line goes into the export of a value model."""

from __future__ import annotations

import math
from typing import Any, Sequence

import numpy as np
from features import Board, features

# An export has the model's own.
CHAMBERS = TANH = True
INPUTS: list[str] = []
LAYERS: list[tuple[Any, Any]] = []

# ---- The model -------------------------------------------------------------------------------------------------------


def value(board: Board, ptm: int, armor: Sequence[bool] = (False, False), speed: Sequence[int] = (0, 0)) -> float:
    """How good the board is for the player to move, from -1 (lost) to 1 (won)."""
    own, rival = (any(glyph in row for row in board) for glyph in ("21" if ptm else "12"))
    if own != rival:  # one has crashed
        return 1.0 if own else -1.0
    measured = features(board, ptm, armor, speed, CHAMBERS)
    units = np.array([measured[name] for name in INPUTS])
    for weights, bias in LAYERS[:-1]:
        units = np.maximum(units @ weights + bias, 0)
    weights, bias = LAYERS[-1]
    output = float((units @ weights + bias)[0])
    return math.tanh(output) if TANH else max(-1.0, min(1.0, output))
