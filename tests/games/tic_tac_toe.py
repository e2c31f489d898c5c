LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Board(str):
    def player_to_move(self):
        return (9 - self.count(".")) % 2

    def winner(self):
        return next((self[a] for a, b, c in LINES if self[a] == self[b] == self[c] != "."), None)

    def __str__(self):
        return "\n".join(" ".join(self[row : row + 3]) for row in (0, 3, 6))


class TicTacToe:
    def get_start_state(self):
        return Board("." * 9)

    def get_available_actions(self, state):
        return {at for at in range(9) if state[at] == "."}

    def transition(self, state, action):
        return Board(state[:action] + "XO"[state.player_to_move()] + state[action + 1 :])

    def is_terminal_state(self, state):
        return state.winner() is not None or "." not in state

    def evaluate_state(self, state):
        return {"X": (1, 0), "O": (0, 1), None: (0.5, 0.5)}[state.winner()]
