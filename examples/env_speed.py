"""Times the vector environment against `random` on one thread, with a learner that plays random safe moves."""

import time

import numpy as np

import tron_lab

envs, rng = tron_lab.VectorEnv(num_envs=1024, opponent="random", threads=1, maps="empty_room"), np.random.default_rng(0)
_, info = envs.reset(seed=0)
moves, restarts, start = 0, 0, time.perf_counter()
while time.perf_counter() - start < 3:
    actions = (rng.random((envs.num_envs, 4)) * info["action_mask"]).argmax(axis=1)
    observations, rewards, terminated, truncated, info = envs.step(actions)
    # A step that only restarts a game does not count.
    moves, restarts = moves + envs.num_envs - restarts, int(terminated.sum())
print(f"{moves / (time.perf_counter() - start):,.0f} steps a second")
