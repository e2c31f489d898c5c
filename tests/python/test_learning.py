"""`lab positions` and `lab export`, against the lab's own planes, features and values."""

import json
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tron_lab

SIZES = ["7-12", "15-21x9-13", "33-40"]
POWERUP_MAPS = [{"generate": "powerups", "size": size, "label": f"size {size}"} for size in SIZES]
# An open border, and a barrier in the map.
OPEN_MAP = "7 5\n1  x  !\n  @ ^  \n   #   \n  ^ @  \n!  x  2\n"
TRAINING = "iterations = 1\ngames = 40\ntest_games = 2\n[learner]\ndepth = 2\n"
POLICY = f'method = "policy_iteration"\nmatch_games = 20\npromote = 0.0\n{TRAINING}'
VALUES = "import json, sys, value; print(json.dumps([value.value(*case) for case in json.load(sys.stdin)]))"


def positions(lab, maps, games=10, game="tron"):
    spec = {"game": game, "players": ["ta1", "random"], "opponents": ["wall"], "games": games, "maps": maps}
    tron_lab.run(spec, "run")
    lab("positions", "run", "--out", "p.csv")
    return pd.read_csv("p.csv")


def arguments(row):
    """Those of an exported `value`."""
    order = 1 if row.to_move == 1 else -1
    armor, speed = [bool(row.own_armor), bool(row.rival_armor)], [int(4 * row.own_speed), int(4 * row.rival_speed)]
    return row.board.split("/"), row.to_move - 1, armor[::order], speed[::order]


def state(board, ptm, armor, speed):
    return tron_lab.State(board, ptm + 1, armor=armor, speed=speed)


def test_the_arrays_hold_the_rows_of_the_csv_and_their_planes(lab):
    table = positions(lab, [*POWERUP_MAPS[:2], OPEN_MAP])
    lab("positions", "run", "--out", "p.npz")
    data = dict(np.load("p.npz"))
    for name in ("game", "ply", "to_move", "result"):
        assert data[name].tolist() == table[name].tolist()
    assert data["bot_names"][data["bot"]].tolist() == table["bot"].tolist()
    assert [tron_lab.MOVES[action] for action in data["move"]] == table["move"].tolist()
    assert (tuple(data["feature_names"]), tuple(data["plane_names"])) == (tron_lab.FEATURES, tron_lab.PLANES)
    np.testing.assert_array_equal(data["features"], table[list(tron_lab.FEATURES)].astype(np.float32))
    assert data["planes"].any(axis=(0, 2, 3)).all()
    for planes, row in zip(data["planes"], table.itertuples(), strict=True):
        expected = state(*arguments(row)).planes()
        np.testing.assert_array_equal(planes[:, : expected.shape[1], : expected.shape[2]], expected)
        assert planes[:8].sum() == expected[:8].sum()


@pytest.mark.parametrize(
    ("game", "maps"),
    [("tron", [*POWERUP_MAPS, {"generate": "maze"}, OPEN_MAP]), ("lightbike", ["arena", {"generate": "secret"}])],
)
def test_exported_features_equal_the_labs_by_name(lab, game, maps):
    table = positions(lab, maps, game=game)
    lab("export", game, "--out", "value.py")
    features = runpy.run_path("value.py")["features"]
    measured = pd.DataFrame([features(*arguments(row)) for row in table.itertuples()])
    assert tuple(measured) == tron_lab.FEATURES and len(table) > 1000
    pd.testing.assert_frame_equal(measured, table[list(measured)], check_dtype=False, rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize(
    ("model", "maps"),
    [
        ("tron", POWERUP_MAPS),
        ("lightbike", POWERUP_MAPS),
        ("q", [{"generate": "powerups"}]),
        pytest.param(POLICY, POWERUP_MAPS, id="trained network"),
        pytest.param(POLICY + '[fit]\nby = "least_squares"', POWERUP_MAPS, id="trained line"),
        pytest.param(
            f'maps = [{{ generate = "blocks", size = "11x9" }}]\n{TRAINING}[network]\nsecond_board = 8\njoint = 0',
            [{"generate": "powerups", "size": "11x9"}],
            id="trained Q",
        ),
    ],
)
def test_an_exported_value_equals_the_labs(lab, model, maps):
    """LAB_COURSE_PYTHON names a Python 3.7 with numpy, to try as well."""
    if "\n" in model:
        Path("train.toml").write_text(model)
        lab("train", "train.toml", "--out", "trained")
        model = "trained/model.safetensors"
    lab("export", model.removesuffix("/model.safetensors"), "--out", "value.py")
    cases = [arguments(row) for row in positions(lab, maps, games=40).sample(1000, random_state=0).itertuples()]
    assert any(any(armor) for _, _, armor, _ in cases) and any(any(speed) for *_, speed in cases)
    expected = [state(*case).value(model) for case in cases]
    assert len(set(expected)) > 100
    for python in {sys.executable, os.environ.get("LAB_COURSE_PYTHON", sys.executable)}:
        ran = subprocess.run([python, "-c", VALUES], input=json.dumps(cases), stdout=subprocess.PIPE, text=True)
        np.testing.assert_allclose(json.loads(ran.stdout), expected, rtol=0, atol=1e-4)


@pytest.mark.parametrize("model", ["tron", "q"])
def test_an_export_knows_a_finished_game_and_refuses_what_is_no_board(lab, model):
    lab("export", model, "--out", "value.py")
    module, start = runpy.run_path("value.py"), tron_lab.State("empty_room").after("R").after("U").after("D")
    assert module["voronoi"](start.board, 1) == start.voronoi(2) != 0
    assert [module["value"](start.after("D").board, ptm) for ptm in (0, 1)] == [1, -1]
    for board, ptm in [(start.board, 2), (["#1 2#", "##"], 0), (["1.2"], 0)]:
        with pytest.raises(ValueError, match="give"):
            module["value"](board, ptm)


@pytest.mark.skipif(sys.platform == "win32", reason="no file can have this name")
def test_a_models_name_stays_text(lab, root):
    name = '"""\n\\N{ é {typing}'
    shutil.copy(root / "models/tron.safetensors", name)
    lab("export", name, "--out", "value.py")
    assert runpy.run_path("value.py")["MODEL"] == name


def test_a_saved_model_computes_what_numpy_does_on_any_features_in_any_order(tmp_path):
    random, state = np.random.default_rng(1), tron_lab.State("diagonal_blocks").after("U").after("L")
    for names in (["edge_lead", "cell_lead"], ["waste", "front", "near_lead"], list(reversed(tron_lab.FEATURES))):
        for widths in ([], [20], [5, 3]):
            shapes = zip([len(names), *widths], [*widths, 1], strict=True)
            layers = [(random.normal(0, 0.3, shape), random.normal(0, 0.3, shape[1])) for shape in shapes]
            tron_lab.save_model(tmp_path / "mine.safetensors", layers, names)
            units = np.array([state.features()[name] for name in names])
            for weights, bias in layers[:-1]:
                units = np.maximum(units @ weights + bias, 0)
            expected = np.tanh(units @ layers[-1][0] + layers[-1][1])[0]
            assert state.value(tmp_path / "mine.safetensors") == pytest.approx(expected, abs=1e-5)


def test_layers_in_the_style_of_torch_are_turned_and_a_model_that_cannot_play_is_refused(tmp_path):
    def module(kind, **members):
        return type(kind, (), members)()

    first, last = np.arange(6).reshape(3, 2) / 10, np.ones((1, 3))
    linear = [module("Linear", weight=first, bias=np.ones(3)), module("Linear", weight=last, bias=None)]
    names, path = ["ties", "front"], tmp_path / "a.safetensors"
    tron_lab.save_model(path, [linear[0], module("ReLU"), linear[1], module("Tanh")], names)
    tron_lab.save_model(tmp_path / "b.safetensors", [(first.T, np.ones(3)), (last[0], 0)], names)
    assert path.read_bytes() == (tmp_path / "b.safetensors").read_bytes()
    for layers, features, cause in [
        ([linear[0], module("GELU"), linear[1]], names, "GELU"),
        ([(first, np.ones(3)), (last.T, [0])], names, "a row for each input"),
        ([(first.T, np.ones(3))], names, "one output"),
        ([([1, np.nan], 0)], names, "not finite"),
        ([([1, 1], 0)], ["ties", "frnt"], 'did you mean "front"'),
        ([([1, 1], 0)], ["ties", "ties"], "twice"),
    ]:
        with pytest.raises(tron_lab.InputError, match=cause):
            tron_lab.save_model(path, layers, features)
