"""A Gymnasium environment for any level. Importing this registers "tiltwise/Tilt-v0".

It needs the extra `gym`, which installs Gymnasium.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np

from ._labels import Label, Labeller
from ._level import MOVES, Level, native_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

__all__ = ["TiltEnv"]

_REWARDS = {"playing": 0.0, "won": 1.0, "lost": -1.0}
_SIDES = ("up", "down", "left", "right")
_STEPS = ((-1, 0), (1, 0), (0, -1), (0, 1))


def _ground(level: Level) -> dict[str, NDArray[np.bool_]]:
    """Where each kind of tile and each side's thin walls are at the start."""
    tiles, (rows, columns) = level.tiles, level.shape
    planes = {str(name): tiles == name for name in np.unique(tiles) if name != "floor"}
    if "gate" in planes:
        planes.setdefault("shut-gate", np.zeros(level.shape, bool))
    written = json.loads(level.to_json())
    if written["thin_walls"]:
        walls = np.zeros((4, rows, columns), bool)
        for wall in written["thin_walls"]:
            # The level lists each wall once, but it lies beside two cells.
            side = _SIDES.index(wall["side"])
            walls[side, wall["row"], wall["column"]] = True
            row, column = (
                wall["row"] + _STEPS[side][0],
                wall["column"] + _STEPS[side][1],
            )
            if written["edge"] == "wrap" or (0 <= row < rows and 0 <= column < columns):
                walls[side ^ 1, row % rows, column % columns] = True
        planes.update(
            {f"thin-wall {name}": plane for name, plane in zip(_SIDES, walls)}
        )
    return planes


class TiltEnv(gymnasium.Env["NDArray[np.int8]", np.int64]):
    """Plays `level`, or at each reset a random one of several levels of one shape.

    Actions 0 to 3 are U, D, L and R. An observation has a plane of 0 and 1 for each of `channels`.
    A win gives 1 and a loss -1, and both terminate. Reaching the level's limit truncates.

    With `labels`, each `info` has the `distance` and the `best_action`. A search for them may take
    `timeout` seconds and `memory` bytes.
    """

    metadata = {"render_modes": ["rgb_array", "ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        level: Level | Sequence[Level],
        render_mode: str | None = None,
        labels: bool = False,
        timeout: float = 10,
        memory: float = 2**30,
    ) -> None:
        self.levels = list(level) if isinstance(level, Sequence) else [level]
        if len({native_of(one).shape() for one in self.levels}) != 1:
            raise ValueError("give one level, or several that have the same shape")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(
                f'render_mode is "rgb_array" or "ansi", not {render_mode!r}'
            )
        self.render_mode = render_mode
        self._has_labels = labels
        self._budget = timeout, memory
        self._grounds = [_ground(one) for one in self.levels]
        pieces = {f"piece {colour}" for one in self.levels for colour in one.colours}
        self._kinds = [one.kinds for one in self.levels]
        kinds = {f"kind {kind}" for one in self._kinds for kind in one}
        grounds = set().union(*self._grounds)
        #: What each plane of an observation marks, such as "piece red", "kind boxes" or "wall".
        self.channels = [*sorted(pieces), *sorted(kinds), *sorted(grounds)] or ["wall"]
        shape = len(self.channels), *self.levels[0].shape
        self.observation_space = gymnasium.spaces.MultiBinary(shape)
        self.action_space = gymnasium.spaces.Discrete(4)
        self._labellers: dict[int, Labeller] = {}
        self._begin(0)

    def _begin(self, index: int) -> None:
        self._index = index
        #: The level of this episode, its current position, and the moves so far.
        self.level = self.levels[index]
        self.position = self.level.start
        self.moves = ""

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.int8], dict[str, Any]]:
        """`options={"level": 2}` picks a level by its index."""
        super().reset(seed=seed)
        index = (options or {}).get("level", self.np_random.integers(len(self.levels)))
        self._begin(range(len(self.levels))[index])
        return self._observe(), self._info()

    def step(
        self, action: int | np.int64
    ) -> tuple[NDArray[np.int8], float, bool, bool, dict[str, Any]]:
        if not self.action_space.contains(action):
            raise ValueError(f"an action is 0, 1, 2 or 3, not {action!r}")
        reward = 0.0
        if not any(self._ending()):
            self.moves += MOVES[action]
            self.position = self.position.play(MOVES[action])
            reward = _REWARDS[self.position.status]
        return self._observe(), reward, *self._ending(), self._info()

    def render(self) -> Any:
        if self.render_mode == "rgb_array":
            return self.position.render(format="png").pixels()
        return f"{self.position}\n" if self.render_mode == "ansi" else None

    def distance(self) -> int | None:
        """The fewest moves to a win, whatever the limit: -1 if none wins, and `None` if unknown."""
        return self._label()[0]

    def best_action(self) -> int | None:
        """An action that begins a shortest win: -1 if there is none, and `None` if unknown."""
        return self._label()[1]

    def _label(self) -> Label:
        if self._index not in self._labellers:
            self._labellers[self._index] = Labeller(self.level, *self._budget)
        return self._labellers[self._index].label(self.position)

    def _ending(self) -> tuple[bool, bool]:
        """Whether the episode is terminated, and whether it is truncated."""
        is_over, limit = self.position.status != "playing", self.level.limit
        return is_over, not is_over and limit is not None and len(self.moves) >= limit

    def _info(self) -> dict[str, Any]:
        info: dict[str, Any] = {"status": self.position.status}
        if self._has_labels:
            info["distance"], info["best_action"] = self._label()
        return info

    def _observe(self) -> NDArray[np.int8]:
        planes = np.zeros((len(self.channels), *self.level.shape), np.int8)
        named, ground = dict(zip(self.channels, planes)), self._grounds[self._index]
        used_up = np.zeros(self.level.shape, bool)
        for cell in self.position.used_up:
            used_up[cell] = True
        for name, plane in ground.items():
            named[name][...] = (
                plane if name.startswith("thin-wall") else plane & ~used_up
            )
        if "gate" in ground:
            named["shut-gate"] |= ground["gate"] & used_up
        frame = self.position.frame
        for number, colour in enumerate(self.level.colours, 1):
            named[f"piece {colour}"][...] = frame == number
            for kind, colours in self._kinds[self._index].items():
                if colour in colours:
                    named[f"kind {kind}"] |= frame == number
        return planes

    def __getstate__(self) -> dict[str, Any]:
        """Positions and tables do not pickle, so a copy plays the moves again."""
        return {**vars(self), "position": None, "_labellers": {}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.position = self.level.start
        for move in self.moves:
            self.position = self.position.play(move)


gymnasium.register(id="tiltwise/Tilt-v0", entry_point="tiltwise.gym:TiltEnv")
