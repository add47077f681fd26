"""The searches. The package's own docstring describes their budgets."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _native, _reading
from ._errors import in_python, natural, takes_ground, warn_of
from ._level import Level, native_of, place
from ._results import Analysis, Count, Gathering, Progress, Solution

if TYPE_CHECKING:
    from collections.abc import Callable
    from os import PathLike

    from numpy.typing import ArrayLike


def solve(
    level: Level,
    *,
    quick: bool = False,
    steps: bool = False,
    timeout: float | None = None,
    threads: int | None = None,
    memory: float | None = None,
    disk: float | None = None,
    scratch: str | PathLike[str] | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Solution:
    """A shortest solution, or proof that there is none within the level's limit.

    `quick` takes the best that is found within the timeout, which then is 10 seconds by default.
    `steps` adds the `frames`. When the memory ends, the search goes on with up to `disk` bytes in
    the folder `scratch`: by default, half of what is free in a temporary folder on a disk.
    """
    budget = timeout, threads, memory, disk, scratch, progress
    contest = _native.solve_contest(native_of(level), budget)
    if contest is None:
        fields = _native.solve(level._native, quick, budget)
        solution = Solution(level.name, **fields)
    else:
        moves, limit = contest
        if moves is None:
            return Solution(level.name, "unsolvable", limit=limit)
        solution = Solution(
            level.name, "solved", len(moves), moves, True, len(moves), limit
        )
    if steps and solution.moves is not None:
        solution.frames = level.frames(solution.moves)
    return solution


def count(
    level: Level,
    *,
    timeout: float | None = None,
    threads: int | None = None,
    memory: float | None = None,
    disk: float | None = None,
    scratch: str | PathLike[str] | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Count:
    """The number of reachable positions at each depth. `disk` and `scratch` are as in `solve`."""
    fields = _native.count(
        native_of(level), (timeout, threads, memory, disk, scratch, progress)
    )
    return Count(level.name, **fields)


def analyze(
    level: Level,
    *,
    thorough: bool = False,
    timeout: float | None = None,
    threads: int | None = None,
    memory: float | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Analysis:
    """How a level plays: its solutions, dead ends, difficulty and idle parts.

    The level's limit plays no part. `thorough` tests every part, however long that takes.
    If a budget runs out, the result has the par and all else that was finished.
    """
    budget = timeout, threads, memory, None, None, progress
    fields = _native.analyze(native_of(level), thorough, budget)
    return Analysis(level.name, **fields)


def gather(
    maze: Level | ArrayLike,
    *,
    at: tuple[int, int] | None = None,
    radius: int = 0,
    largest: bool = False,
    rules: str | None = None,
    invert: bool = False,
    effort: int | None = None,
    seed: int = 0,
    steps: bool = False,
    timeout: float | None = None,
    threads: int | None = None,
    memory: float | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Gathering:
    """A short plan that brings a swarm into one cell, or within `radius` steps of the cell `at`.

    `maze` is a level, or a 2-D array in which true is free, or with `invert` false. `largest` keeps
    only its largest connected part. No particle leaves the board in a plan. A level whose rules are
    not a swarm's raises `ValueError`, unless `rules="gather"` makes its pieces particles.

    The plan improves for `effort` attempts, and is then the same on every run. Without an effort it
    improves until the timeout, which then is 10 seconds by default.
    """
    if isinstance(maze, Level) and invert:
        raise ValueError("invert is for an array: give it to read or parse instead")
    level = maze if isinstance(maze, Level) else _reading.of_array(maze, invert)
    swarm = level._swarm(largest, takes_ground(rules))
    warn_of(swarm._native.warnings(), swarm.name)
    fields = _native.gather(
        swarm._native,
        place(at, radius),
        None if effort is None else natural("effort", effort),
        natural("seed", seed),
        (timeout, threads, memory, None, None, progress),
    )
    plan = Gathering(swarm.name, **fields)
    plan.hint = plan.hint and in_python(plan.hint)
    if steps and plan.moves is not None:
        plan.frames = swarm._frames(plan.moves, ends_at_win=False)
    return plan


def answer(
    problem: int | str,
    text: str,
    *,
    timeout: float | None = None,
    threads: int | None = None,
    memory: float | None = None,
) -> str:
    """What an accepted entry prints for 13459, 13460, 15644, 15653 or 16197, with its line feed.

    Several inputs in a row get one answer each. It raises `BudgetError` if a budget runs out.
    """
    return _native.answer(
        str(problem), text, (timeout, threads, memory, None, None, None)
    )
