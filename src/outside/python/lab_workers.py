"""Gives the interpreters that a bot starts the same modules, constants and clock as the bot itself has.

Python imports `sitecustomize` as it starts, so the host puts one on their path.
"""

from __future__ import annotations

import contextlib
import importlib.util
import os
import sys
from importlib.machinery import PathFinder
from typing import Any

import lab_loader
import lab_pools
import lab_time
import lab_tmp
from lab_settings import Settings


def prepare(boot: dict[str, Any]) -> None:
    """Runs in the host. A wrapper may leave nowhere to write, and most bots have no workers."""
    if boot["sandboxed"]:
        lab_pools.install()
        lab_tmp.install()
        boot["scratch"] = os.path.join(os.environ["TMPDIR"], ".workers")
    scratch = boot["scratch"]
    if not scratch:
        return
    starter = os.path.join(scratch, "sitecustomize.py")
    with contextlib.suppress(OSError):
        if not os.path.exists(starter):
            os.makedirs(scratch, exist_ok=True)
            draft = f"{starter}.{os.getpid()}"
            with open(draft, "w", encoding="ascii") as file:
                file.write(f"boot = {dict(boot, main=__name__)!a}\nexec(boot['modules']['lab_boot'], {{'boot': boot}})")
            os.replace(draft, starter)
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, (scratch, os.environ.get("PYTHONPATH"))))


def main(boot: dict[str, Any]) -> None:
    """Runs in a worker."""
    sys.path[:] = [folder for folder in sys.path if folder != boot["scratch"]]
    lab_loader.latest_seed = boot["seed"]
    lab_loader.Folder(boot, Settings(boot)).install()
    if boot["time_scale"] > 1:
        lab_time.install(boot)
    if boot["sandboxed"]:
        lab_pools.install()
        lab_tmp.install()
    hidden: Any = PathFinder.find_spec("sitecustomize")
    if hidden:
        hidden.loader.exec_module(importlib.util.module_from_spec(hidden))
