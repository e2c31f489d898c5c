"""Makes the modules that the lab has sent importable, and starts the host or readies a worker."""

from __future__ import annotations

import contextlib
import functools
import importlib.util
import marshal
import os
import sys
from importlib.machinery import ModuleSpec
from importlib.util import MAGIC_NUMBER
from types import CodeType, ModuleType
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
        exec(compiled(module.__name__), vars(module))


@functools.lru_cache(None)
def compiled(name: str) -> CodeType:
    """A bot's first process leaves the code in the scratch folder for its later ones, unless they are in a sandbox."""
    folder = None if boot.get("sandboxed") else boot.get("scratch")
    cached = folder and os.path.join(folder, f"{name}.{MAGIC_NUMBER.hex()}")
    with contextlib.suppress(OSError, EOFError, ValueError, TypeError), open(cached or "", "rb") as file:
        code: CodeType = marshal.loads(file.read())
        return code
    code = compile(boot["modules"][name], f"<{name}>", "exec", dont_inherit=True)
    if folder and cached:
        with contextlib.suppress(OSError):
            os.makedirs(folder, exist_ok=True)
            with open(f"{cached}.{os.getpid()}", "wb") as draft:
                draft.write(marshal.dumps(code))
            os.replace(draft.name, cached)
    return code


sys.meta_path.append(SentModules())
importlib.import_module(boot.get("main", "lab_host")).main(boot)
