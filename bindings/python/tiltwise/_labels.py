"""The true distance and the best action of a position, for `gym`."""

from __future__ import annotations

from typing import Optional

from ._errors import BudgetError
from ._level import MOVES, Level, Position
from ._search import solve
from ._table import Table, table

#: The distance and the action. Each is -1 if there is none, and `None` if it is unknown.
Label = tuple[Optional[int], Optional[int]]


class Labeller:
    """Looks labels up in the level's table, or searches for each if that is too large."""

    def __init__(self, level: Level, timeout: float, memory: float) -> None:
        self._timeout, self._memory = timeout, memory
        #: The results of the last search.
        self._recent: dict[Position, Label] = {}
        try:
            self._table: Table | None = table(level, timeout=timeout, memory=memory)
        except BudgetError:
            self._table = None

    def label(self, position: Position) -> Label:
        if position.status != "playing":
            return 0 if position.status == "won" else -1, -1
        row = self._table.row(position) if self._table else None
        if self._table and row is not None:
            best = self._table.best_moves(row)
            return int(self._table.distance[row]), MOVES.index(best[0]) if best else -1
        if position not in self._recent:
            self._recent = self._search(position)
        return self._recent[position]

    def _search(self, position: Position) -> dict[Position, Label]:
        rest = position.to_level().with_limit(None)
        solution = solve(rest, timeout=self._timeout, memory=self._memory, disk=0)
        if solution.moves is None:
            return {
                position: (-1, -1) if solution.status == "unsolvable" else (None, None)
            }
        # The rest of a shortest solution is a shortest one too, so it labels its whole way.
        labels: dict[Position, Label] = {}
        for played, move in enumerate(solution.moves):
            labels[position] = len(solution.moves) - played, MOVES.index(move)
            position = position.play(move)
        return labels
