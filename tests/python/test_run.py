import copy
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tron_lab

DUEL = {"players": ["ta1"], "opponents": ["wall"], "games": 20, "maps": ["small_room"]}
ENDLESS = 'players = ["alphabeta"]\nopponents = ["ta2"]\ngames = 100_000_000\n'


def results(folder):
    files = [*Path(folder).glob("*.csv"), *Path(folder).glob("plots/*"), Path(folder, "tables.tex")]
    return {file.name: file.read_bytes() for file in files}


def test_the_main_job_gives_the_same_bytes_by_the_command_the_function_and_the_rust_binary(lab, root):
    spec = root / "experiments/alpha_sweep.toml"
    lab("run", spec, "--out", "command", "--set", "games=20")
    tron_lab.run(spec, "function", settings={"games": 20}, threads=1)
    assert {"games.csv", "summary.csv", "sweep.png"} <= results("command").keys()
    assert results("command") == results("function")
    if "LAB_BINARY" in os.environ:
        subprocess.run([os.environ["LAB_BINARY"], "run", spec, "--out", "rust", "--set", "games=20"], check=True)
        assert results("rust") == results("command")


def test_the_command_has_the_labs_exit_codes_and_names_itself_in_cluster_jobs(lab, lab_script):
    assert "cannot" in lab("run", "missing.toml", code=2)
    Path("s.toml").write_text(ENDLESS)
    assert str(lab_script) in lab("submit", "s.toml", "--shards", "2", "--dry-run")


def test_tables_are_the_csv_files_as_pandas_reads_them():
    sweep = {"sweep": {"alphabeta.eval": ("voronoi", "space"), "alphabeta.depth": np.arange(1, 3)}}
    outcome = tron_lab.run({**DUEL, "players": ["alphabeta", "ta1"], **sweep}, "out")
    assert list(outcome.summary)[:2] == ["alphabeta.eval", "alphabeta.depth"]
    assert sorted(outcome.table_names) == sorted(file.stem for file in Path("out").glob("*.csv"))
    for name in outcome.table_names:
        ours, theirs = pd.DataFrame(outcome.table(name)), pd.read_csv(f"out/{name}.csv")
        assert list(ours) == list(theirs)
        for column in theirs.dropna(axis=1, how="all"):
            pd.testing.assert_series_equal(ours[column].replace("", np.nan), theirs[column])
    assert tron_lab.report("out").findings == outcome.findings


def test_a_run_without_a_folder_keeps_no_file_and_text_stays_text():
    title = '<b>"α"\\</b>'  # noqa: RUF001
    bots = {"007": {"kind": "alphabeta", "depth": 2}}
    outcome = tron_lab.run({"game": "four", "title": title, "players": ["007"], "opponents": ["random"], "bots": bots})
    assert not os.listdir() and outcome.games == 1000 and not outcome.is_partial and outcome.comparisons == {}
    games = outcome.table("games")
    assert games["bot"][0] == "007" and isinstance(games["moves"][0], str)
    assert "<b>" not in outcome._repr_html_() and "&lt;b&gt;&quot;" in outcome._repr_html_()


def test_an_outcome_is_copied_and_pickled_with_all_its_tables_and_charts():
    outcome = tron_lab.run(DUEL)
    for twin in copy.deepcopy(outcome), pickle.loads(pickle.dumps(copy.copy(outcome))):
        assert (twin.findings, twin.charts, twin.games) == (outcome.findings, outcome.charts, 20)
        for name in outcome.table_names:
            pd.testing.assert_frame_equal(pd.DataFrame(twin.table(name)), pd.DataFrame(outcome.table(name)))
        with pytest.raises(tron_lab.InputError, match="summary"):
            twin.table("sumary")


def test_a_notebook_shows_the_findings_and_the_first_chart():
    outcome = tron_lab.run({**DUEL, "players": ["alphabeta"], "sweep": {"alphabeta.depth": range(1, 4)}}, "out")
    assert outcome.charts["sweep"] == Path("out/plots/sweep.svg").read_text(encoding="utf-8")
    assert "data:image/svg+xml" in outcome._repr_html_() and "alphabeta against wall" in outcome._repr_html_()
    assert repr(outcome).startswith(outcome.findings[0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tron_lab.run({**DUEL, "gmes": 2}), 'did you mean "games"'),
        (lambda: tron_lab.run(DUEL, settings={"games": -1}), "games"),
        (lambda: tron_lab.run({**DUEL, "maps": {"small_room"}}), "a spec cannot hold"),
        (lambda: tron_lab.run({**DUEL, "title": "\ud800"}), "experiment:5"),
        (lambda: tron_lab.run("missing.toml"), "missing.toml"),
        (lambda: tron_lab.run(DUEL, threads=0), "threads is 0"),
        (lambda: tron_lab.run(DUEL).table("sumary"), 'did you mean "summary"'),
    ],
)
def test_bad_input_raises_the_labs_message(call, message):
    with pytest.raises(tron_lab.InputError, match=re.escape(message)):
        call()


def test_the_labs_warnings_are_pythons():
    with pytest.warns(tron_lab.LabWarning, match="no symmetry") as caught:
        tron_lab.run({**DUEL, "maps": "######\n#1 # #\n#  2 #\n#    #\n######\n"})
    assert caught[0].filename == __file__


def wait_for_games(folder):
    journal = Path(folder, "journal.lab")
    while not journal.exists() or journal.stat().st_size < 20_000:
        time.sleep(0.02)


def test_other_threads_go_on_and_ctrl_c_saves_the_games(capsys, monkeypatch):
    monkeypatch.setattr("tron_lab._progress.LOG_INTERVAL", 0)
    Path("s.toml").write_text(ENDLESS)
    # With the GIL held, this thread would never get to interrupt the run.
    threading.Thread(target=lambda: (wait_for_games("out"), signal.raise_signal(signal.SIGINT)), daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        tron_lab.run("s.toml", "out", threads=1)
    told = capsys.readouterr().err
    assert "/300000000" in told and "the games so far are saved in out" in told
    outcome = tron_lab.report("out")
    assert outcome.is_partial and outcome.games > 0


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal to a process")
def test_ctrl_c_stops_the_command_as_it_stops_the_binary(lab_script):
    Path("s.toml").write_text(ENDLESS)
    with subprocess.Popen([lab_script, "run", "s.toml", "--out", "out", "--threads", "1"]) as process:
        wait_for_games("out")
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert tron_lab.report("out").games > 0


@pytest.mark.parametrize("page", ["python.md", "environments.md"])
def test_the_examples_of_the_manual_run(root, page, rubric, capsys):
    blocks = re.findall(
        r"```python\n(.*?)```", (root / "docs" / "reference" / page).read_text(encoding="utf-8"), re.DOTALL
    )
    exec("\n".join(blocks), {})
    printed = capsys.readouterr().out
    assert "#########" in printed
    if page == "python.md":
        assert "ann: 10 points\nbob: 0 points\n" in printed and "bob lost" in printed
        assert all(0.4 <= rate <= 0.6 for rate in pd.read_csv("fair/manifest.csv")["first_mover_rate"])


@pytest.mark.parametrize("keys", [{}, {"sandbox": True}, {"wrapper": ["nice"]}])
def test_bots_run_in_the_callers_python_whatever_is_on_the_path(keys, monkeypatch):
    if keys and sys.platform != "linux":
        pytest.skip("sandboxes and nice are tried on Linux")
    Path("bin").mkdir()
    Path("bin/python3").write_text("#!/bin/sh\nexit 1\n")
    Path("bin/python3").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path("bin").absolute()), prepend=os.pathsep)
    Path("mine").mkdir()
    bot = f"import sys\nassert sys.prefix == {sys.prefix!r}\nclass StudentBot:\n    decide = lambda self, asp: 'U'\n"
    Path("mine/bots.py").write_text(bot)
    bots = {"mine": {"kind": "python", "path": "mine/bots.py", **keys}}
    assert tron_lab.run({**DUEL, "players": ["mine"], "games": 2, "bots": bots}).games == 2
