"""Answers the lab's JSON lines on behalf of a bot's class."""

from __future__ import annotations

import importlib
import json
import os
import signal
import sys
import traceback
from typing import Any, BinaryIO

import lab_loader

TRACEBACK_LIMIT = 3000
MOVE_LIMIT = 200

# Every move pays for these. `signal.signal` wraps the first in enum conversions that cost five
# times the call, and `json.loads` wraps the second in a guess at the encoding.
set_handler = importlib.import_module("_signal").signal
parse = json.JSONDecoder().raw_decode


class Late(BaseException):
    """Unwinds `decide` at the deadline, which spares a restart. The lab keeps the time itself."""


class Host:
    def __init__(self, boot: dict[str, Any]) -> None:
        self.boot = boot
        self.bot_class = lab_loader.load_class(boot)
        self.adapter = importlib.import_module("lab_adapter") if "lab_adapter" in boot["modules"] else None
        self.bot: Any = None
        self.deciding = False
        self.late_at: str | None = None

    def start(self, message: dict[str, Any]) -> dict[str, Any]:
        lab_loader.seed(message["seed"])
        if self.bot is None or not self.boot["keep_instance"]:
            self.bot = lab_loader.instantiate(self.bot_class, self.boot)
        return {"ready": True}

    def move(self, message: dict[str, Any]) -> dict[str, Any]:
        self.late_at = None
        try:
            reply = {"move": spell(self.decide(message))}
        except BaseException as error:
            reply = {"error": describe(error)}
        return reply if self.late_at is None else {"late": self.late_at}

    def end(self, message: dict[str, Any]) -> dict[str, Any]:
        try:
            if hasattr(self.bot, "cleanup"):
                self.bot.cleanup()
        except BaseException as error:
            return {"error": describe(error)}
        return {}

    def decide(self, message: dict[str, Any]) -> object:
        alarm = message.pop("alarm")
        question = self.adapter.question(message) if self.adapter else message
        # Set for every move, since some bots use this signal for their own timing.
        set_handler(signal.SIGALRM, self.on_alarm)
        try:
            self.deciding = True
            signal.setitimer(signal.ITIMER_REAL, alarm)
            return self.bot.decide(question)
        finally:
            self.deciding = False
            signal.setitimer(signal.ITIMER_REAL, 0)

    def on_alarm(self, number: int, frame: Any) -> None:
        if self.deciding:
            self.late_at = "It was at:\n" + format_frames(traceback.extract_stack(frame))
            raise Late


def spell(move: object) -> str:
    return str(move)[:MOVE_LIMIT]


def format_frames(frames: traceback.StackSummary) -> str:
    """Only the bot's own frames, and of a deep recursion only the innermost."""
    own = [frame for frame in frames if not frame.filename.startswith(("<lab_", "<frozen", "<string>"))]
    return "".join(traceback.format_list(own[-20:]))[-TRACEBACK_LIMIT:]


def describe(error: BaseException) -> str:
    frames = format_frames(traceback.extract_tb(error.__traceback__))
    cause = "".join(traceback.format_exception_only(type(error), error))[:TRACEBACK_LIMIT]
    return f"Traceback (most recent call last):\n{frames}{cause}".rstrip()


def refusal(error: BaseException) -> dict[str, Any]:
    """Why the bot cannot start: one line, and the remedy or the traceback."""
    if isinstance(error, lab_loader.Unusable):
        return {"error": error.cause, "help": error.remedy}
    cause = " ".join(f"{type(error).__name__}: {error}".split())[:MOVE_LIMIT]
    if not isinstance(error, ModuleNotFoundError):
        return {"error": cause, "help": describe(error)}
    missing = (error.name or "").partition(".")[0]
    return {
        "error": f"{cause} in Python {sys.version_info[0]}.{sys.version_info[1]}",
        "help": f"add the file to the bot's folder, install the package ({sys.executable} -m pip install {missing}), "
        "or set interpreter to a Python that has it",
    }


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


def serve(boot: dict[str, Any]) -> None:
    requests, replies = private_pipes()

    def send(reply: dict[str, Any]) -> None:
        text = f'{{"move":{json.dumps(reply["move"])}}}' if "move" in reply else json.dumps(reply)
        replies.write(text.encode() + b"\n")
        replies.flush()

    try:
        host = Host(boot)
        send({"ready": True})
        for line in requests:
            message, _ = parse(line.decode())
            send(getattr(host, message["type"])(message))
    except BaseException as error:
        send(refusal(error))
