"""Turns the lab's move message into the `asp` of a user's game: an instance whose start state is the position."""

from __future__ import annotations

import binascii
import functools
import pickle
from typing import Any


def question(message: dict[str, Any]) -> Any:
    asp, state = pickle.loads(binascii.a2b_base64(message["state"]["pickle"]))
    asp._start_state = state
    asp.get_start_state = functools.partial(getattr, asp, "_start_state")
    return asp
