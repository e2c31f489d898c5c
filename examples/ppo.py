"""Learns to beat `random` by reinforcement learning. It needs `pip install sb3-contrib`."""

import gymnasium
import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3.common.env_util import make_vec_env

import tron_lab

SIGHT = 3
SIDE = 2 * SIGHT + 1


def near_the_head(planes: NDArray[np.uint8]) -> NDArray[np.int8]:
    """The free cells around the learner. What it learns in one place then holds in every other."""
    free, head = (planes[tron_lab.PLANES.index(name)] for name in ("free", "own_head"))
    row, column = np.unravel_index(head.argmax(), head.shape)
    return np.pad(free, SIGHT)[row : row + SIDE, column : column + SIDE].astype(np.int8)


def make_env() -> gymnasium.Env[NDArray[np.int8], int]:
    env = gymnasium.make("tron_lab/Tron-v0", opponent="random")
    space = gymnasium.spaces.MultiBinary([SIDE, SIDE])
    return gymnasium.wrappers.TransformObservation(env, near_the_head, space)


torch.set_num_threads(1)
model = MaskablePPO("MlpPolicy", make_vec_env(make_env, 32, seed=1), n_steps=128, batch_size=512, seed=1, verbose=1)
model.learn(600_000)
model.save("ppo_tron")

rewards, _ = evaluate_policy(model, make_vec_env(make_env, 20, seed=1000), 2000, return_episode_rewards=True)
print(f"It wins {np.mean(np.equal(rewards, 1)):.1%} of 2,000 new games against random.")
