import json
import pickle
import signal
import threading
from pathlib import Path

import pytest

import tron_lab
from tron_lab import State

BOARD = [
    "######",
    "#1@  #",
    "#  # #",
    "#   2#",
    "######",
]


def test_a_state_follows_the_rules_and_never_changes():
    state = State(BOARD)
    after = state.after("R")
    assert state.board == BOARD and state.safe_moves() == ["D", "R"] and state.space() == 9
    assert (after.board[1], after.to_move, after.armor) == ("#x1  #", 2, (True, False))
    assert after.heads == ((1, 2), (3, 4)) and after == state.after(3) != state
    assert after.voronoi(1) == -after.voronoi() == 1
    assert after.after("D").winner == 1 and after.after("D").safe_moves() == []
    assert {pickle.loads(pickle.dumps(after)), eval(repr(after))} == {after}
    finished = pickle.loads(pickle.dumps(after.after("D")))
    assert (finished, finished.winner, finished.heads) == (after.after("D"), 1, after.after("D").heads)


def test_a_board_may_be_text_a_file_a_name_or_the_courses_lists():
    Path("board.txt").write_text("\n".join(BOARD))
    assert State("\n".join(BOARD)) == State(Path("board.txt")) == State([list(row) for row in BOARD]) == State(BOARD)
    assert State("small_room", to_move=2).heads == ((1, 1), (5, 5))
    assert {State(["1?2"], seed=seed).board[0] for seed in range(40)} == {"1*2", "1@2", "1^2", "1!2"}


def test_the_solver_answers_as_the_command_does(lab):
    for first in (1, 2):
        Path("board.txt").write_text("\n".join(BOARD))
        line = json.loads(lab("solve", "tron", "board.txt", "--first", str(first), "--json"))
        assert State(BOARD, first).solve() == tron_lab.Solution(**line)
    assert State(["1 #", "  #", "##2"], 1).solve(time=60) == tron_lab.Solution("win", "DR")


def test_the_solver_gives_up_after_its_time_and_stops_on_ctrl_c():
    state = State(["1" + " " * 12, *[" " * 13] * 11, " " * 11 + "2 "])
    assert state.solve(time="10ms").result == "unknown"
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        state.solve(threads=1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: State(BOARD, to_move=0), "give 1 or 2"),
        (lambda: State(["1 z2"]), "unknown character 'z'"),
        (lambda: State("smal_room"), 'did you mean "small_room"'),
        (lambda: State(BOARD, speed=(9, 0)), "from 0 to 4"),
        (lambda: State(BOARD).after("N"), "use U, D, L or R"),
        (lambda: State(BOARD).after("U").after("U"), "the game is over"),
        (lambda: State(BOARD).value("q"), "takes only 13"),
        (lambda: State(BOARD).solve(time=-1), "is not a time"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(tron_lab.InputError, match=message):
        call()
