"""Puts the lab's clock behind every way in which a bot can read the time or wait for it."""

from __future__ import annotations

import contextlib
import functools
import gc
import importlib.util
import signal
import sys
import time
from types import ModuleType
from typing import Any, Callable

from lab_clock import Clock

Function = Callable[..., Any]


class Builtin(functools.partial):  # type: ignore[type-arg]
    """Like the function that it stands for, it is pickled by name, and is not a method when a class holds it."""

    def __get__(self, instance: object, owner: object = None) -> Builtin:
        return self

    def __reduce__(self) -> Any:
        return vars(self)["__name__"]


def replace(owner: ModuleType, functions: dict[str, Function]) -> None:
    """Also in the modules that have imported them by name."""
    old = {name: getattr(owner, name) for name in functions if hasattr(owner, name)}
    new = {id(function): functools.update_wrapper(Builtin(functions[name]), function) for name, function in old.items()}
    for name, module in list(sys.modules.items()):
        if isinstance(module, ModuleType) and name != "lab_clock":
            members = object.__getattribute__(module, "__dict__")
            members.update({key: new[id(value)] for key, value in members.items() if id(value) in new})


def patch_time(clock: Clock, module: Any) -> None:
    epoch, sleep, now = module.time, module.sleep, clock.now

    def wall_reader(read: Function) -> Function:
        start = read() - (epoch() - clock.origin)
        return lambda: start + now()

    def cpu_reader(read: Function) -> Function:
        return lambda: read() * clock.scale

    def in_nanoseconds(read: Function) -> Function:
        return lambda *which: int(1e9 * read(*which))

    readers = {name: wall_reader(getattr(module, name)) for name in ("time", "monotonic", "perf_counter")}
    if hasattr(module, "clock_gettime"):
        read = module.clock_gettime
        cpu_clocks = {getattr(module, f"CLOCK_{owner}_CPUTIME_ID", None) for owner in ("PROCESS", "THREAD")}

        @functools.lru_cache(None)
        def reader_of(which: int) -> Function:
            return (cpu_reader if which in cpu_clocks or which < 0 else wall_reader)(lambda: read(which))

        readers["clock_gettime"] = lambda which: reader_of(which)()
    if clock.scale > 1:
        names = [name for name in ("process_time", "thread_time", "clock") if hasattr(module, name)]
        readers.update({name: cpu_reader(getattr(module, name)) for name in names})
    readers.update({f"{name}_ns": in_nanoseconds(read) for name, read in readers.items()})
    replace(module, {**readers, "sleep": lambda seconds: clock.wait(sleep, seconds + 0)})


def patch_os(clock: Clock, module: Any) -> None:
    times = module.times

    def scaled_times() -> Any:
        real = times()
        return type(real)((time.process_time(), 0.0, real[2] * clock.scale, real[3] * clock.scale, time.monotonic()))

    replace(module, {"times": scaled_times})


def patch_resource(clock: Clock, module: Any) -> None:
    usage = module.getrusage

    def scaled_usage(who: int) -> Any:
        real = usage(who)
        return type(real)((real[0] * clock.scale, real[1] * clock.scale, *real[2:]))

    replace(module, {"getrusage": scaled_usage})


def patch_datetime(clock: Clock, module: Any) -> None:
    """In the class itself: a subclass would not pass for it in pickles, or in libraries that are written in C."""
    members = gc.get_referents(vars(module.datetime))[0]
    # Python's cache of methods may still point to the old ones.
    module._replaced = members["now"], members["utcnow"]
    members["now"] = classmethod(lambda kind, tz=None: kind.fromtimestamp(time.time(), tz))
    members["utcnow"] = classmethod(lambda kind: kind.now(module.timezone.utc).replace(tzinfo=None))


def patch_threading(clock: Clock, module: Any) -> None:
    """Every wait of a condition, an event, a timer, a queue or a future is one for a lock."""
    allocate, join = module._allocate_lock, module.Thread.join

    class Lock:
        def __init__(self) -> None:
            self.lock = allocate()

        def acquire(self, blocking: bool = True, timeout: float = -1) -> Any:
            if timeout != -1:
                return clock.wait(lambda left: self.lock.acquire(blocking, left), timeout)
            return self.lock.acquire(False) or (blocking and clock.wait(lambda _: self.lock.acquire(), None))

        def __getattr__(self, name: str) -> Any:
            return getattr(self.lock, name)

        __enter__ = acquire

        def __exit__(self, *error: object) -> None:
            self.lock.release()

    def timed_join(thread: Any, timeout: float | None = None) -> None:
        clock.wait(lambda left: join(thread, left), timeout, lambda _: not thread.is_alive())

    module._allocate_lock, module.Thread.join = Lock, timed_join
    if clock.scale > 1:
        module.Lock = Lock


def patch_select(clock: Clock, module: Any) -> None:
    select = module.select

    def timed_select(readers: Any, writers: Any, others: Any, timeout: float | None = None) -> Any:
        return clock.wait(lambda left: select(readers, writers, others, left), timeout, any)

    replace(module, {"select": timed_select})


def patch_selectors(clock: Clock, module: Any) -> None:
    """These serve `asyncio` and `multiprocessing`. The plain selector calls `select.select`."""

    def timed(select: Function) -> Function:
        return lambda selector, timeout=None: clock.wait(lambda left: select(selector, left), timeout)

    for name in ("PollSelector", "EpollSelector", "KqueueSelector"):
        if hasattr(module, name):
            getattr(module, name).select = timed(getattr(module, name).select)


class Alarm:
    """`SIGALRM` comes by the wall, and reaches the bot's handler once it is due on the bot's clock too."""

    def __init__(self, clock: Clock, module: Any) -> None:
        self.clock, self.set_real, self.get_real = clock, module.setitimer, module.getitimer
        self.set_handler, self.get_handler = module.signal, module.getsignal
        self.end: float | None = None
        self.interval = 0.0
        self.handler: Any = None
        self.signal(signal.SIGALRM, self.get_handler(signal.SIGALRM))
        names = ("setitimer", "getitimer", "alarm", "signal", "getsignal")
        replace(module, {name: getattr(self, name) for name in names})

    def signal(self, number: int, handler: Any) -> Any:
        old = self.getsignal(number)
        self.set_handler(number, self.ring if number == signal.SIGALRM and callable(handler) else handler)
        if number == signal.SIGALRM:
            self.handler = handler
        return old

    def getsignal(self, number: int) -> Any:
        return self.handler if number == signal.SIGALRM else self.get_handler(number)

    def getitimer(self, which: int) -> tuple[float, float]:
        if which == signal.ITIMER_REAL:
            return (0.0, 0.0) if self.end is None else (max(self.end - self.clock.now(), 0.0), self.interval)
        left, interval = self.get_real(which)
        return left * self.clock.scale, interval * self.clock.scale

    def setitimer(self, which: int, seconds: float, interval: float = 0.0) -> tuple[float, float]:
        old = self.getitimer(which)
        if which == signal.ITIMER_REAL:
            self.end, self.interval = self.clock.now() + seconds if seconds else None, interval
            interval = 0.0
        self.set_real(which, seconds / self.clock.scale, interval / self.clock.scale)
        return old

    def alarm(self, seconds: int) -> int:
        return round(self.setitimer(signal.ITIMER_REAL, seconds)[0])

    def ring(self, number: int, frame: Any) -> None:
        left = self.getitimer(signal.ITIMER_REAL)[0]
        # A bot that only waits for the alarm uses no CPU time, so the rest is measured as a wait.
        self.clock.has_waited = left > 0
        self.setitimer(signal.ITIMER_REAL, left or self.interval, self.interval)
        if not left:
            self.handler(number, frame)


class Patcher:
    """An import finder and loader, so that a bot pays only for the modules that it uses."""

    def __init__(self, clock: Clock, patches: dict[str, Function]) -> None:
        self.clock, self.patches = clock, patches

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        patch = self.patches.pop(name, None)
        if patch is None:
            return None
        spec: Any = importlib.util.find_spec(name)
        self.patches[name] = patch
        if spec:
            spec.loader_state, spec.loader = (spec.loader_state, spec.loader), self
        return spec

    def create_module(self, spec: Any) -> Any:
        spec.loader_state, loader = spec.loader_state
        spec.loader = loader
        module = importlib.util.module_from_spec(spec)
        spec.loader = self
        return module

    def exec_module(self, module: Any) -> None:
        module.__spec__.loader = module.__loader__
        module.__loader__.exec_module(module)
        self.patch(module.__name__, module)

    def patch(self, name: str, module: ModuleType) -> None:
        # A bot's own module may have the name.
        with contextlib.suppress(AttributeError, KeyError):
            self.patches[name](self.clock, module)


def install(boot: dict[str, Any]) -> Clock:
    clock = Clock(boot["time_scale"], boot["epoch"])
    patches: dict[str, Function] = {
        "time": patch_time,
        "signal": Alarm,
        "datetime": patch_datetime,
        "threading": patch_threading,
        "select": patch_select,
        "selectors": patch_selectors,
    }
    if clock.scale > 1:
        patches.update({"os": patch_os, "resource": patch_resource})
        sys.setswitchinterval(sys.getswitchinterval() / clock.scale)
    patcher = Patcher(clock, patches)
    for name in patches:
        if name in sys.modules:
            patcher.patch(name, sys.modules[name])
    sys.meta_path.insert(0, patcher)
    return clock
