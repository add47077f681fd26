"""The environment for one game, and what it shares with the vector environment."""

from __future__ import annotations

import dataclasses
import enum
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec

from . import _native
from ._level import MOVES, Level, Position
from ._view import listed, view

if TYPE_CHECKING:
    from numpy.typing import NDArray

_REWARDS = {"playing": 0.0, "won": 1.0, "lost": -1.0}
RENDER_MODES = ["rgb_array", "ansi"]


def _as_data(value: Any) -> Any:
    if isinstance(value, Level):
        return str(value)
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, dict):
        return {key: _as_data(part) for key, part in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_as_data(part) for part in value]
    return value


class Spec(EnvSpec):
    """Writes levels as their texts, which the environments take too. A sample may be long, so that
    waits until the JSON is wanted."""

    @classmethod
    def of(cls, spec: EnvSpec) -> Spec:
        fields = (field.name for field in dataclasses.fields(spec) if field.init)
        return cls(**{name: getattr(spec, name) for name in fields})

    def to_json(self) -> str:
        return EnvSpec.to_json(dataclasses.replace(self, kwargs=_as_data(self.kwargs)))


class _Info(dict[str, Any]):
    """Gymnasium batches what `items` gives, and masks what that lacks. It cannot batch `None`."""

    def items(self) -> Any:
        return {
            key: value for key, value in super().items() if value is not None
        }.items()


class Setting:
    """What an environment is made from."""

    def __init__(
        self,
        level: Level | str | Iterable[Level | str],
        channels: Iterable[str] | None,
        shape: tuple[int, int] | None,
        render_mode: str | None,
        budget: tuple[float, float],
    ) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(
                f'render_mode is "rgb_array" or "ansi", not {render_mode!r}'
            )
        self.levels, self.render_mode, self._budget = listed(level), render_mode, budget
        self.view = view(self.levels, channels, shape)
        self.shape = self.view.shape()
        self.labels = _native.Labels(
            self.view, (budget[0], None, budget[1], None, None, None)
        )

    def render(self, position: Position) -> Any:
        if self.render_mode == "rgb_array":
            return _native.screen(position._native, self.shape[1:])
        return f"{position}\n" if self.render_mode == "ansi" else None

    def __reduce__(self) -> tuple[Any, ...]:
        pinned = self.view.channels(), self.shape[1:]
        return Setting, (self.levels, *pinned, self.render_mode, self._budget)


class TiltEnv(gymnasium.Env["NDArray[np.int8]", np.int64]):
    """Plays `level`, or at each reset a random one of several levels.

    Actions 0 to 3 are U, D, L and R. An observation has a plane of 0 and 1 for each of `channels`,
    padded to `shape`. By default those fit all the levels. A win gives 1 and a loss -1, and both
    terminate. Reaching the level's limit truncates.

    With `labels`, each `info` has the `distance` and the `best_action`. A search for them may take
    `timeout` seconds and `memory` bytes.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012
    _spec: Spec | None = None

    def __init__(
        self,
        level: Level | str | Iterable[Level | str],
        render_mode: str | None = None,
        labels: bool = False,
        timeout: float = 10,
        memory: float = 2**30,
        *,
        channels: Iterable[str] | None = None,
        shape: tuple[int, int] | None = None,
    ) -> None:
        self._setting = Setting(level, channels, shape, render_mode, (timeout, memory))
        self.levels, self.render_mode = self._setting.levels, render_mode
        #: What each plane of an observation marks, such as "piece red", "kind boxes" or "wall".
        self.channels = self._setting.view.channels()
        self.observation_space = gymnasium.spaces.MultiBinary(self._setting.shape)
        self.action_space = gymnasium.spaces.Discrete(4)
        self._has_labels = labels
        #: What picks the levels: a seed, and the episodes that it has begun.
        self._seed: int | None = None
        self._begun = 0
        self._begin(0)

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        self._spec = Spec.of(spec) if spec else None

    def _begin(self, index: int) -> None:
        #: The level of this episode and its index, its current position, and the moves so far.
        self.level_index, self.level = index, self.levels[index]
        self.position = self.level.start
        self.moves = ""
        self._observer = self._setting.view.observer(index)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.int8], dict[str, Any]]:
        """`options={"level": 2}` picks a level by its index."""
        super().reset(seed=seed)
        if seed is not None:
            self._seed, self._begun = seed % 2**64, 0
        elif self._seed is None:
            self._seed = int(self.np_random.integers(2**63))
        index = self._setting.view.level_for(self._seed, self._begun)
        self._begin(range(len(self.levels))[(options or {}).get("level", index)])
        self._begun += 1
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
        return self._setting.render(self.position)

    def distance(self) -> int | None:
        """The fewest moves to a win, whatever the limit: -1 if none wins, and `None` if unknown."""
        return self._label()[0]

    def best_action(self) -> int | None:
        """An action that begins a shortest win: -1 if there is none, and `None` if unknown."""
        return self._label()[1]

    def _label(self) -> tuple[int, int] | tuple[None, None]:
        position = self.position._native_in(self.level)
        return self._setting.labels.of(self.level_index, position) or (None, None)

    def _ending(self) -> tuple[bool, bool]:
        """Whether the episode is terminated, and whether it is truncated."""
        is_over, limit = self.position.status != "playing", self.level.limit
        return is_over, not is_over and limit is not None and len(self.moves) >= limit

    def _info(self) -> dict[str, Any]:
        info: dict[str, Any] = {"status": self.position.status}
        if self._has_labels:
            info["distance"], info["best_action"] = self._label()
        return _Info(info) if None in info.values() else info

    def _observe(self) -> NDArray[np.int8]:
        observation = np.empty(self._setting.shape, np.int8)
        self._observer.observe(self.position._native_in(self.level), observation)
        return observation

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_observer": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, levels=state["_setting"].levels)
        self._begin(self.level_index)
        self.position, self.moves = state["position"], state["moves"]
