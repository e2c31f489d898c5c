"""Answers the lab's JSON lines on behalf of a bot's class."""

from __future__ import annotations

import functools
import gc
import importlib
import json
import os
import sys
import traceback
from typing import Any, BinaryIO

import lab_errors
import lab_interrupt
import lab_loader
import lab_time
import lab_workers
from lab_settings import Settings

MOVE_LIMIT = 200

# Every move pays for this, and `json.loads` would add a guess at the encoding.
parse = json.JSONDecoder().raw_decode


class Late(BaseException):
    """Unwinds `decide` when the lab says that its time is up, which spares a restart."""


class Host:
    def __init__(self, boot: dict[str, Any]) -> None:
        self.bot: Any = None
        self.deciding = False
        self.late_at: str | None = None
        self.process = os.getpid()
        lab_interrupt.listen(self.on_late)
        self.clock = lab_time.install(boot)
        self.took = 0.0
        self.place = {"folder": os.getcwd(), "file": sys.argv[1] if sys.argv[1:] else None}
        # What loading a bot changes.
        self.before = set(sys.modules), list(sys.path), list(sys.meta_path), dict(os.environ)
        self.load(boot)

    def load(self, boot: dict[str, Any]) -> None:
        self.boot = boot
        self.settings = Settings(boot)
        boot.update(self.place)
        lab_workers.prepare(boot)
        self.bot_class = lab_loader.load_class(boot, self.settings)
        self.adapter = importlib.import_module("lab_adapter") if "lab_adapter" in boot["modules"] else None
        if self.clock.scale > 1:
            # One pass of the collector over all that has been imported could take a whole move.
            gc.freeze()

    def reload(self, boot: dict[str, Any]) -> dict[str, Any]:
        """Loads the same bot with other settings, if it can be as in a new process."""
        self.bot = self.bot_class = self.adapter = None
        modules, sys.path[:], sys.meta_path[:], environment = self.before
        unload = importlib.import_module("lab_unload").unload
        if "lab_own_game" in boot["modules"] or not unload(boot["modules"], modules):
            return {"ready": False}
        os.chdir(str(self.place["folder"]))
        for name in os.environ.keys() - environment:
            del os.environ[name]
        os.environ.update(environment)
        del boot["token"]
        self.load(boot)
        return {"ready": True}

    def start(self, message: dict[str, Any]) -> dict[str, Any]:
        lab_loader.seed(message["seed"])
        if self.bot is None or not self.boot["keep_instance"]:
            self.bot = self.settings.instantiate(self.bot_class)
        warnings, own = sorted(self.settings.warnings), self.settings.own
        return {"ready": True, "warnings": warnings, "own": own, "leaves_out_waits": self.clock.leaves_out_waits()}

    def move(self, message: dict[str, Any]) -> dict[str, Any]:
        self.late_at = None
        try:
            reply: dict[str, Any] = {"move": move_name(self.decide(message))[:MOVE_LIMIT]}
        except BaseException as error:
            reply = lab_errors.report(error)
        reply = reply if self.late_at is None else {"late": self.late_at}
        return {**reply, "took": self.took} if self.clock.scale > 1 else reply

    def end(self, message: dict[str, Any]) -> dict[str, Any]:
        try:
            if hasattr(self.bot, "cleanup"):
                self.bot.cleanup()
        except BaseException as error:
            return lab_errors.report(error)
        return {}

    def decide(self, message: dict[str, Any]) -> object:
        question = self.adapter.question(message) if self.adapter else message
        self.clock.reset(next_check=0)
        begun = self.clock.now() if self.clock.scale > 1 else None
        try:
            self.deciding = True
            return self.bot.decide(question)
        finally:
            self.deciding = False
            if begun is not None:
                self.took = (self.clock.now() - begun) / self.clock.scale

    def on_late(self, number: int, frame: Any) -> None:
        # A forked worker inherits this handler.
        if self.deciding and os.getpid() == self.process:
            self.late_at = "It was at:\n" + lab_errors.format_frames(traceback.extract_stack(frame))
            raise Late


def move_name(move: object) -> str:
    """A move is what it is equal to. A member of an enum of strings or numbers would print its own name instead."""
    if isinstance(move, str):
        return str.__str__(move)
    return str(int(move) if isinstance(move, int) and not isinstance(move, bool) else move)


def line_of(reply: dict[str, Any]) -> bytes:
    return json.dumps(reply).encode() + b"\n"


@functools.lru_cache(1024)
def move_line(move: str) -> bytes:
    return line_of({"move": move})


def private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Takes the lab's pipes away from the bot: its stdin is empty, and its prints go to stderr."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A sandbox may have no /dev/null.
    nothing, unused = os.pipe()
    os.close(unused)
    os.dup2(nothing, 0)
    os.dup2(2, 1)
    for stream in (sys.stdout, sys.stderr):
        text: Any = stream
        text.reconfigure(encoding="utf-8", errors="backslashreplace")
    return requests, replies


def main(boot: dict[str, Any]) -> None:
    requests, replies = private_pipes()

    def send(reply: dict[str, Any]) -> None:
        replies.write(move_line(reply["move"]) if len(reply) == 1 and "move" in reply else line_of(reply))
        replies.flush()

    # Only an error from before the bot's own code has run can come with this.
    token = boot.pop("token")
    try:
        if "lab_own_game" in boot["modules"]:
            importlib.import_module("lab_adapter").load(boot["sandboxed"])
    except Exception as error:
        return send({**lab_errors.report(error), "token": token})
    del token

    try:
        host = Host(boot)
        send({"ready": True})
        for line in requests:
            message, _ = parse(line.decode())
            # Only a boot message has no type.
            send(getattr(host, message.get("type", "reload"))(message))
    except BaseException as error:
        send(lab_errors.refusal(error))
