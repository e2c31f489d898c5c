"""The time that a bot sees. It stands still while the machine keeps the bot waiting, and runs `scale` times as fast."""

from __future__ import annotations

import _thread
import contextlib
import math
import os
import sys
from time import perf_counter, process_time, time
from typing import Any, Callable

# The CPU clock costs twenty times as much to read as the wall's, so it is read at most this often.
CHECK_INTERVAL = 200e-6
# A shorter gap between the two clocks is not worth a look at its cause.
SHORT_GAP = 50e-6
# Windows counts CPU time in steps of 16 ms, which is as long as a scaled move.
HAS_FINE_CPU_CLOCK = sys.platform != "win32"


class RunQueue:
    """How long this process's threads have waited for a processor, where the system tells."""

    def __init__(self) -> None:
        self.seen: dict[str, int] = {}
        self.main: int | None = None
        self.sleeps = 0
        # Wine shows that file to a Python for Windows, which has no `resource`.
        with contextlib.suppress(OSError, ImportError):
            self.usage = __import__("resource").getrusage
            # The bot may have a `resource.py` of its own.
            del sys.modules["resource"]
            main = os.open("/proc/self/schedstat", os.O_RDONLY)
            # A kernel without these statistics shows zeros.
            self.main = main if int(os.pread(main, 100, 0).split()[2]) else None

    def newly_waited(self) -> float:
        waits = {}
        with contextlib.suppress(OSError, IndexError, ValueError):
            if self.main is not None:
                waits[str(os.getpid())] = int(os.pread(self.main, 100, 0).split()[1])
            for thread in os.listdir("/proc/self/task") if waits and _thread._count() else ():
                with open(f"/proc/self/task/{thread}/schedstat", "rb") as file:
                    waits[thread] = int(file.read().split()[1])
        new = sum(wait - self.seen.get(thread, 0) for thread, wait in waits.items())
        self.seen.update(waits)
        if self.main is None:
            return 0
        # If no thread has slept, every wait was for a processor, also where a virtual machine had lost its own.
        before, self.sleeps = self.sleeps, self.usage(0).ru_nvcsw
        return math.inf if self.sleeps == before else new / 1e9


class Clock:
    """It is the same in every process of a bot, but for the waits that the host leaves out during one move."""

    def __init__(self, scale: float, origin: float) -> None:
        self.scale, self.origin = scale, origin
        self.zero = perf_counter() - (time() - origin)
        self.queue = RunQueue()
        self.follows_cpu = scale > 1 and HAS_FINE_CPU_CLOCK
        self.latest = 0.0
        # The threads that are in `wait`, and whether one has been since the last check.
        self.waiting, self.has_waited = 0, False
        self.reset(math.inf)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=lambda: self.reset(math.inf))

    def leaves_out_waits(self) -> bool:
        return self.follows_cpu or self.queue.main is not None

    def reset(self, next_check: float) -> None:
        """Catches up with the wall. The host checks from the start of each move, and a worker never."""
        self.left_out, self.next_check = 0.0, next_check
        self.checked: tuple[float, float] | None = None

    def now(self, at_most: float = math.inf) -> float:
        """The seconds since `origin`. Whatever would take it beyond `at_most` is left out."""
        wall = perf_counter()
        if wall > self.next_check:
            self.check(wall)
        now = (wall - self.zero - self.left_out) * self.scale
        if now > at_most and self.checked:
            self.left_out += (now - at_most) / self.scale
            now = at_most
        if now > self.latest:
            self.latest = now
        return self.latest

    def check(self, wall: float) -> None:
        """Time without a processor was the bot's own if it slept, and the machine's if it was ready to run."""
        self.next_check, cpu = wall + CHECK_INTERVAL, process_time()
        before, self.checked = self.checked, (wall, cpu)
        has_waited, self.has_waited = self.has_waited, self.waiting > 0
        gap = max(wall - before[0] - (cpu - before[1]), 0) if before else 0
        queued = self.queue.newly_waited() if gap > SHORT_GAP or not before else 0
        self.left_out += gap if self.follows_cpu and not has_waited else min(gap, queued)

    def wait(self, attempt: Callable[[Any], Any], timeout: float | None, is_done: Callable[[Any], bool] = bool) -> Any:
        """Calls `attempt` with a timeout on the wall until it is done, or `timeout` has passed on this clock."""
        if timeout is not None and timeout <= 0:
            return attempt(timeout)
        now = self.now()
        self.waiting += 1
        self.has_waited = True
        try:
            if timeout is None:
                return attempt(None)
            end = now + timeout
            while True:
                result = attempt((end - now) / self.scale)
                # Waking up takes the system a while, which is not the bot's time.
                now = self.now(end)
                if is_done(result) or now >= end:
                    return result
        finally:
            self.waiting -= 1
