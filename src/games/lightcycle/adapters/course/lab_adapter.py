"""Turns the lab's move message into the `asp` that a course bot expects."""

from __future__ import annotations

from typing import Any

import tronproblem


def question(message: dict[str, Any]) -> Any:
    """A new TronProblem that starts at the message's state, made without its file-reading constructor."""
    observation = message["state"]
    rows = observation["board"]
    cells, width = "".join(rows), len(rows[0])
    if (rows[0] + rows[-1] + cells[::width] + cells[width - 1 :: width]).strip("#"):
        # The course's code never checks bounds, so an open board gets a wall around it.
        rows = [f"#{row}#" for row in ("#" * width, *rows, "#" * width)]
        cells, width = "".join(rows), width + 2
    locations = [divmod(cells.index("1"), width), divmod(cells.index("2"), width)]
    powerups: dict[int, dict[str, int]] = {0: {}, 1: {}}
    for key, name in (("armor", "ARMOR"), ("speed", "SPEED")):
        for player, amount in enumerate(observation.get(key, ())):
            if amount:
                powerups[player][name] = int(amount)
    asp = object.__new__(tronproblem.TronProblem)
    asp._start_state = tronproblem.TronState(list(map(list, rows)), locations, observation["to_move"] - 1, powerups)
    asp._num_players = 2
    return asp
