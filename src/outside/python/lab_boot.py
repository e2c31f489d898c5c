"""Makes the modules that the lab has sent importable, and starts the host or readies a worker."""

from __future__ import annotations

import importlib.util
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

boot: dict[str, Any] = globals()["boot"]


class SentModules:
    """An import finder and loader. It is asked last, so a bot's own modules come first."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        loader: Any = self
        return importlib.util.spec_from_loader(name, loader) if name in boot["modules"] else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        exec(compile(boot["modules"][name], f"<{name}>", "exec", dont_inherit=True), vars(module))


sys.meta_path.append(SentModules())
importlib.import_module(boot.get("main", "lab_host")).main(boot)
