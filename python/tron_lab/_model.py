"""A network from numpy or torch as a model for the lab's own searches."""

import os
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from _tron_lab import native

from ._errors import InputError
from ._job import AnyPath, new_lab

Layer = tuple[NDArray[np.float32], NDArray[np.float32]]


def save_model(
    path: AnyPath,
    layers: Any,
    features: Iterable[str] | None = None,
    *,
    tanh: bool = True,
    game: Literal["tron", "lightbike"] = "tron",
) -> None:
    """Writes a value network as a model, for `eval = "learned"`, `State.value` and `export`.

    `layers` is a list of `(weights, bias)`, with a row of weights for each input, as in `x @ weights + bias`. It may
    also be torch's `Sequential` or `Linear`. A ReLU follows each layer but the last, which has one output: how good
    the position is for the player to move. There may be two hidden layers, of up to 1,024 units.

    `features` name the inputs: any of `FEATURES` in any order, and by default all. The value is the tanh of the output,
    or with `tanh=False` the output cut off at ±1. Searches use the output itself.
    """
    if game not in ("tron", "lightbike"):
        raise InputError(f"a model is for tron or lightbike, not {game!r}")
    names = list(native.FEATURES if features is None else features)
    inputs, flat = len(names), []
    for number, (weights, bias) in enumerate(dense_layers(layers), 1):
        if weights.shape != (inputs, bias.size):
            raise InputError(
                f"layer {number} has weights of the shape {weights.shape}, and needs {(inputs, bias.size)}: "
                "a row for each input, and a column for each bias"
            )
        inputs = bias.size
        flat.append((weights.ravel().tolist(), bias.ravel().tolist()))
    with new_lab(1, False) as lab:
        lab.save_model(os.fspath(path), flat, [str(name) for name in names], game == "tron", tanh)


def dense_layers(layers: Any) -> list[Layer]:
    parts = [layers] if hasattr(layers, "weight") else list(layers)
    if all(isinstance(part, tuple | list) and len(part) == 2 for part in parts):
        pairs = [(array(weights), array(bias)) for weights, bias in parts]
        return [(weights[:, None] if weights.ndim == 1 else weights, bias) for weights, bias in pairs]
    kinds = [kind for kind in (type(part).__name__ for part in parts) if kind not in ("Dropout", "Identity", "Flatten")]
    expected = ["Linear", "ReLU"] * (kinds.count("Linear") - 1) + ["Linear"]
    if kinds not in (expected, [*expected, "Tanh"]):
        raise InputError(
            f"the layers are {', '.join(kinds)}: give pairs of (weights, bias), "
            "or Linear layers with a ReLU between each two, and perhaps a Tanh at the end"
        )
    linear = [part for part in parts if type(part).__name__ == "Linear"]
    return [
        (array(part.weight).T, array([0] * len(part.weight) if part.bias is None else part.bias)) for part in linear
    ]


def array(values: Any) -> NDArray[np.float32]:
    return np.asarray(values.detach().cpu() if hasattr(values, "detach") else values, np.float32)
