"""A lab for experiments on game bots: runs, grading, maps, training, Tron positions, and environments for learning.

Importing it registers `tron_lab/Tron-v0` and `tron_lab/Lightbike-v0` with Gymnasium.
"""

import sys

import gymnasium

from _tron_lab import native

from ._course import Gradebook, Leaderboard, grade, league
from ._errors import InputError, LabError, LabWarning
from ._gymnasium import Env, VectorEnv
from ._maps import HuntedMaps, MapSet, check_maps, generate_maps, hunt_maps
from ._model import save_model
from ._outcome import Outcome
from ._pettingzoo import env, parallel_env
from ._review import Review, review
from ._run import compare, merge, report, run
from ._state import MOVES, Solution, State
from ._test import SuiteResult, test
from ._training import Training, export, positions, train

__all__ = [
    "FEATURES",
    "MOVES",
    "PLANES",
    "Env",
    "Gradebook",
    "HuntedMaps",
    "InputError",
    "LabError",
    "LabWarning",
    "Leaderboard",
    "MapSet",
    "Outcome",
    "Review",
    "Solution",
    "State",
    "SuiteResult",
    "Training",
    "VectorEnv",
    "check_maps",
    "compare",
    "env",
    "export",
    "generate_maps",
    "grade",
    "hunt_maps",
    "league",
    "merge",
    "parallel_env",
    "positions",
    "report",
    "review",
    "run",
    "save_model",
    "test",
    "train",
]
__version__ = native.VERSION

PLANES = tuple(native.PLANES)
"""The names of an observation's planes, in order."""
FEATURES = tuple(native.FEATURES)
"""The names of the features, in order."""

# An application that embeds Python may name no interpreter, and a frozen one names itself.
if sys.executable and not getattr(sys, "frozen", False):
    native.set_python(sys.executable)

for _game in ("Tron", "Lightbike"):
    gymnasium.register(
        f"tron_lab/{_game}-v0", "tron_lab:Env", vector_entry_point="tron_lab:VectorEnv", kwargs={"game": _game.lower()}
    )
