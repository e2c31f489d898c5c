"""What the environments share: their options, their spaces, and the lab's games as arrays."""

import copy
import secrets
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from _tron_lab import native

from ._errors import InputError, thread_count, whole_number
from ._progress import Listener
from ._spec import toml, with_map_files

SPEC_KEYS = ("game", "maps", "starts", "opening_plies", "budget")
RENDER_MODES = ["ansi", "rgb_array"]
METADATA = {"render_modes": RENDER_MODES, "render_fps": 8}

Planes = NDArray[np.uint8]
Mask = NDArray[np.int8]
Frame = str | NDArray[np.uint8]
Opponent = str | Mapping[str, object]
Copied = TypeVar("Copied")


class CopiedWhole:
    """For an environment, whose shallow copy would play in the original's games."""

    def __copy__(self: Copied) -> Copied:
        return copy.deepcopy(self)


class Observed(NamedTuple):
    """Each array has a row for each game."""

    planes: Planes
    masks: Mask
    rewards: NDArray[np.int8]
    ended: NDArray[np.int8]


class Games:
    """`count` games that step together. Without an opponent, the caller moves for both players."""

    def __init__(
        self,
        options: Mapping[str, object],
        render_mode: str | None,
        opponent: Opponent | None = None,
        seat: int | None = None,
        count: int = 1,
        threads: int | None = 1,
    ) -> None:
        for key in options:
            if key not in SPEC_KEYS:
                raise InputError(f"this environment has no option {key!r}: of a spec it takes {', '.join(SPEC_KEYS)}")
        if options.get("game") not in (None, "tron", "lightbike"):
            raise InputError(f"there is no environment for {options['game']!r}: choose tron or lightbike")
        if render_mode not in (None, *RENDER_MODES):
            raise InputError(f"unknown render_mode {render_mode!r}: choose from {', '.join(RENDER_MODES)}")
        # A spec needs players, though these never play.
        bots: dict[str, object] = {"players": ["random", "wall"]}
        if isinstance(opponent, Mapping):
            bots |= {"opponents": ["opponent"], "bots": {"opponent": opponent}}
        elif opponent is not None:
            bots["opponents"] = [opponent]
        self.count, self.render_mode = whole_number("num_envs", count, 1, 1_000_000), render_mode
        # Later changes to the caller's lists must not reach a pickle.
        self._spec = {
            key: copy.deepcopy(value) if isinstance(value, list | dict) else value
            for key, value in {**options, **bots}.items()
        }
        self._threads, self._seat = thread_count(threads), seat
        self._native = self._new_native()
        self._shape = (len(native.PLANES), *self._native.shape())
        self._is_seeded = False

    def _new_native(self) -> native.Games:
        with with_map_files(self._spec) as keys, Listener() as listener:
            return native.Games(
                toml(keys), self.count, self._threads, self._seat, self.render_mode is not None, listener
            )

    def _resume(self, games: native.Games, histories: list[dict[str, Any]]) -> None:
        self._native = games
        if histories:
            games.resume(histories)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_native": self._native.saved()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._resume(self._new_native(), state["_native"])

    def __deepcopy__(self, memo: object) -> "Games":
        """Unlike unpickling, it reads no map or model again."""
        twin = Games.__new__(Games)
        vars(twin).update(vars(self))
        twin._resume(self._native.blank(), self._native.saved())
        return twin

    def observation_space(self) -> spaces.Space[Any]:
        high = np.ones(self._shape, np.uint8)
        high[[name.endswith("_speed") for name in native.PLANES]] = native.MAX_SPEED
        return spaces.Box(0, high, dtype=np.uint8)

    def reset(self, seed: int | Sequence[int | None] | None) -> Observed:
        """One seed gives the games that seed and those after it. A game without a seed goes on to its next start."""
        if isinstance(seed, Sequence | np.ndarray):
            seeds = [None if own is None else checked_seed(own) for own in seed]
        else:
            seeds = [None if seed is None else checked_seed(seed) + index for index in range(self.count)]
        if not self._is_seeded:
            seeds = [secrets.randbits(64) if own is None else own for own in seeds]
        return self._advance(self._native.reset, [own and own % 2**64 for own in seeds])

    def step(self, actions: bytes) -> Observed:
        return self._advance(self._native.step, actions)

    def _advance(self, method: Any, argument: object) -> Observed:
        # A failure or Ctrl-C ends all games, and their seeds with them.
        self._is_seeded = False
        observed = self._arrays(*method(argument))
        self._is_seeded = True
        return observed

    def observe(self, player: int) -> tuple[Observed, int]:
        """The game as `player` sees it, and who is to move."""
        arrays, to_move = self._native.observe(player)
        return self._arrays(*arrays), to_move

    def _arrays(self, planes: bytearray, feedback: bytes) -> Observed:
        columns = np.frombuffer(feedback, np.int8).reshape(-1, 6)
        observations = np.frombuffer(planes, np.uint8).reshape(-1, *self._shape)
        return Observed(observations, columns[:, :4].copy(), columns[:, 4], columns[:, 5])

    def render(self, index: int = 0) -> Frame | None:
        if self.render_mode == "rgb_array":
            pixels, width = self._native.image(index)
            return np.frombuffer(pixels, np.uint8).reshape(-1, width, 3)
        return None if self.render_mode is None else self._native.text(index)


def checked_seed(seed: object) -> int:
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"seed is {seed!r}: give a whole number from 0")
    return int(seed)


def checked_actions(actions: object, shape: tuple[int, ...] = ()) -> bytes:
    array = np.asarray(actions)
    if array.shape != shape or array.dtype.kind not in "iu" or (array >> 2).any():
        wanted = f"{shape[0]} whole numbers" if shape else "a whole number"
        raise InputError(f"{actions!r} cannot be played: give {wanted} from 0 to 3, which stand for U, D, L and R")
    return array.astype(np.uint8).tobytes()
