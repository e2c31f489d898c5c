"""Training a model, training data, and a model for a bot that cannot import this package."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from ._job import AnyPath, Settings, Spec, keywords, new_lab, written_spec
from ._notebook import svg_image
from ._tables import Table


@dataclass(frozen=True)
class Training:
    """What `train` made."""

    model: Path
    """The model's file, for `export`, `State.value` or a bot's `model`."""
    curve: Table = field(repr=False)
    """The columns of `curve.csv`, with a row for each iteration."""
    chart: str = field(repr=False)
    """The learning curve as SVG."""

    def _repr_html_(self) -> str:
        return svg_image(self.chart, "Learning curve")


def train(
    spec: Spec,
    out: AnyPath,
    *,
    settings: Settings | None = None,
    fresh: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> Training:
    """Trains a model in the folder `out`, as `lab train` does. `spec` is a training's TOML file, or a dict of its keys.

    Policy iteration goes on from its checkpoint in `out`, unless `fresh`. The other arguments are those of `run`.
    """
    saved = f"policy iteration goes on from its last checkpoint in {os.fspath(out)} at a new call"
    with written_spec(spec, settings) as written, new_lab(threads, progress, saved) as lab:
        curve = lab.train(written, os.fspath(out), keywords(fresh=fresh))
    chart = Path(out, "plots", "learning_curve.svg").read_text(encoding="utf-8")
    return Training(Path(out, "model.safetensors"), dict(curve), chart)


def positions(folder: AnyPath, out: AnyPath, *, progress: bool = True) -> int:
    """Writes the position before every move of the run in `folder`, as `lab positions` does, and returns how many.

    `out` ends in `.npz`, for `numpy.load`, or in `.csv`.
    """
    with new_lab(1, progress) as lab:
        return lab.positions(os.fspath(folder), os.fspath(out))


def export(model: AnyPath | Training, out: AnyPath) -> None:
    """Writes a model as the Python module `out`, with `value(board, ptm)`, as `lab export` does.

    `model` is what `train` returned, a training's folder, a model's file, or the name of a bundled model.
    """
    with new_lab(1, False) as lab:
        lab.export(os.fspath(model.model if isinstance(model, Training) else model), os.fspath(out))
