"""The jobs beside `run` and maps: each function writes what its command writes."""

import inspect
import re
import runpy
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tron_lab
from tron_lab._maps import SetOptions

DUEL = 'players = ["random"]\nopponents = ["ta1"]\ngames = 12\nmaps = ["small_room"]\n'
TRAINING = {"iterations": 2, "games": 2, "test_games": 2, "maps": ["small_room"], "fit": {"updates": 2}}


@pytest.mark.parametrize(
    "command",
    ["grade", "league", "review", "test", "train", "export", "positions", "merge", "maps generate", "maps hunt"],
)
def test_every_flag_of_a_command_is_a_keyword_of_its_function(lab, command):
    flags = set(re.findall(r"^ +--([a-z-]+)", lab(*command.split(), "--help"), re.MULTILINE))
    keywords = set(inspect.signature(getattr(tron_lab, "_".join(reversed(command.split())))).parameters)
    if "options" in keywords:
        keywords |= SetOptions.__optional_keys__
    spelt = {"set": "settings"} | ({"bot": "bots"} if command == "review" else {})
    assert flags and {spelt.get(flag, flag.replace("-", "_")) for flag in flags} <= keywords


def test_grades_are_those_of_the_command(lab, rubric):
    Path("class/<b>").mkdir()
    with pytest.warns(tron_lab.LabWarning, match="<b> is set aside"):
        gradebook = tron_lab.grade(rubric, "function", settings={"seed": 5}, time_limit=600)
    lab("grade", rubric, "--set", "seed=5", "--out", "command")
    assert Path("function/grades.csv").read_bytes() == Path("command/grades.csv").read_bytes()
    assert gradebook.points["ann"] == 10 and gradebook.points["bob"] == 0
    assert list(gradebook.grades) == list(pd.read_csv("command/grades.csv"))
    assert "<td>ann</td><td>10</td>" in gradebook._repr_html_() and "<b>" not in gradebook._repr_html_()
    with pytest.raises(tron_lab.InputError, match='did you mean "ann"'):
        tron_lab.grade(rubric, "function", regrade="anne")


def test_ctrl_c_stops_grading_and_writes_no_grade(rubric, capsys):
    slow = f"(open({str(Path('playing').absolute())!r}, 'w').close(), __import__('time').sleep(0.5), 'U')[-1]"
    bob = Path("class/bob/bots.py")
    bob.write_text(bob.read_text().replace("'U'", slow))

    def interrupt():
        while not Path("playing").exists():
            time.sleep(0.02)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        tron_lab.grade(rubric, "out", threads=1)
    assert "no grade is written" in capsys.readouterr().err and not Path("out/grades.csv").exists()


def test_each_call_of_league_plays_a_round(rubric):
    spec = {"players": ["class/*/bots.py"], "maps": "small_room", "games": 10, "sandbox": False}
    first, second = tron_lab.league(spec, "out"), tron_lab.league(spec, "out", aliases=True)
    assert (first.round, second.round, second.history["round"]) == (1, 2, [1, 1, 2, 2])
    assert second.standings["bot"] == ["ann", "bob"] and second.findings[0].startswith("In round 2, ann leads")
    assert "<td>ann</td>" in second._repr_html_() and ">ann<" not in Path("out/leaderboard.html").read_text("utf-8")


def test_shards_are_merged_reviewed_and_written_as_positions(lab):
    Path("s.toml").write_text(DUEL)
    lab("run", "s.toml", "--shard", "0/2", "--out", "parts")
    with pytest.warns(tron_lab.LabWarning):
        assert tron_lab.merge("parts", "half", partial=True).is_partial
    lab("run", "s.toml", "--shard", "1/2", "--out", "parts")
    outcome = tron_lab.merge(["parts/shard-*"], "whole")
    assert outcome.findings == tron_lab.run("s.toml").findings

    review, games = tron_lab.review("whole", time=0.5), outcome.table("games")
    assert review.losses["game"] == [game for game, won in zip(games["game"], games["score"], strict=True) if not won]
    assert review.bots["blunders"] == [review.losses["cause"].count("blunder")]
    assert review.clearest[0] in review.losses["game"] and "<td>random</td>" in review._repr_html_()
    with pytest.raises(tron_lab.InputError, match='did you mean "ta1"'):
        tron_lab.review("whole", bots=["random", "ta11"])

    assert tron_lab.positions("whole", "p.npz") == len(np.load("p.npz")["planes"]) == sum(games["plies"])


def test_the_blunders_of_a_review_are_a_suite_for_a_test(lab):
    Path("s.toml").write_text(DUEL)
    lab("run", "s.toml", "--out", "run")
    review = tron_lab.review("run", time=60, suite=Path("suite.jsonl"))
    assert set(review.advice["bot"]) == {"random"} and 0 < sum(review.advice["losses"]) <= review.bots["losses"][0]
    result = tron_lab.test("suite.jsonl", ["random", "champion"], "function", nodes=2000)
    lab("test", "suite.jsonl", "--bots", "random", "champion", "--nodes", "2000", "--out", "command")
    assert Path("function/test.csv").read_bytes() == Path("command/test.csv").read_bytes()
    assert result.bots["right"] == [sum(result.moves["correct"][bot::2]) for bot in range(2)]
    assert result.bots["fixed"][1] > 0 and "<td>champion</td>" in result._repr_html_()
    with pytest.raises(tron_lab.InputError, match=r"s\.toml:1"):
        tron_lab.test("s.toml", "wall")


def test_a_trained_model_is_exported_with_its_values():
    training = tron_lab.train(TRAINING, "out")
    assert training.curve["iteration"] == [1, 2] and "data:image/svg+xml" in training._repr_html_()
    tron_lab.export(training, "value.py")
    state = tron_lab.State("small_room")
    exported = runpy.run_path("value.py")["value"]([list(row) for row in state.board], 0)
    assert exported == pytest.approx(state.value(training.model), abs=1e-3)
    assert tron_lab.train(TRAINING, "out", settings={"iterations": 1}, fresh=True).curve["iteration"] == [1]


def test_runs_are_compared_as_a_sweep_over_run(tmp_path):
    spec = {"players": "alphabeta", "opponents": "ta1", "maps": "small_room", "games": 40}
    for depth in (1, 4):
        tron_lab.run(spec, tmp_path / f"depth{depth}", settings={"alphabeta.depth": depth})
    folders = [tmp_path / "depth1", tmp_path / "depth4"]
    outcome = tron_lab.compare(folders, tmp_path / "both", settings={"charts.labels.depth4": "deeper"})
    assert outcome.findings[0].startswith("deeper is")
    assert set(outcome.summary["run"]) == {"depth1", "depth4"}
