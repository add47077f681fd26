"""Results, whose attributes are the fields of the command's `--json`.

A field that the JSON would leave out is `None`.
"""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from numpy import uint8
    from numpy.typing import NDArray


def decode(text: str) -> Any:
    """The value of one field."""
    if not text.isdigit():
        return json.loads(text)
    from decimal import Decimal

    # `int` refuses a text of over 4,300 digits, which a count of solutions may be.
    return int(Decimal(text))


@dataclass
class Progress:
    """How far a search has come. Each kind of search fills in what it knows."""

    depth: int | None = None
    positions: int | None = None
    memory: int | None = None
    disk: int | None = None
    #: The levels that `generate` has found, and the layouts of walls that it has solved.
    levels: int | None = None
    layouts: int | None = None
    #: The moves of the best plan of `gather`, or of the longest level of `generate`.
    length: int | None = None


@dataclass
class Solution:
    """What `solve` found. "unsolvable" and `optimal` are proofs."""

    #: The level's name.
    level: str | None
    status: Literal["solved", "unsolvable", "unknown"]
    length: int | None = None
    moves: str | None = None
    optimal: bool | None = None
    #: No solution has fewer moves.
    lower_bound: int | None = None
    limit: int | None = None
    par: int | None = None
    reason: str | None = None
    #: With `steps=True`: the start and the board after each move, as in `Level.frames`.
    frames: NDArray[uint8] | None = field(default=None, repr=False, compare=False)
    #: The warnings of the level, as in `Level.warnings`.
    warnings: list[str] | None = None


@dataclass
class Gathering(Solution):
    """What `gather` found."""

    particles: int | None = None
    hint: str | None = None
    #: Two cells whose particles can never meet, each as its row and column.
    cells: list[list[int]] | None = None


@dataclass
class Count:
    """What `count` found. If that is "unknown", `by_depth` has the depths that it finished."""

    level: str | None
    status: Literal["complete", "unknown"]
    by_depth: list[int] = field(repr=False)
    positions: int | None = None
    depth: int | None = None
    #: The greatest depth is at least this.
    lower_bound: int | None = None
    reason: str | None = None
    warnings: list[str] | None = None


@dataclass
class Analysis:
    """What `analyze` found. If that is "unknown", it has all that was finished."""

    level: str | None
    status: Literal["complete", "unknown"]
    positions: int | None = None
    depth: int | None = None
    length: int | None = None
    moves: str | None = None
    shortest_solutions: int | None = None
    unique: bool | None = None
    #: The positions from which no moves win, and the shortest way to one.
    dead_positions: int | None = None
    first_dead_end: str | None = None
    #: The moves of the solution, from 1, at which another choice leads to such a position.
    traps: list[int] | None = None
    random_play: dict[str, Any] | None = None
    difficulty: float | None = None
    #: The pieces, walls and other tiles without which the solution stays the same.
    idle: list[dict[str, Any]] | None = field(default=None, repr=False)
    idle_untested: int | None = None
    by_depth: list[int] | None = field(default=None, repr=False)
    lower_bound: int | None = None
    reason: str | None = None
    warnings: list[str] | None = None
    #: Whether any moves win, or `None` if that is not known.
    solvable: bool | None = None
    #: The tiles and kinds of piece that act in the solution, such as "door" or "boxes".
    uses: list[str] | None = None


@dataclass
class Verdict:
    """What `Level.verify` found. It is true if the moves win."""

    level: str | None
    status: Literal["complete"]
    wins: bool
    length: int
    reason: str
    frames: NDArray[uint8] | None = field(default=None, repr=False, compare=False)
    warnings: list[str] | None = None

    def __bool__(self) -> bool:
        return self.wins
