"""The PettingZoo environments, in which the caller moves for both players."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from ._errors import InputError
from ._games import METADATA, CopiedWhole, Frame, Games, checked_actions

AGENTS = ("player_1", "player_2")

Observation = dict[str, Any]
Infos = dict[str, dict[str, Any]]


class TwoPlayers(CopiedWhole):
    """What the two interfaces share."""

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        self._games, self.render_mode = Games(options, render_mode), render_mode
        self.metadata = METADATA | {"name": f"{options.get('game', 'tron')}_v0", "is_parallelizable": False}
        self.possible_agents = list(AGENTS)
        self.agents: list[str] = []
        self.action_spaces: dict[str, Any] = {agent: spaces.Discrete(4) for agent in AGENTS}
        self.observation_spaces: dict[str, Any] = {
            agent: spaces.Dict(observation=self._games.observation_space(), action_mask=spaces.Box(0, 1, (4,), np.int8))
            for agent in AGENTS
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observe(self, agent: str) -> Observation:
        observed, _ = self._games.observe(AGENTS.index(agent) + 1)
        return {"observation": observed.planes[0], "action_mask": observed.masks[0]}

    def _standing(self) -> tuple[dict[str, float], dict[str, bool], str]:
        """The rewards, the terminations, and who is to move."""
        observed, to_move = self._games.observe(1)
        reward = int(observed.rewards[0])
        rewards = dict(zip(AGENTS, (float(reward), float(-reward)), strict=True))
        return rewards, dict.fromkeys(AGENTS, bool(observed.ended[0])), AGENTS[to_move - 1]

    def render(self) -> Frame | None:
        return self._games.render()

    def close(self) -> None:
        """There is nothing to release."""


class TurnEnv(TwoPlayers, pettingzoo.AECEnv[str, Observation, Any]):
    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        self._games.reset(seed)
        self.agents = list(AGENTS)
        self.rewards, self.terminations, self.agent_selection = self._standing()
        self._cumulative_rewards = dict(self.rewards)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos = {agent: {} for agent in AGENTS}

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._games.step(checked_actions(action))
        self.rewards, self.terminations, self.agent_selection = self._standing()
        # Only the last move is rewarded.
        self._cumulative_rewards = dict(self.rewards)


class SimultaneousEnv(TwoPlayers, pettingzoo.ParallelEnv[str, Observation, Any]):
    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        self._games.reset(seed)
        self.agents = list(AGENTS)
        return {agent: self.observe(agent) for agent in AGENTS}, {agent: {} for agent in AGENTS}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        if not self.agents:
            raise InputError("no game is under way: call reset() first")
        if set(actions) != set(AGENTS):
            raise InputError(f"the actions are for {list(actions)}: give one for each of {list(AGENTS)}")
        for action in [checked_actions(actions[agent]) for agent in AGENTS]:
            self._games.step(action)
        rewards, terminations, _ = self._standing()
        self.agents = [agent for agent in AGENTS if not terminations[agent]]
        observations = {agent: self.observe(agent) for agent in AGENTS}
        return observations, rewards, terminations, dict.fromkeys(AGENTS, False), {agent: {} for agent in AGENTS}


def env(render_mode: str | None = None, **options: Any) -> pettingzoo.AECEnv[str, Observation, Any]:
    """Tron-141 for "player_1" and "player_2", who take turns. With speed, one moves several times in a row.

    `options` are keys of a spec: `game`, `maps`, `starts` and `opening_plies`.
    """
    return OrderEnforcingWrapper(TurnEnv(render_mode, **options))


def parallel_env(render_mode: str | None = None, **options: Any) -> pettingzoo.ParallelEnv[str, Observation, Any]:
    """Lightbike, in which both move at once. The options are those of `env`."""
    if options.setdefault("game", "lightbike") != "lightbike":
        raise InputError(f"players move at once only in lightbike, not in {options['game']!r}: use tron_lab.env()")
    return SimultaneousEnv(render_mode, **options)
