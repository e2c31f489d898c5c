"""Pig: roll as often as you dare, since a 1 loses the turn's points. It has chance, and several moves in a row."""

import random
from collections import namedtuple


class State(namedtuple("State", "banked pot player")):
    def player_to_move(self):
        return self.player


class Game:
    def __init__(self, goal=20):
        self.goal = goal

    def get_start_state(self):
        return State((0, 0), 0, 0)

    def get_available_actions(self, state):
        return ["roll", "hold"] if state.pot else ["roll"]

    def transition(self, state, action):
        if action == "hold":
            banked = tuple(points + state.pot * (at == state.player) for at, points in enumerate(state.banked))
            return State(banked, 0, 1 - state.player)
        die = random.randint(1, 6)
        return State(state.banked, 0, 1 - state.player) if die == 1 else state._replace(pot=state.pot + die)

    def is_terminal_state(self, state):
        return state.banked[state.player] + state.pot >= self.goal

    def evaluate_state(self, state):
        return (1, 0) if state.player == 0 else (0, 1)
