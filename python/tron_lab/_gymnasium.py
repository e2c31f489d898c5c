"""The Gymnasium environments, in which a learner plays a built-in bot."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._errors import InputError
from ._games import METADATA, CopiedWhole, Games, Observed, Opponent, Planes, checked_actions

Info = dict[str, Any]


def checked_opponent(opponent: Opponent | None) -> Opponent:
    if opponent is None:
        raise InputError("opponent is None: name a built-in bot, or move for both players in tron_lab.env()")
    return opponent


class Env(gymnasium.Env[Planes, Any], CopiedWhole):
    """Tron-141 or lightbike against a built-in bot, given by its name or as its table in a spec.

    Actions 0 to 3 are U, D, L and R. The reward is 1 for a win, -1 for a loss, and otherwise 0. The learner is player
    `seat`, or either at random. `options` are keys of a spec: `game`, `maps`, `starts`, `opening_plies` and `budget`.
    """

    metadata = METADATA

    def __init__(
        self, opponent: Opponent = "random", *, seat: int | None = None, render_mode: str | None = None, **options: Any
    ) -> None:
        self._games = Games(options, render_mode, checked_opponent(opponent), seat)
        self._latest: Observed | None = None
        self.observation_space = self._games.observation_space()
        self.action_space = gymnasium.spaces.Discrete(4)
        self.render_mode = render_mode

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Planes, Info]:
        super().reset(seed=seed)
        self._latest = latest = self._games.reset(seed)
        return latest.planes[0], {"action_mask": latest.masks[0]}

    def step(self, action: Any) -> tuple[Planes, float, bool, bool, Info]:
        if self._latest is None or self._latest.ended[0]:
            raise gymnasium.error.ResetNeeded("no game is under way: call reset() first")
        self._latest = latest = self._games.step(checked_actions(action))
        return (
            latest.planes[0],
            float(latest.rewards[0]),
            bool(latest.ended[0]),
            False,
            {"action_mask": latest.masks[0]},
        )

    def action_masks(self) -> NDArray[np.bool_]:
        """The latest `action_mask`, as sb3-contrib asks for it."""
        return np.ones(4, bool) if self._latest is None else self._latest.masks[0].astype(bool)

    def render(self) -> Any:
        return self._games.render()


class VectorEnv(gymnasium.vector.VectorEnv[Planes, Any, NDArray[Any]], CopiedWhole):
    """`num_envs` games of `Env`, stepped by one call into Rust, with the same results for any number of `threads`.

    The step after a game's last ignores its action and starts the next game, as is Gymnasium's default.
    """

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        opponent: Opponent = "random",
        *,
        threads: int | None = 1,
        seat: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._games = Games(options, render_mode, checked_opponent(opponent), seat, num_envs, threads)
        self.num_envs, self.render_mode = self._games.count, render_mode
        self.single_observation_space = self._games.observation_space()
        self.single_action_space = gymnasium.spaces.Discrete(4)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Planes, Info]:
        if options and "reset_mask" in options:
            raise InputError("reset_mask is not supported: a game that is over restarts by itself at the next step")
        observed = self._games.reset(seed)
        super().reset(seed=seed if isinstance(seed, int) else None)
        return observed.planes, self._info(observed)

    def step(self, actions: Any) -> tuple[Planes, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        observed = self._games.step(checked_actions(actions, (self.num_envs,)))
        rewards, terminated = observed.rewards.astype(float), observed.ended.astype(bool)
        return observed.planes, rewards, terminated, np.zeros(self.num_envs, bool), self._info(observed)

    def _info(self, observed: Observed) -> Info:
        return {"action_mask": observed.masks, "_action_mask": np.ones(self.num_envs, bool)}

    def render(self) -> tuple[Any, ...] | None:
        return None if self.render_mode is None else tuple(map(self._games.render, range(self.num_envs)))
