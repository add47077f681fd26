"""A level as a task for a language model: `prompt` sets it, and `score` marks the reply."""

from __future__ import annotations

from functools import lru_cache

from . import _native
from ._answers import moves_in
from ._level import Level, native_of
from ._search import solve

__all__ = ["moves_in", "prompt", "score"]


def prompt(level: Level) -> str:
    """Every rule that the level uses, its goal and its board, in plain words and with no par."""
    return native_of(level).prompt()


def score(level: Level, answer: str, *, timeout: float | None = 10) -> float:
    """From 0 to 1, for any text: the shortest length over the answer's if that wins, or else 0.

    So only a shortest win gets 1. `moves_in` says which moves are taken for the answer. If the
    shortest length is not proved within `timeout` seconds, the proved lower bound takes its place.
    """
    moves = moves_in(answer)
    if not _native.verify(native_of(level), moves, None)["wins"]:
        return 0.0
    return _least(level, len(moves), timeout) / len(moves) if moves else 1.0


@lru_cache(maxsize=256)
def _least(level: Level, known: int, timeout: float | None) -> int:
    """The fewest moves that may win a level which `known` moves do. Its `par` is only a claim."""
    shorter = solve(level.with_limit(known - 1), timeout=timeout, disk=0)
    return known if shorter.status == "unsolvable" else shorter.lower_bound or 1
