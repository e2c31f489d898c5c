"""Imports a bot from its folder, with a spec's constants in place."""

from __future__ import annotations

import ast
import gc
import importlib
import importlib.util
import os
import random
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import PathFinder, SourceFileLoader
from types import CodeType, FunctionType, ModuleType
from typing import Any

from lab_errors import unknown
from lab_settings import Settings

latest_seed = 0


def seed(number: int) -> None:
    global latest_seed
    latest_seed = number
    random.seed(number)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(number)


class SeedingLoader(SourceFileLoader):
    """numpy loads `numpy.random` at its first use, which may be in the middle of a game."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        module.seed(latest_seed)


def import_package(name: str) -> None:
    """What a package makes as it loads is there to stay, so the collector need look at it neither now nor later."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        importlib.import_module(name)
        gc.freeze()
    finally:
        if was_enabled:
            gc.enable()


class Folder:
    """An import finder for the bot's own modules, which edits them in memory as they load.

    A constant is replaced right where it is assigned, so that default arguments, derived
    constants and `from module import *` all see the new value.
    """

    def __init__(self, boot: dict[str, Any], settings: Settings) -> None:
        self.path: str = boot["folder"]
        self.file: str | None = boot["file"]
        self.module: str = self.file.partition(".")[0] if self.file else boot["module"]
        self.settings = settings
        self.constants = settings.constants
        self.replaced: set[str] = set()
        self.assigned: dict[str, set[str]] = {}

    def install(self) -> None:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        # For the statements that `edit` adds.
        globals()["constant"] = self.constant

    def constant(self, key: str, old: Any) -> Any:
        return self.settings.replace(f"constants.{key}", old, self.constants[key])

    def file_spec(self) -> Any:
        path = os.path.join(self.path, self.file or "")
        loader = None if path.endswith((".so", ".pyc")) else EditingLoader(self.module, path, self)
        return importlib.util.spec_from_file_location(self.module, path, loader=loader)

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> Any:
        if self.file and name == self.module:
            return self.file_spec()
        stem = os.path.join(self.path, *name.split("."))
        if path is None:
            # This shows the lab that such a file, if it were added, would change the bot.
            os.path.exists(stem + ".py")
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            if name == "numpy.random":
                spec.loader = SeedingLoader(name, spec.origin)
            is_named = any(key.rpartition(".")[0] == name for key in self.constants)
            if is_named or spec.origin in (stem + ".py", os.path.join(stem, "__init__.py")):
                spec.loader = EditingLoader(name, spec.origin, self)
        return spec

    def key_for(self, module: str, name: str) -> str | None:
        """A bare name means the bot's own module if that assigns it, and else any that does."""
        if f"{module}.{name}" in self.constants:
            return f"{module}.{name}"
        if name not in self.constants:
            return None
        if self.module not in self.assigned:
            # A worker may load a helper first.
            self.assigned[self.module] = set()
            own = self.find_spec(self.module, [self.path])
            if own and isinstance(own.loader, EditingLoader):
                own.loader.get_code(self.module)
        return name if module == self.module or name not in self.assigned[self.module] else None

    def edit(self, module: str, tree: ast.Module) -> None:
        self.assigned[module] = {name for statement in tree.body for name in assigned_names(statement)}
        body = []
        for statement in tree.body:
            body.append(statement)
            for name in assigned_names(statement):
                key = self.key_for(module, name)
                if key is not None:
                    self.replaced.add(key)
                    call = f"__import__('lab_loader').constant({key!r}, globals().get({name!r}))"
                    body.append(ast.parse(f"{name} = {call}").body[0])
        tree.body = body
        # An import inside `decide` would be on the bot's clock.
        for package in numpy_packages(tree):
            if package not in sys.modules and importlib.util.find_spec("numpy"):
                import_package(package)

    def set_remaining(self, bot_module: ModuleType) -> None:
        """Sets what no top-level statement assigns: `Class.NAME`, or a name in a compiled module."""
        for key in self.constants:
            if key in self.replaced:
                continue
            self.replaced.add(key)
            first, _, rest = key.partition(".")
            if rest and not hasattr(bot_module, first) and importlib.util.find_spec(first):
                self.settings.set_path(importlib.import_module(first), rest, "constants", key)
            elif rest or hasattr(bot_module, key):
                self.settings.set_path(bot_module, key, "constants", key)
            else:
                raise unknown("constant", key, set().union(*self.assigned.values()), "constants")


class EditingLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, folder: Folder) -> None:
        super().__init__(name, path)
        self.folder = folder

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        if self.name == self.folder.module:
            self.folder.set_remaining(module)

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


def numpy_packages(tree: ast.Module) -> list[str]:
    """`numpy` if the module imports it, and `numpy.random` if it also seems to use that."""
    imported: set[str] = set()
    words = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imported.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            imported.update(f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Attribute):
            words.add(node.attr)
    parts = {part for name in imported if name.partition(".")[0] == "numpy" for part in name.split(".")}
    return ["numpy", "numpy.random"][: 1 + ("random" in parts | words)] if parts else []


def load_class(boot: dict[str, Any], settings: Settings) -> Any:
    functions = importlib.import_module("lab_functions") if boot["function"] else None
    folder = Folder(boot, settings)
    folder.install()
    sys.path.insert(0, folder.path)
    sys.argv = [folder.file or folder.module]
    seed(boot["seed"])
    if folder.file:
        # By path, since the file's name may be that of a standard module which is loaded already.
        spec = folder.file_spec()
        module = importlib.util.module_from_spec(spec)
        sys.modules.setdefault(folder.module, module)
        spec.loader.exec_module(module)
    else:
        module = importlib.import_module(folder.module)
    folder.set_remaining(module)
    if functions:
        own = {name: value for name, value in vars(module).items() if isinstance(value, FunctionType)}
        if not callable(getattr(module, boot["function"], None)):
            raise unknown("function called", boot["function"], own, "function")
        return functions.bot_class(getattr(module, boot["function"]))
    bots = {name: value for name, value in vars(module).items() if callable(value) and hasattr(value, "decide")}
    if boot["class"] not in bots:
        raise unknown("class with a decide method called", boot["class"], bots, "class")
    return bots[boot["class"]]
