"""Describes a bot's errors to its author."""

from __future__ import annotations

import difflib
import errno
import re
import sys
import traceback
from collections.abc import Iterable
from typing import Any

# In bytes. Together they fit into an entry of the lab's log.
FRAMES_LIMIT = 1900
MESSAGE_LIMIT = 900
CAUSE_LIMIT = 200

# The errors, and the lines with a syntax error, that code for Python 2 typically meets.
PYTHON_2 = (
    r"Missing parentheses in call to|leading zeros in decimal|multiple exception types|inconsistent use of tabs"
    r"|name '(xrange|raw_input|unicode|basestring|long|reduce|cmp|unichr)' is not defined"
    r"|no attribute '(iteritems|itervalues|iterkeys|has_key|maxint|izip|imap|ifilter)'"
    r"|No module named '(Queue|cPickle|sets|StringIO|cStringIO|__builtin__|ConfigParser|Tkinter)'"
    r"|'cmp' is an invalid keyword|(?m:^ *(print\s+[^\s(=]|except\s+[\w.]+\s*,\s*\w+\s*:|raise\s+\w+\s*,))"
    r"|<>|lambda\s*\("
)
PYTHON_2_HINT = "this looks like Python 2 code, and the lab runs Python 3: convert it, for example with 2to3"


class Unusable(Exception):
    """The spec and the bot's code do not fit together."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy


def unknown(what: str, name: str, known: Iterable[str], key: str) -> Unusable:
    names = sorted(other for other in known if not other.startswith("__"))
    guess = "".join(f': did you mean "{close}"?' for close in difflib.get_close_matches(name, names, n=1))
    return Unusable(
        f'it has no {what} "{name}"{guess}', f"for {key}, choose from: {', '.join(names[:40]) or 'nothing'}"
    )


def format_frames(frames: traceback.StackSummary) -> str:
    """Only the bot's own frames, and of a deep recursion only the innermost."""
    own = [frame for frame in frames if not frame.filename.startswith(("<lab_", "<frozen", "<string>"))]
    return encoded("".join(traceback.format_list(own[-20:])))[-FRAMES_LIMIT:].decode(errors="ignore")


def encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def message(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return "(its __str__ failed)"


def is_python_2(error: BaseException) -> bool:
    line = error.text if isinstance(error, SyntaxError) else None
    return re.search(PYTHON_2, f"{message(error)}\n{line or ''}"[:MESSAGE_LIMIT]) is not None


def report(error: BaseException) -> dict[str, Any]:
    """The reply for an error in a game. A full disk is not the bot's fault."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.ENFILE):
        return {"machine": str(error)[:CAUSE_LIMIT]}
    frames = format_frames(traceback.extract_tb(error.__traceback__))
    cause = encoded("".join(traceback.format_exception_only(type(error), error)))[:MESSAGE_LIMIT].decode(
        errors="ignore"
    )
    hint = PYTHON_2_HINT if is_python_2(error) else ""
    return {"error": f"Traceback (most recent call last):\n{frames}{cause}{hint}".rstrip()}


def refusal(error: BaseException) -> dict[str, Any]:
    """Why the bot cannot start: one line, and the remedy or the traceback."""
    if isinstance(error, Unusable):
        return {"error": error.cause, "help": error.remedy}
    cause = " ".join(f"{type(error).__name__}: {message(error)}".split())[:CAUSE_LIMIT]
    reply = report(error)
    if is_python_2(error):
        return {"error": f"{cause} (Python 2 code?)", "help": reply.get("error")}
    if not isinstance(error, ModuleNotFoundError):
        return {**reply, "error": cause, "help": reply.get("error")}
    missing = (error.name or "").partition(".")[0]
    return {
        "error": f"{cause} in Python {sys.version_info[0]}.{sys.version_info[1]}",
        "help": f"add the file to the bot's folder, install the package ({sys.executable} -m pip install {missing}), "
        "or set interpreter to a Python that has it",
    }
