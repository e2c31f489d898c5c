"""Imports a bot from its folder, with a spec's constants, arguments and attributes in place."""

from __future__ import annotations

import ast
import copy
import difflib
import importlib
import importlib.util
import os
import random
import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any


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


def seed(number: int) -> None:
    random.seed(number)
    if "numpy" in sys.modules:
        importlib.import_module("numpy.random").seed(number)


class Folder:
    """An import finder for the bot's own modules, which edits them in memory as they load.

    A constant is replaced right where it is assigned, so that default arguments, derived
    constants and `from module import *` all see the new value.
    """

    def __init__(self, module: str, constants: dict[str, Any], first_seed: int) -> None:
        self.path = os.getcwd()
        self.module = module
        self.constants = constants
        self.first_seed = first_seed
        self.replaced: set[str] = set()
        self.assigned: dict[str, set[str]] = {}

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            stem = os.path.join(self.path, *name.split("."))
            if spec.origin in (stem + ".py", os.path.join(stem, "__init__.py")):
                spec.loader = EditingLoader(name, spec.origin, self)
        return spec

    def key_for(self, module: str, name: str) -> str | None:
        """A bare name means the bot's own module if that assigns it, and else any that does."""
        if f"{module}.{name}" in self.constants:
            return f"{module}.{name}"
        is_meant = module == self.module or name not in self.assigned.get(self.module, ())
        return name if name in self.constants and is_meant else None

    def edit(self, module: str, tree: ast.Module) -> None:
        self.assigned[module] = {name for statement in tree.body for name in assigned_names(statement)}
        body = []
        for statement in tree.body:
            body.append(statement)
            for name in assigned_names(statement):
                key = self.key_for(module, name)
                if key is not None:
                    self.replaced.add(key)
                    body.append(ast.parse(f"{name} = {self.constants[key]!r}").body[0])
        tree.body = body
        # An import inside `decide` would come after the game's seeding.
        if "numpy" not in sys.modules and imports_numpy(tree) and importlib.util.find_spec("numpy"):
            importlib.import_module("numpy.random").seed(self.first_seed)

    def set_remaining(self, bot_module: ModuleType) -> None:
        """Sets what no top-level statement assigns: `Class.NAME`, or a name in a compiled module."""
        for key, value in self.constants.items():
            if key in self.replaced:
                continue
            first, _, rest = key.partition(".")
            if rest and not hasattr(bot_module, first) and importlib.util.find_spec(first):
                set_path(importlib.import_module(first), rest, value, "constant")
            elif rest or hasattr(bot_module, key):
                set_path(bot_module, key, value, "constant")
            else:
                raise unknown("constant", key, set().union(*self.assigned.values()), "constants")


class EditingLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, folder: Folder) -> None:
        super().__init__(name, path)
        self.folder = folder

    def get_code(self, fullname: str) -> CodeType:
        """Always from the source: cached bytecode could be older than the file that was hashed."""
        tree: Any = compile(self.get_data(self.path), self.path, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
        self.folder.edit(fullname, tree)
        return compile(tree, self.path, "exec", dont_inherit=True)


def assigned_names(node: ast.AST) -> Iterator[str]:
    """The module's variables that a top-level statement assigns."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.comprehension)):
        for child in ast.iter_child_nodes(node):
            yield from assigned_names(child)


def imports_numpy(tree: ast.Module) -> bool:
    for node in ast.walk(tree):
        name = node.name if isinstance(node, ast.alias) else node.module if isinstance(node, ast.ImportFrom) else None
        if name and name.partition(".")[0] == "numpy":
            return True
    return False


def flatten(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested tables as dotted keys, which is how they are written in a spec."""
    flat = {}
    for key, value in table.items():
        flat.update(flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value})
    return flat


def set_path(owner: Any, path: str, value: object, what: str) -> None:
    """Sets an attribute or a dictionary's item. It must exist, or a typo would sweep nothing."""
    name, _, rest = path.partition(".")
    is_dict = isinstance(owner, dict)
    if not (name in owner if is_dict else hasattr(owner, name)):
        known = map(str, owner) if is_dict else (key for key in dir(owner) if not callable(getattr(owner, key, None)))
        raise unknown(what, name, known, what + "s")
    if rest:
        set_path(owner[name] if is_dict else getattr(owner, name), rest, value, what)
    elif is_dict:
        owner[name] = value
    else:
        setattr(owner, name, value)


def import_file(file: str, folder: Folder) -> ModuleType:
    """By path, since the file's name may be no module name, or that of a standard module."""
    path = os.path.join(folder.path, file)
    loader = None if file.endswith((".so", ".pyc")) else EditingLoader(folder.module, path, folder)
    spec: Any = importlib.util.spec_from_file_location(folder.module, path, loader=loader)
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(folder.module, module)
    spec.loader.exec_module(module)
    return module


def load_class(boot: dict[str, Any]) -> Any:
    file = boot["file"]
    folder = Folder(file.partition(".")[0] if file else boot["module"], flatten(boot["constants"]), boot["seed"])
    sys.path.insert(0, folder.path)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), folder)
    sys.argv = [file or folder.module]
    seed(boot["seed"])
    module = import_file(file, folder) if file else importlib.import_module(folder.module)
    folder.set_remaining(module)
    bots = {name: value for name, value in vars(module).items() if callable(value) and hasattr(value, "decide")}
    if boot["class"] not in bots:
        raise unknown("class with a decide method called", boot["class"], bots, "class")
    return bots[boot["class"]]


def instantiate(bot_class: Any, boot: dict[str, Any]) -> Any:
    # Copies, so that what one game does to a list does not reach the next.
    bot = bot_class(**copy.deepcopy(boot["args"]))
    for path, value in flatten(copy.deepcopy(boot["attributes"])).items():
        set_path(bot, path, value, "attribute")
    return bot
