"""Lets `multiprocessing` work in a sandbox, which may have neither sockets nor /dev/shm."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from typing import Any

# Of a `sem_t`, with room to spare.
SEMAPHORE_BYTES = 256


class Pools:
    """An import finder, so that a bot without workers pays nothing."""

    def __init__(self) -> None:
        self.lacks_shared_memory: bool | None = None

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        package, _, module = name.partition(".")
        if package != "multiprocessing":
            return None
        if module in ("synchronize", "sharedctypes", "popen_spawn_posix") and self.lacks_shared_memory is None:
            self.lacks_shared_memory = not has_shared_memory()
            if self.lacks_shared_memory:
                share_by_forking()
        # A fork server needs a socket, and a worker that starts afresh finds its locks by their names.
        if module == "popen_forkserver" or (module == "popen_spawn_posix" and self.lacks_shared_memory):
            forking = importlib.import_module("multiprocessing.popen_fork")
            return importlib.util.spec_from_file_location(name, forking.__file__)
        return None


def install() -> None:
    sys.meta_path.insert(0, Pools())


def has_shared_memory() -> bool:
    try:
        os.listdir("/dev/shm")
    except OSError:
        return False
    return True


def share_by_forking() -> None:
    """Puts locks in memory that has no name, and shared values in the scratch folder."""
    ctypes, mmap, native = map(importlib.import_module, ("ctypes", "mmap", "_multiprocessing"))
    initialise, named = ctypes.CDLL(None).sem_init, native.SemLock

    class Unnamed:
        """Python's own lock, with the memory that it lies in. Whoever holds one of its methods holds that too."""

        SEM_VALUE_MAX = named.SEM_VALUE_MAX

        def __init__(self, kind: int, value: int, most: int, name: str, unlink: bool) -> None:
            self.memory = mmap.mmap(-1, SEMAPHORE_BYTES)
            address = ctypes.addressof(ctypes.c_char.from_buffer(self.memory))
            initialise(ctypes.c_void_p(address), 1, value)
            self.lock = named._rebuild(address, kind, most, None)

        def __getattr__(self, name: str) -> Any:
            found = getattr(self.lock, name)
            return (lambda *args, **keys: getattr(self.lock, name)(*args, **keys)) if callable(found) else found

    vars(native)["SemLock"] = Unnamed
    importlib.import_module("multiprocessing.heap").Arena._dir_candidates = []
