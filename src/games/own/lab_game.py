"""Runs a user's game for the lab. Each line of input names a method of `Referee`, and gives its whole numbers."""

from __future__ import annotations

import binascii
import hashlib
import importlib.util
import inspect
import itertools
import json
import math
import os
import pickle
import random
import sys
from typing import Any

import lab_errors
from lab_host import MOVE_LIMIT, move_name, private_pipes

METHODS = ("get_start_state", "get_available_actions", "transition", "is_terminal_state", "evaluate_state")
LARGEST = 1e300


class GameError(Exception):
    """A rule of the interface that the game breaks."""


def load_class(path: str) -> Any:
    name = os.path.basename(path)[: -len(".py")]
    if name in sys.modules or "." in name:
        raise GameError(f"Python cannot import a game as {name}: rename its file")
    sys.path.insert(0, os.path.dirname(path))
    sys.argv = [path]
    spec: Any = importlib.util.spec_from_file_location(name, path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    # From the source, since cached bytecode could be older than the file that is hashed.
    exec(spec.loader.source_to_code(spec.loader.get_data(path), path), vars(module))
    classes = {value for value in vars(module).values() if inspect.isclass(value) and hasattr(value, "transition")}
    games = [one for one in classes if not any(issubclass(other, one) for other in classes - {one})]
    game = getattr(module, "Game", None) or (games[0] if len(games) == 1 else None)
    if game is None:
        raise GameError(f"it has {len(games)} classes with a transition method: call the one to play Game")
    missing = [method for method in METHODS if not hasattr(game, method)]
    if missing:
        raise GameError(f"its class {game.__name__} has no {' and no '.join(missing)}")
    return game


def is_own(path: str) -> bool:
    """Whether a file is the user's, and no part of Python, a package or the system."""
    installed = (sys.prefix + os.sep + "lib", sys.base_prefix + os.sep + "lib", "/proc/", "/sys/", "/dev/", "/etc/")
    is_package = any(part in path for part in ("site-packages", "dist-packages", "__pycache__"))
    return os.path.isfile(path) and not is_package and not path.lower().startswith(tuple(map(str.lower, installed)))


class Referee:
    def __init__(self, boot: dict[str, Any]) -> None:
        self.rules = json.loads(boot["rules"])
        self.read: set[str] = set()
        self.written: set[str] = set()
        if hasattr(sys, "addaudithook"):
            sys.addaudithook(self.on_event)
        random.seed(0)
        self.game_class = load_class(boot["path"])
        self.game: Any = None
        # Each position with its moves, by the lab's number for it.
        self.positions: dict[int, tuple[Any, list[Any]]] = {}
        # It runs in step with `random` for as long as the game draws nothing, which is a quick way to notice that.
        self.twin = random.Random()

    def on_event(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(args[0], (str, os.PathLike)):
            (self.written if args[2] & (os.O_WRONLY | os.O_RDWR) else self.read).add(os.path.abspath(args[0]))

    def own_modules(self) -> dict[str, str]:
        files = {name: vars(module).get("__file__") for name, module in list(sys.modules.items()) if module}
        return {name: os.path.abspath(path) for name, path in files.items() if path and is_own(os.path.abspath(path))}

    def greet(self) -> str:
        parameters = inspect.signature(self.game_class).parameters.values()
        keywords = [one.name for one in parameters if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)]
        keywords += ["*" for one in parameters if one.kind == one.VAR_KEYWORD]
        return json.dumps({"keywords": keywords, "modules": self.own_modules(), "files": json.loads(self.files())})

    def files(self) -> str:
        return json.dumps(sorted({*filter(is_own, self.read - self.written), *self.own_modules().values()}))

    def keep(self, state: Any, number: int, outcome: int = 0) -> str:
        """Says who is to move (1 or 2) or has won (3 or 4, and 0 for a draw), the number of moves, and `outcome`."""
        moves = []
        if self.game.is_terminal_state(state):
            status = self.ending(state)
        else:
            player = state.player_to_move()
            if player not in (0, 1):
                raise GameError(f"player_to_move() gave {player!r}, and must give 0 or 1")
            status, actions = 1 + int(player), self.game.get_available_actions(state)
            # The order of a set may differ from one process to the next.
            moves = sorted(actions, key=move_name) if isinstance(actions, (set, frozenset)) else list(actions)
        self.positions[number] = state, moves
        return f"[{status},{len(moves)},{outcome}]"

    def ending(self, state: Any) -> int:
        scores = self.game.evaluate_state(state)
        try:
            lead = float(scores[0]) - float(scores[1])
        except (TypeError, ValueError, LookupError):
            lead = math.nan
        if math.isnan(lead):
            raise GameError(f"evaluate_state() gave {scores!r}, and must give both players' scores")
        return 3 if lead > 0 else 4 if lead < 0 else 0

    def start(self, seed: int, number: int) -> str:
        random.seed(seed)
        self.positions.clear()
        self.game = self.game_class(**json.loads(json.dumps(self.rules)))
        return self.keep(self.game.get_start_state(), number)

    def play(self, seed: int, index: int, parent: int, number: int) -> str:
        random.seed(seed)
        state, moves = self.positions[parent]
        return self.keep(self.game.transition(state, moves[index]), number)

    def search(self, seed: int, parent: int, number: int) -> str:
        random.seed(seed)
        self.twin.seed(seed)
        return self.keep(self.positions[parent][0], number)

    def child(self, index: int, parent: int, number: int) -> str:
        state, moves = self.positions[parent]
        after, outcome = self.game.transition(state, moves[index]), 0
        if self.has_drawn():
            seen = f"{after} {self.ending(after) + 2 if self.game.is_terminal_state(after) else after.player_to_move()}"
            outcome = int.from_bytes(hashlib.sha256(seen.encode(errors="replace")).digest()[:7], "big") | 1
        return self.keep(after, number, outcome)

    def has_drawn(self) -> bool:
        if random.getrandbits(32) == self.twin.getrandbits(32):
            return False
        self.twin.setstate(random.getstate())
        return True

    def value(self, state: Any) -> str:
        value = self.game.heuristic(state) if hasattr(self.game, "heuristic") else 0.0
        self.has_drawn()
        if not hasattr(value, "__float__") or math.isnan(value):
            raise GameError(f"heuristic() gave {value!r}, and must give a number, for\n{state}")
        return repr(max(-LARGEST, min(float(value), LARGEST)))

    def heuristic(self, number: int) -> str:
        return self.value(self.positions[number][0])

    def child_heuristic(self, index: int, parent: int) -> str:
        state, moves = self.positions[parent]
        after = self.game.transition(state, moves[index])
        if self.game.is_terminal_state(after):
            self.has_drawn()
            return "null"
        return self.value(after)

    def describe(self, number: int) -> str:
        state, moves = self.positions[number]
        if all(getattr(type(state), name) is getattr(object, name) for name in ("__str__", "__repr__")):
            raise GameError(f"its class {type(state).__name__} has no __str__, which is the picture of a position")
        return json.dumps([str(state), [move_name(move)[:MOVE_LIMIT] for move in moves]])

    def pickled(self, number: int) -> str:
        # The oldest Python that a bot may have reads this protocol.
        pickled = pickle.dumps((self.game, self.positions[number][0]), protocol=4)
        return json.dumps(binascii.b2a_base64(pickled, newline=False).decode())


def main(boot: dict[str, Any]) -> None:
    requests, replies = private_pipes()
    referee = None
    # The first answer needs no question, which could have been read along with `boot`.
    for line in itertools.chain([b"greet"], requests):
        try:
            referee = referee or Referee(boot)
            method, *numbers = line.decode().split()
            reply = getattr(referee, method)(*map(int, numbers))
        except GameError as error:
            reply = "!" + json.dumps(f"{os.path.basename(boot['path'])}: {error}")
        except BaseException as error:
            report = lab_errors.report(error)
            reply = "!" + json.dumps(f"it raised an error\n{report.get('error') or report['machine']}")
        replies.write(reply.encode() + b"\n")
        replies.flush()
