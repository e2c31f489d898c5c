"""These tests use the installed package, and the `lab` command that comes with it."""

import subprocess
import sysconfig
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def root():
    return Path(__file__).parents[2]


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
