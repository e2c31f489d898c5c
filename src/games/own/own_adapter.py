"""Turns the lab's move message into the `asp` of a user's game: an instance whose start state is the position."""

from __future__ import annotations

import binascii
import functools
import importlib
import io
import os
import pickle
import sys
import tempfile
from types import ModuleType
from typing import Any

# The game's own, which a bot's files of the same names do not replace.
modules: dict[str, ModuleType] = {}


def load(is_sandboxed: bool) -> None:
    """Imports the game, before any of the bot's code. A sandbox hides its files, so there they are copies."""
    game = importlib.import_module("lab_own_game").GAME
    own_folder, (folder, file) = os.getcwd(), os.path.split(game["path"])
    if is_sandboxed:
        folder = tempfile.mkdtemp()
        for name, content in game["files"].items():
            os.makedirs(os.path.dirname(os.path.join(folder, name)), exist_ok=True)
            with open(os.path.join(folder, name), "wb") as copy:
                copy.write(bytes.fromhex(content))
    os.chdir(folder)
    sys.path.insert(0, folder)
    importlib.import_module(file[: -len(".py")])
    os.chdir(own_folder)
    sys.path.append(sys.path.pop(0))
    for name in set(game["modules"]) & set(sys.modules):
        modules[name], top = sys.modules[name], name.partition(".")[0]
        # A bot that imports a name which its own folder has means its own.
        if not os.path.samefile(folder, own_folder) and (os.path.isdir(top) or os.path.isfile(f"{top}.py")):
            del sys.modules[name]


class Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module in modules:
            return functools.reduce(getattr, name.split("."), modules[module])
        return super().find_class(module, name)


def question(message: dict[str, Any]) -> Any:
    asp, state = Unpickler(io.BytesIO(binascii.a2b_base64(message["state"]["pickle"]))).load()
    if hasattr(asp, "__dict__"):
        vars(asp).update(_start_state=state, get_start_state=functools.partial(getattr, asp, "_start_state"))
    else:
        started = type(type(asp).__name__, (type(asp),), {"__slots__": (), "get_start_state": lambda _: state})
        object.__setattr__(asp, "__class__", started)
    return asp
