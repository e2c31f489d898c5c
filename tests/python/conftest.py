"""These tests use the installed package, and the `lab` command that comes with it."""

import signal
import subprocess
import sysconfig
from pathlib import Path

import pytest

BOT = """\
class StudentBot:
    def decide(self, asp):
        state = asp.get_start_state()
        here = state.player_locs[state.ptm]
        room = lambda move: len(asp.get_safe_actions(state.board, asp.move(here, move))) or 9
        return {}
"""
RUBRIC = """\
players = "class/*/bots.py"
opponents = "random"
maps = "small_room"
games = 40
sandbox = false
expect = { at_least = 0.25, points = 10 }
"""


# A shell's `&` makes a program and its children ignore SIGINT, which some tests send.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def root():
    return Path(__file__).parents[2]


@pytest.fixture
def rubric(empty_folder):
    """For a class in which ann keeps to the walls, and bob walks into one."""
    along_walls = "min(sorted(asp.get_safe_actions(state.board, here)), key=room, default='U')"
    for student, move in {"ann": along_walls, "bob": "'U'"}.items():
        Path("class", student).mkdir(parents=True)
        Path("class", student, "bots.py").write_text(BOT.format(move))
    Path("rubric.toml").write_text(RUBRIC)
    return Path("rubric.toml")


@pytest.fixture
def lab_script():
    return Path(sysconfig.get_path("scripts"), "lab")


@pytest.fixture
def lab(lab_script):
    """Runs the command, and returns what it printed."""

    def run(*args, code=0):
        ran = subprocess.run([lab_script, *args], capture_output=True, encoding="utf-8")
        assert ran.returncode == code, ran.stderr
        return ran.stdout + ran.stderr

    return run
