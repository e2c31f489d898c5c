"""A spec's constants, arguments and attributes, each in the type that the bot's own value has."""

from __future__ import annotations

import ast
import contextlib
import copy
import enum
import importlib
import json
from typing import Any

from lab_errors import unknown

# Stands for the bot's own value, where the lab only wants to be told it.
KEEP: Any = object()
FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Settings:
    def __init__(self, boot: dict[str, Any]) -> None:
        self.args: dict[str, Any] = json.loads(boot["args"])
        self.attributes = flatten(json.loads(boot["attributes"]))
        self.constants = flatten(json.loads(boot["constants"]))
        self.warnings: set[str] = set()
        self.own: dict[str, Any] = {}
        self.asked_args: list[str] = []
        for key in boot["asked"] or ():
            table, _, name = key.partition(".")
            if table == "args":
                self.asked_args.append(name)
            else:
                getattr(self, table)[name] = KEEP

    def replace(self, key: str, old: Any, new: Any) -> Any:
        """What the setting `key` becomes, where the bot has `old` and the spec says `new`."""
        if new is KEEP:
            with contextlib.suppress(TypeError, ValueError, AttributeError):
                plain = old.name if isinstance(old, enum.Enum) else old
                self.own[key] = json.loads(json.dumps(plain, allow_nan=False, default=lambda array: array.tolist()))
            return old
        # A copy, so that what one game does to a list does not reach the next.
        new = copy.deepcopy(new)
        if isinstance(new, str) and not isinstance(old, str):
            new = self.read(key, old, new)
        return type(old)(new) if isinstance(new, list) and type(old) is tuple else new

    def read(self, key: str, old: Any, text: str) -> Any:
        """TOML takes Python's spellings, such as `False`, `None` and `(1, 2)`, for text."""
        if isinstance(old, enum.Enum) and text in type(old).__members__:
            return type(old)[text]
        if isinstance(old, int) and old in (0, 1) and text.lower() in FLAGS:
            return FLAGS[text.lower()]
        if old is not None or text in ("True", "False", "None"):
            with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return ast.literal_eval(text)
        if old is not None:
            hint = "write true or false" if isinstance(old, bool) else "check that this is meant"
            self.warnings.add(f"{key} is set to the text {text[:60]!r}, where the bot has {old!r:.60}: {hint}")
        return text

    def set_path(self, owner: Any, path: str, table: str, key: str) -> None:
        """Sets an attribute or a dictionary's item. It must exist, or a typo would sweep nothing."""
        name, _, rest = path.partition(".")
        is_dict = isinstance(owner, dict)
        items = {str(item): item for item in owner} if is_dict else {}
        if not (name in items if is_dict else hasattr(owner, name)):
            known = items if is_dict else (other for other in dir(owner) if not callable(getattr(owner, other, None)))
            raise unknown(table[:-1], name, known, table)
        old = owner[items[name]] if is_dict else getattr(owner, name)
        if rest:
            self.set_path(old, rest, table, key)
        elif is_dict:
            owner[items[name]] = self.replace(f"{table}.{key}", old, getattr(self, table)[key])
        else:
            setattr(owner, name, self.replace(f"{table}.{key}", old, getattr(self, table)[key]))

    def instantiate(self, bot_class: Any) -> Any:
        defaults = constructor_defaults(bot_class) if self.args or self.asked_args else {}
        for name, default in flatten(defaults).items():
            if name in self.asked_args:
                self.replace(f"args.{name}", default, KEEP)
        args = {name: self.replace(f"args.{name}", defaults.get(name), value) for name, value in self.args.items()}
        bot = bot_class(**args)
        for path in self.attributes:
            self.set_path(bot, path, "attributes", path)
        return bot


def constructor_defaults(bot_class: Any) -> dict[str, Any]:
    # Imported only here, as it is slow to load.
    inspect = importlib.import_module("inspect")
    try:
        parameters = inspect.signature(bot_class).parameters.values()
    except (TypeError, ValueError):
        return {}
    return {parameter.name: parameter.default for parameter in parameters if parameter.default is not parameter.empty}


def flatten(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested tables as dotted keys, which is how they are written in a spec."""
    flat = {}
    for key, value in table.items():
        flat.update(flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else {f"{prefix}{key}": value})
    return flat
