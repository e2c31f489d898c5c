import copy
import pickle
import signal
import threading
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

import tron_lab

MIXED = ["small_room", {"generate": "powerups", "size": "9-15x9-11"}]
OWN_HEAD = tron_lab.PLANES.index("own_head")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("Tron", {"opponent": "ta2"}),
        ("Tron", {"opponent": {"kind": "mcts"}, "budget": {"nodes": 200}, "maps": MIXED, "opening_plies": 3}),
        ("Lightbike", {"opponent": "wall", "opening_plies": 3}),
    ],
)
def test_gymnasiums_checks(name, options):
    check_env(gymnasium.make(f"tron_lab/{name}-v0", **options).unwrapped)


@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy array|space for each agent)")
@pytest.mark.parametrize("options", [{}, {"maps": MIXED}, {"game": "lightbike"}])
def test_pettingzoos_checks_for_turns(options):
    api_test(tron_lab.env(**options), num_cycles=500)
    seed_test(partial(tron_lab.env, **options))


@pytest.mark.parametrize("options", [{}, {"maps": [{"generate": "secret", "size": "9-13"}], "opening_plies": 3}])
def test_pettingzoos_checks_for_simultaneous_moves(options):
    parallel_api_test(tron_lab.parallel_env(**options), num_cycles=500)
    parallel_seed_test(partial(tron_lab.parallel_env, **options))


def random_actions(masks, rng):
    return (rng.random(masks.shape) * masks).argmax(axis=-1)


def test_every_built_in_bot_can_be_the_opponent():
    plain = ["random", "wall", "path", "ta1", "ta2", "voronoi", "ta2_manhattan", "mirror"]
    for opponent in [*plain, "minimax", "alphabeta", "mcts", "best_first", "champion"]:
        env, rng = tron_lab.Env(opponent, maps="small_room", budget={"nodes": 100}), np.random.default_rng(0)
        (_, info), reward = env.reset(seed=0), 0
        while not reward:
            _, reward, terminated, _, info = env.step(random_actions(info["action_mask"], rng))
        assert terminated and abs(reward) == 1


@pytest.mark.parametrize(("game", "threads"), [("Tron", 1), ("Tron", 2), ("Lightbike", 1)])
def test_the_vector_environment_equals_so_many_single_ones(game, threads):
    options = {"opponent": "wall", "maps": MIXED if game == "Tron" else "small_room"}
    ours = gymnasium.make_vec(f"tron_lab/{game}-v0", 5, threads=threads, **options)
    theirs = gymnasium.make_vec(f"tron_lab/{game}-v0", 5, vectorization_mode="sync", **options)
    assert isinstance(ours, tron_lab.VectorEnv) and ours.observation_space == theirs.observation_space
    step, rng, games = ours.reset(seed=7), np.random.default_rng(0), 0
    np.testing.assert_equal(step, theirs.reset(seed=7))
    for _ in range(200):
        actions = random_actions(step[-1]["action_mask"], rng)
        step = ours.step(actions)
        np.testing.assert_equal(step, theirs.step(actions))
        assert step[0] in ours.observation_space
        games += step[2].sum()
    assert games > 20


def test_a_random_learner_scores_against_wall_what_the_lab_says_of_random():
    summary = tron_lab.run({"players": ["random"], "opponents": ["wall"], "games": 4000, "confidence": 0.9999}).summary
    envs, rng, rewards = tron_lab.VectorEnv(20_000, "wall"), np.random.default_rng(0), np.zeros(20_000)
    _, info = envs.reset(seed=0)
    while not rewards.all():
        _, reward, _, _, info = envs.step(random_actions(info["action_mask"], rng))
        rewards = np.where(rewards == 0, reward, rewards)
    assert summary["ci_low"][-1] < (rewards > 0).mean() < summary["ci_high"][-1]


def test_observations_and_masks_are_from_the_movers_side():
    board = "######\n#1@  #\n#  # #\n#  ^2#\n######\n"
    env, state = tron_lab.env(maps=board, starts="map", render_mode="ansi"), tron_lab.State(board)
    env.reset()
    masks = []
    for move in "RLLURU":
        observation, *_ = env.last()
        assert env.agent_selection == f"player_{state.to_move}" and env.render().startswith(str(state))
        np.testing.assert_array_equal(observation["observation"], state.planes())
        masks.append("".join(np.compress(observation["action_mask"], tron_lab.MOVES)))
        env.step(tron_lab.MOVES.index(move))
        state = state.after(move)
        if state.winner:
            break
    # Armor opens the way back, and speed gives player 2 moves in a row.
    assert masks == ["DR", "UL", "DLR", "L"]
    assert env.rewards == {"player_1": 1, "player_2": -1} and all(env.terminations.values())


def test_in_lightbike_the_second_player_cannot_see_the_firsts_move_and_a_collision_is_a_draw():
    options = {"maps": "#####\n#1 2#\n#   #\n#####\n", "starts": "map"}
    turns = tron_lab.env(game="lightbike", **options)
    turns.reset()
    before = turns.observe("player_2")
    turns.step(3)
    np.testing.assert_equal(turns.last()[0], before)
    env = tron_lab.parallel_env(**options)
    env.reset()
    _, rewards, terminations, _, _ = env.step({"player_1": 3, "player_2": 2})
    assert list(rewards.values()) == [0, 0] and all(terminations.values()) and env.agents == []


def test_a_seed_gives_the_same_starts_however_the_games_are_played():
    def starts(seed, moves):
        env = tron_lab.Env(maps=MIXED, seat=1)
        seen = [env.reset(seed=seed)[0].tobytes()]
        for _ in range(5):
            for action in moves:
                env.step(action)
            seen.append(env.reset()[0].tobytes())
        return seen

    assert starts(1, []) == starts(1, [0]) != starts(2, [])
    assert len(set(starts(1, []))) > 3


def test_frames_have_one_size_and_show_the_moves():
    env = tron_lab.Env(maps="small_room", starts="map", seat=1, render_mode="rgb_array")
    env.reset(seed=0)
    first, _, moved, _, crashed = env.render(), env.step(1), env.render(), env.step(2), env.render()
    assert first.shape == moved.shape == crashed.shape and first.shape[2] == 3
    assert (first != moved).any() and (moved != crashed).any()


@pytest.mark.parametrize("maps", [["small_room", "empty_room"], [{"generate": "scatter", "size": "7-27x7-9"}]])
def test_frames_of_maps_of_several_sizes_have_the_size_of_the_largest(maps):
    env = tron_lab.VectorEnv(4, maps=maps, render_mode="rgb_array")
    planes, _ = env.reset(seed=0)
    assert len({np.flatnonzero(game[0].any(axis=0)).max() for game in planes}) > 1
    assert len({frame.shape for frame in env.render()}) == 1


def test_ctrl_c_stops_an_opponent_that_thinks_for_ever():
    env = tron_lab.Env({"kind": "minimax"}, budget={"time": "1h"}, seat=1, maps="empty_room", starts="map")
    env.reset(seed=0)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        env.step(1)
    assert env.reset()[0][OWN_HEAD, 1, 1] == 1


def started(env):
    env.reset()
    return env


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tron_lab.Env("ta22"), 'did you mean "ta2"'),
        (lambda: tron_lab.Env({"kind": "process", "command": ["true"]}), "must be a built-in one"),
        (lambda: tron_lab.Env({"kind": "alphabeta", "eval": "blend"}, maps="small_room"), "takes only 13"),
        (lambda: tron_lab.Env(map="small_room"), "no option 'map'"),
        (lambda: tron_lab.Env(game="four"), "choose tron or lightbike"),
        (lambda: tron_lab.Env(seat=0), "give 1 or 2"),
        (lambda: tron_lab.Env(maps="###\n#1#\n###\n#2#\n###\n", seat=2, starts="map").reset(), "were over before"),
        (lambda: started(tron_lab.Env()).step(4), "from 0 to 3"),
        (lambda: started(tron_lab.VectorEnv(2)).step([0, -1]), "from 0 to 3"),
        (lambda: started(tron_lab.VectorEnv(2)).step([0]), "2 whole numbers"),
        (lambda: tron_lab.VectorEnv(2).step([0, 0]), "call reset"),
        (lambda: tron_lab.VectorEnv(1_000_000), "limit of 1 GB"),
        (lambda: tron_lab.parallel_env(game="tron"), "only in lightbike"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(tron_lab.InputError, match=message):
        call()


COPIERS = [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]


def play_on(env, masks, steps):
    """All that a vector environment shows in so many steps of safe moves, and the last masks."""
    shown = []
    for _ in range(steps):
        planes, rewards, ended, _, info = env.step(masks.argmax(axis=1))
        shown.append((planes.tobytes(), rewards.tolist(), ended.tolist(), env.render()))
        masks = info["action_mask"]
    return shown, masks


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize(
    "options", [{"opponent": "random"}, {"opponent": "mcts", "game": "lightbike"}, {"opponent": "alphabeta"}]
)
def test_a_copy_plays_on_like_the_original_in_this_game_and_the_next(copier, options):
    powerups = 0 if "game" in options else 4
    maps = [{"generate": "scatter", "size": 7, "powerups": powerups}]
    env = tron_lab.VectorEnv(3, **options, maps=maps, budget={"nodes": 30}, opening_plies=2, render_mode="ansi")
    _, masks = play_on(env, env.reset(seed=1)[1]["action_mask"], 11)
    twin = copier(env)
    assert twin.render() == env.render()
    shown, _ = play_on(twin, masks, 20)
    assert shown == play_on(env, masks, 20)[0] and any(any(ended) for _, _, ended, _ in shown)


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copy_has_the_moves_that_an_opponent_made_against_the_clock(copier):
    env = tron_lab.Env("mcts", budget={"time": "2ms"}, maps="empty_room", seat=2, render_mode="ansi")
    env.reset(seed=0)
    for _ in range(3):
        if env.step(env.action_masks().argmax())[2]:
            break
    assert copier(env).render() == env.render()


@pytest.mark.parametrize("copier", COPIERS[1:])
def test_pettingzoo_environments_are_copied_whole(copier):
    turns, steps = tron_lab.env(render_mode="ansi"), tron_lab.parallel_env(render_mode="ansi")
    for env, action in (turns, 1), (steps, {"player_1": 1, "player_2": 0}):
        copier(env).reset()
        env.reset(seed=1)
        twin, before = copier(env), env.render()
        twin.step(action)
        assert env.render() == before != twin.render()
        env.step(action)
        assert (env.render(), env.agents) == (twin.render(), twin.agents)


def test_a_copy_outlives_its_map_file_and_a_pickle_notices_a_change():
    Path("room.txt").write_text("#####\n#1  #\n#   #\n#  2#\n#####\n")
    env = tron_lab.Env(maps="room.txt", render_mode="ansi")
    env.reset(seed=0)
    pickled = pickle.dumps(env)
    Path("room.txt").write_text("######\n#1   #\n#   2#\n######\n")
    assert copy.deepcopy(env).render() == env.render()
    with pytest.raises(tron_lab.LabError, match="maps or the lab have changed"):
        pickle.loads(pickled)
