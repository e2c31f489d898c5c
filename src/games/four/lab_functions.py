"""Makes a bot of one function of the Four in a Row handout. It is imported before the submission is."""

from __future__ import annotations

import importlib.util
import operator
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, Callable

from game_gui import Board

# Those of `from tkinter import *` that a class may be derived from.
COMMON_NAMES = ["Button", "Canvas", "Frame", "Label", "Tk", "Toplevel"]


class NoWindows:
    """An import finder and loader that stands in for tkinter, which the handout imports and a server seldom has."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        loader: Any = self
        is_tkinter = name.partition(".")[0] == "tkinter"
        return importlib.util.spec_from_loader(name, loader, is_package=True) if is_tkinter else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(__all__=COMMON_NAMES, __getattr__=stand_in)


def stand_in(name: str) -> type:
    if name.startswith("__"):
        raise AttributeError(name)
    return type(name, (), {})


sys.meta_path.insert(0, NoWindows())
# A submission's own copy of the course's file comes first for the submission.
del sys.modules["game_gui"]


def bot_class(function: Callable[[int, Board, int], Any]) -> type:
    class FunctionBot:
        def __init__(self, depth_limit: int = 4) -> None:
            self.depth_limit = depth_limit

        def decide(self, message: dict[str, Any]) -> object:
            board = Board()
            board._board = [[".XO".index(cell) for cell in row] for row in message["state"]["board"]]
            column = function(message["state"]["to_move"], board, self.depth_limit)
            # The handout counts columns from 0, and the lab from 1.
            return operator.index(column) + 1 if hasattr(column, "__index__") else f"{column!r} (no column)"

    return FunctionBot
