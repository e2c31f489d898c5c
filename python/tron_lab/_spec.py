"""Python values as the TOML of a spec, so that the lab checks them, and quotes them in its errors."""

import json
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeGuard

import numpy as np

from ._errors import InputError


def toml_value(value: object) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return repr(value)
    if isinstance(value, str):
        # What JSON leaves as it is and TOML does not take: DEL, and surrogates, which the lab then refuses.
        text = json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
        return text.encode(errors="backslashreplace").decode()
    if isinstance(value, Mapping):
        return "{ " + ", ".join(assignments(value)) + " }"
    if isinstance(value, Iterable) and not isinstance(value, bytes | set | frozenset):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    raise InputError(f"a spec cannot hold {value!r}: give text, a number, True or False, a path, a list or a dict")


def assignments(table: Mapping[Any, object]) -> Iterator[str]:
    """A key whose value is None is left out."""
    for key, value in table.items():
        if value is not None:
            name = key if re.fullmatch(r"[A-Za-z0-9_-]+", str(key)) else toml_value(str(key))
            yield f"{name} = {toml_value(value)}"


def toml(spec: Mapping[str, object]) -> str:
    return "\n".join(assignments(spec)) + "\n"


def is_map_text(item: object) -> TypeGuard[str]:
    return isinstance(item, str) and "\n" in item


@contextmanager
def with_map_files(keys: Mapping[str, object]) -> Iterator[Mapping[str, object]]:
    """`keys`, in whose `maps` each map that is given as text has become a file."""
    maps = keys.get("maps")
    items = list(maps) if isinstance(maps, list | tuple) else [maps]
    if not any(map(is_map_text, items)):
        yield keys
        return
    with tempfile.TemporaryDirectory() as folder:
        for number, item in enumerate(items):
            if is_map_text(item):
                items[number] = path = Path(folder, f"map_{number}.txt")
                path.write_text(item, encoding="utf-8")
        yield {**keys, "maps": items}
