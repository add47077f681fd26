"""Every reachable position of a level, as NumPy arrays."""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from . import _native
from ._level import MOVES, Level, Position, native_of, view_of

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from numpy import bool_, int8, int32, int64, uint8
    from numpy.typing import ArrayLike, NDArray

    from ._results import Progress


class Table:
    """A row for each reachable position, in the order of a breadth-first search.

    Row 0 is the start. The arrays are read-only, and the level's limit plays no part.
    """

    def __init__(
        self, level: Level, native: _native.Table, view: _native.View | None = None
    ) -> None:
        self.level = level
        self._pinned = view
        self._native = native
        #: (positions, 4), for U, D, L, R: a row, or -1 where the move loses or the game is won.
        self.successors: NDArray[int32] = native.successors().reshape(-1, 4)
        #: (positions,): the fewest moves to a win, or -1.
        self.distance: NDArray[int32] = native.distance()

    @cached_property
    def depth(self) -> NDArray[int32]:
        """(positions,): the fewest moves from the start."""
        depth = self._native.depth()
        depth.flags.writeable = False
        return depth

    @cached_property
    def best(self) -> NDArray[bool_]:
        """(positions, 4), for U, D, L, R: whether a shortest win can begin with that move."""
        best = self._native.best()
        best.flags.writeable = False
        return best.reshape(-1, 4)

    @cached_property
    def _view(self) -> _native.View:
        return self._pinned or view_of([self.level._native], None, None)

    @property
    def channels(self) -> list[str]:
        """What each plane of an observation marks, unless `observations` is given others."""
        return self._view.channels()

    @cached_property
    def _rows(self) -> NDArray[int32]:
        """Kept, so that a small batch of frames costs no pass over a large table."""
        import numpy as np

        return np.arange(len(self), dtype=np.int32)

    def position(self, row: int) -> Position:
        return Position(self.level, self._native.position(range(len(self))[row]))

    def row(self, position: Position) -> int | None:
        """The row of a position of this level. A lost one has none."""
        if position.level != self.level:
            raise ValueError("the position is of another level")
        return self._native.row(position._native_in(self.level))

    def best_moves(self, row: int) -> str:
        """The moves with which a shortest win from a row can begin, such as "UL"."""
        return "".join(move for move, is_best in zip(MOVES, self.best[row]) if is_best)

    def _picked(self, rows: Any) -> NDArray[int64]:
        import numpy as np

        return np.asarray(self._rows[rows], np.int64)

    def observations(
        self,
        rows: ArrayLike | slice = slice(None),
        *,
        channels: Iterable[str] | None = None,
        shape: tuple[int, int] | None = None,
    ) -> NDArray[int8]:
        """All that each position is, as an environment shows it: (rows, channels, height, width).

        `rows` is a NumPy index. `channels` and `shape` are as for `table`.
        """
        import numpy as np

        view, picked = self._view, self._picked(rows)
        if channels is not None or shape is not None:
            if self._pinned:
                channels = self.channels if channels is None else channels
            view = view_of([self.level._native], channels, shape or view.shape()[1:])
        observations = np.empty((*picked.shape, *view.shape()), np.int8)
        self._native.observe(picked.ravel(), view.observer(0), observations)
        return observations

    def frames(self, rows: ArrayLike | slice = slice(None)) -> NDArray[uint8]:
        """The pieces of all rows, or of those that a NumPy index picks, as in `Level.frames`."""
        import numpy as np

        picked = self._picked(rows)
        frames = np.zeros((picked.size, *self.level.shape), np.uint8)
        self._native.draw(picked.ravel(), frames)
        return frames.reshape(*picked.shape, *self.level.shape)

    def __len__(self) -> int:
        return len(self.distance)

    def __repr__(self) -> str:
        return f"<Table of {self.level!r}, {len(self):,} positions>"

    def __deepcopy__(self, memo: dict[int, Any]) -> Table:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """A search gives the same rows every time, so a pickle holds just the level."""
        view = self._pinned
        pinned: dict[str, Any] = (
            {"channels": view.channels(), "shape": view.shape()[1:]} if view else {}
        )
        return partial(table, **pinned), (self.level,)


def table(
    level: Level,
    *,
    channels: Iterable[str] | None = None,
    shape: tuple[int, int] | None = None,
    timeout: float | None = None,
    threads: int | None = None,
    memory: float | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Table:
    """Visits every position. It raises `BudgetError` if the time or the memory runs out.

    `channels` pins the planes of its observations, and `shape` the rows and columns to pad them to.
    """
    is_pinned = channels is not None or shape is not None
    view = view_of([native_of(level)], channels, shape) if is_pinned else None
    budget = timeout, threads, memory, None, None, progress
    return Table(level, _native.table(native_of(level), budget), view)
