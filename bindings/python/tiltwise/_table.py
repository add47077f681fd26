"""Every reachable position of a level, as NumPy arrays."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _native
from ._level import MOVES, Level, Position, native_of

if TYPE_CHECKING:
    from collections.abc import Callable

    from numpy import int32, uint8
    from numpy.typing import ArrayLike, NDArray

    from ._results import Progress


class Table:
    """A row for each reachable position, in the order of a breadth-first search.

    Row 0 is the start. The arrays are read-only, and the level's limit plays no part.
    """

    def __init__(self, level: Level, native: _native.Table) -> None:
        self.level = level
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
        return self._native.row(position._native)

    def best_moves(self, row: int) -> str:
        """The moves with which a shortest win from a row can begin, such as "UL"."""
        return "".join(
            move
            for move, successor in zip(MOVES, self.successors[row])
            if successor >= 0 and 0 <= self.distance[successor] < self.distance[row]
        )

    def frames(self, rows: ArrayLike | slice = slice(None)) -> NDArray[uint8]:
        """The pieces of all rows, or of those that a NumPy index picks, as in `Level.frames`."""
        import numpy as np

        index: Any = rows
        picked = np.asarray(self._rows[index], np.int64)
        frames = np.zeros((picked.size, *self.level.shape), np.uint8)
        self._native.draw(picked.ravel(), frames)
        return frames.reshape(*picked.shape, *self.level.shape)

    def __len__(self) -> int:
        return len(self.distance)

    def __repr__(self) -> str:
        return f"<Table of {self.level!r}, {len(self):,} positions>"

    def __deepcopy__(self, memo: dict[int, Any]) -> Table:
        return self


def table(
    level: Level,
    *,
    timeout: float | None = None,
    threads: int | None = None,
    memory: float | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Table:
    """Visits every position. It raises `BudgetError` if the time or the memory runs out."""
    budget = timeout, threads, memory, None, None, progress
    return Table(level, _native.table(native_of(level), budget))
