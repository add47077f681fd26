"""The vector environment, whose games are stepped in Rust."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from . import _native
from ._env import RENDER_MODES, Setting
from ._level import Level, Position

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

_STATUSES = np.array(["playing", "won", "lost"])


class TiltVectorEnv(VectorEnv["NDArray[np.int8]", "ArrayLike", "NDArray[Any]"]):
    """`num_envs` games of `TiltEnv` as one batch. It takes that environment's arguments.

    With the same seed and actions it gives what Gymnasium's `SyncVectorEnv` over those does, under
    each `autoreset_mode`. An unknown label is masked: see `info["_distance"]`.
    """

    metadata = {  # noqa: RUF012
        "render_modes": RENDER_MODES,
        "render_fps": 4,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        level: Level | str | Iterable[Level | str],
        num_envs: int = 1,
        *,
        render_mode: str | None = None,
        labels: bool = False,
        timeout: float = 10,
        memory: float = 2**30,
        channels: Iterable[str] | None = None,
        shape: tuple[int, int] | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        if num_envs < 1 or (max_episode_steps is not None and max_episode_steps < 1):
            raise ValueError("num_envs and max_episode_steps start at 1")
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self._setting = Setting(level, channels, shape, render_mode, (timeout, memory))
        self.levels, self.render_mode = self._setting.levels, render_mode
        #: What each plane of an observation marks.
        self.channels = self._setting.view.channels()
        self.num_envs, self._most_steps = int(num_envs), max_episode_steps
        self._batch = _native.Batch(self._setting.view, num_envs, max_episode_steps)
        self.single_observation_space = gymnasium.spaces.MultiBinary(
            self._setting.shape
        )
        self.single_action_space = gymnasium.spaces.Discrete(4)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._has_labels, self._has_begun = labels, False

    @property
    def level_indices(self) -> NDArray[np.int64]:
        """(num_envs,): the index in `levels` of each game's level."""
        return self._batch.levels()

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[NDArray[np.int8], dict[str, Any]]:
        """Game `i` gets the seed `seed + i`, or that of a list.

        `options["level"]` is the index of a level for all games, or one for each. With
        `options["reset_mask"]`, only those games are reset.
        """
        options = options or {}
        mask = np.asarray(options.get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.dtype != np.bool_ or mask.shape != (self.num_envs,):
            raise ValueError(f"reset_mask is an array of {self.num_envs} booleans")
        if not self._has_begun and not mask.all():
            raise gymnasium.error.ResetNeeded("the first reset must be of all games")
        levels = options.get("level")
        if levels is not None:
            indices = np.broadcast_to(levels, self.num_envs).tolist()
            levels = [range(len(self.levels))[index] for index in indices]
        self._batch.reset(np.flatnonzero(mask).tolist(), self._seeds(seed), levels)
        self._has_begun = True
        return self._observe(), self._info(mask.copy())

    def _seeds(
        self, seed: int | Sequence[int | None] | None
    ) -> list[int | None] | None:
        if seed is None and self._has_begun:
            return None
        seeds: list[int | None]
        if seed is None or isinstance(seed, Iterable):
            seeds = [None] * self.num_envs if seed is None else list(seed)
        else:
            super().reset(seed=operator.index(seed))
            seeds = [int(seed) + game for game in range(self.num_envs)]
        if len(seeds) != self.num_envs:
            raise ValueError(f"give one seed, or {self.num_envs} of them")
        if not self._has_begun and None in seeds:
            spare = self.np_random.integers(2**63, size=self.num_envs).tolist()
            seeds = [other if own is None else own for own, other in zip(seeds, spare)]
        return [None if own is None else int(own) % 2**64 for own in seeds]

    def step(
        self, actions: ArrayLike
    ) -> tuple[
        NDArray[np.int8], NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]
    ]:
        is_manual = self.autoreset_mode is AutoresetMode.DISABLED
        if not self._has_begun or (is_manual and self._batch.has_ended()):
            raise gymnasium.error.ResetNeeded("a game needs a reset before this step")
        actions = np.asarray(actions)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise ValueError(
                f"the actions are {self.num_envs} whole numbers, from 0 to 3"
            )
        rewards, terminated, truncated = self._batch.step(
            np.ascontiguousarray(actions, np.int64)
        )
        info = self._reset_at_once(terminated | truncated)
        info.update(self._info(np.ones(self.num_envs, bool)))
        return self._observe(), rewards, terminated, truncated, info

    def _reset_at_once(self, ended: NDArray[np.bool_]) -> dict[str, Any]:
        """What an `info` tells of the episodes that are reset in the step that ends them."""
        if self.autoreset_mode is not AutoresetMode.SAME_STEP or not ended.any():
            return {}
        games, last = np.flatnonzero(ended), np.full(self.num_envs, None, object)
        for game, observation in zip(games.tolist(), self._observe()[games]):
            last[game] = observation
        info = {"final_obs": last, "final_info": self._info(ended.copy())}
        self._batch.reset(games.tolist(), None, None)
        return {**info, "_final_obs": ended, "_final_info": ended.copy()}

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        levels = enumerate(self.levels[index] for index in self.level_indices.tolist())
        positions = (
            Position(it, self._batch.position(game, it._native)) for game, it in levels
        )
        return tuple(map(self._setting.render, positions))

    def _observe(self) -> NDArray[np.int8]:
        observations = np.empty((self.num_envs, *self._setting.shape), np.int8)
        self._batch.observe(observations)
        return observations

    def _info(self, mask: NDArray[np.bool_]) -> dict[str, Any]:
        status = _STATUSES.take(self._batch.statuses())
        if not mask.all():
            status[~mask] = ""
        info = {"status": status, "_status": mask}
        if self._has_labels:
            distance, action, is_known = self._batch.label(self._setting.labels, mask)
            info.update(distance=distance, _distance=is_known)
            info.update(best_action=action, _best_action=is_known.copy())
        return info

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_batch": self._batch.state()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, levels=state["_setting"].levels)
        self._batch = _native.Batch(self._setting.view, self.num_envs, self._most_steps)
        self._batch.restore(state["_batch"])
