"""Takes a bot out of the host, so that it can be loaded with other settings while its packages stay imported."""

from __future__ import annotations

import gc
import os
import sys
import weakref
from types import ModuleType
from typing import Any

import lab_loader

INSTALLED = ("site-packages", "dist-packages")
# The folder of the standard library, and on Windows that of its compiled modules.
STANDARD = (os.path.dirname(os.__file__) + os.sep, os.path.join(sys.base_prefix, "DLLs"))


class Marker:
    """It lies among a module's globals, and so lives as long as any function of that module."""


def is_own(module: Any, sent: dict[str, str]) -> bool:
    """Whether it is the bot's, or one of the game's that the bot may have changed."""
    members = object.__getattribute__(module, "__dict__") if isinstance(module, ModuleType) else {}
    if isinstance(members.get("__loader__"), lab_loader.EditingLoader):
        return True
    file, name = members.get("__file__"), members.get("__name__", "")
    if file is None:
        return name in sent and (name in ("lab_adapter", "lab_functions") or not name.startswith("lab_"))
    return not file.startswith(STANDARD) and not any(folder in file for folder in INSTALLED)


def unload(sent: dict[str, str], before: set[str]) -> bool:
    """Drops the bot's modules, which are not among those loaded `before` it. Returns whether nothing of them is left.

    A thread, a handler or a patch in another module keeps one alive, and a compiled module cannot be loaded twice.
    """
    workers = sys.modules.get("multiprocessing")
    if workers and workers.active_children():
        return False
    markers = []
    for name in [name for name in sys.modules.keys() - before if is_own(sys.modules[name], sent)]:
        if not vars(sys.modules[name]).get("__file__", ".py").endswith(".py"):
            return False
        markers.append(weakref.ref(vars(sys.modules.pop(name)).setdefault("__lab_marker__", Marker())))
    gc.collect()
    if any(marker() for marker in markers):
        gc.unfreeze()
        gc.collect()
    # What is left belongs to packages, and the next collection need not look at it.
    gc.freeze()
    return not any(marker() for marker in markers)
