"""Tron-141 without powerups, with a Voronoi heuristic. Run on its own, it times a plain alpha-beta."""

import random
import time

STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


class State:
    def __init__(self, board, heads, player):
        self.board, self.heads, self.player = board, heads, player

    def player_to_move(self):
        return self.player

    def __str__(self):
        return "\n".join(map("".join, self.board))


class Game:
    def __init__(self, size=13, starts=((1, 1), (11, 11))):
        board = [[" " if 0 < row < size - 1 > col > 0 else "#" for col in range(size)] for row in range(size)]
        for (row, col), glyph in zip(starts, "12"):
            board[row][col] = glyph
        self.start = State(board, [tuple(start) for start in starts], 0)

    def get_start_state(self):
        return self.start

    def get_available_actions(self, state):
        row, col = state.heads[state.player]
        return [name for name, (down, right) in STEPS.items() if state.board[row + down][col + right] == " "]

    def transition(self, state, action):
        board, heads = [row[:] for row in state.board], state.heads[:]
        (row, col), (down, right) = heads[state.player], STEPS[action]
        board[row][col], board[row + down][col + right] = "x", "12"[state.player]
        heads[state.player] = row + down, col + right
        return State(board, heads, 1 - state.player)

    def is_terminal_state(self, state):
        return not self.get_available_actions(state)

    def evaluate_state(self, state):
        return (0, 1) if state.player == 0 else (1, 0)

    def heuristic(self, state):
        owners = {state.heads[state.player]: state.player, state.heads[1 - state.player]: 1 - state.player}
        queue = list(owners)
        for row, col in queue:
            for down, right in STEPS.values():
                cell = row + down, col + right
                if cell not in owners and state.board[cell[0]][cell[1]] == " ":
                    owners[cell] = owners[row, col]
                    queue.append(cell)
        return len(owners) - 2 * sum(owners.values())


def plain_nodes_per_second(depth=6, games=4):
    game, nodes, started = Game(), 0, time.perf_counter()

    def value(state, depth, alpha, beta):
        nonlocal nodes
        nodes += 1
        if game.is_terminal_state(state):
            return -1000
        if depth == 0:
            return game.heuristic(state) * (1 - 2 * state.player)
        for action in game.get_available_actions(state):
            alpha = max(alpha, -value(game.transition(state, action), depth - 1, -beta, -alpha))
            if alpha >= beta:
                break
        return alpha

    for _ in range(games):
        state = game.get_start_state()
        while not game.is_terminal_state(state):
            children = [game.transition(state, action) for action in game.get_available_actions(state)]
            random.shuffle(children)
            state = min(children, key=lambda child: value(child, depth - 1, -1000, 1000))
    return nodes / (time.perf_counter() - started)


if __name__ == "__main__":
    print(round(plain_nodes_per_second()))
