"""Times the installed Python package against its yardsticks: python benches/python_package.py"""

import random
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

import tiltwise as tw

LEVELS = Path(__file__).parent / "levels"
BOARDS = 2000
DIRECTIONS = ((-1, 0), (1, 0), (0, -1), (0, 1))


def breadth_first(text: str) -> int:
    """The yardstick: a tidy entry for Marble Escape 4."""
    grid = text.split()[2:]
    found = {
        mark: (r, row.index(mark))
        for r, row in enumerate(grid)
        for mark in "RB"
        if mark in row
    }

    def roll(row: int, column: int, down: int, right: int) -> tuple[int, int, int]:
        steps = 0
        while grid[row + down][column + right] != "#" and grid[row][column] != "O":
            row, column, steps = row + down, column + right, steps + 1
        return row, column, steps

    start = (*found["R"], *found["B"])
    seen, queue = {start}, deque([(start, 0)])
    while queue:
        (red_row, red_column, blue_row, blue_column), moves = queue.popleft()
        for down, right in DIRECTIONS:
            rr, rc, red_steps = roll(red_row, red_column, down, right)
            br, bc, blue_steps = roll(blue_row, blue_column, down, right)
            if grid[br][bc] == "O":
                continue
            if grid[rr][rc] == "O":
                return moves + 1
            if rr == br and rc == bc:
                if red_steps > blue_steps:
                    rr, rc = rr - down, rc - right
                else:
                    br, bc = br - down, bc - right
            state = (rr, rc, br, bc)
            if state not in seen:
                seen.add(state)
                queue.append((state, moves + 1))
    return -1


def random_board(chance: random.Random, side: int, walls: float) -> str:
    inner = side - 2
    cells = ["#" if chance.random() < walls else "." for _ in range(inner**2)]
    for place, mark in zip(chance.sample(range(inner**2), 3), "RBO"):
        cells[place] = mark
    rows = ["#" + "".join(cells[row * inner :][:inner]) + "#" for row in range(inner)]
    return "\n".join([f"{side} {side}", "#" * side, *rows, "#" * side, ""])


def best_of(runs: int, *works: Callable[[], object]) -> list[float]:
    """The shortest time of each, in turns, so that a busy moment slows them all."""
    times = [float("inf")] * len(works)
    for _ in range(runs):
        for index, work in enumerate(works):
            began = time.perf_counter()
            work()
            times[index] = min(times[index], time.perf_counter() - began)
    return times


def contest_boards() -> None:
    solvers: list[Callable[[str], int]] = [
        breadth_first,
        lambda text: tw.solve(tw.parse(text)).length or -1,
        lambda text: int(tw.answer(15653, text)),
    ]
    chance = random.Random(15653)
    sets = {
        f"{side} × {side}, {walls:.0%} walls": [
            random_board(chance, side, walls) for _ in range(BOARDS)
        ]
        for side, walls in [(7, 0.25), (10, 0.1), (10, 0.25), (10, 0.4)]
    }
    long = tw.generate("marble-escape", length=(20, None), count=20, seed=1)
    sets["10 × 10, 20 moves or more"] = [
        "10 10\n" + str(level).split("\n\n")[1] for level in long
    ] * 20

    def answers(solver: Callable[[str], int], boards: list[str]) -> list[int]:
        return [solver(board) for board in boards]

    print(
        "| boards | Python, µs | `solve`, µs | times as fast | `answer`, µs | times as fast |"
    )
    for name, boards in sets.items():
        works = [partial(answers, solver, boards) for solver in solvers]
        assert works[0]() == works[1]() == works[2](), "the answers differ"
        base, solve, answer = (1e6 * it / len(boards) for it in best_of(9, *works))
        figures = (
            f"{solve:.1f} | {base / solve:.0f} | {answer:.1f} | {base / answer:.0f}"
        )
        print(f"| {name} | {base:.0f} | {figures} |")


def tables() -> None:
    print(
        "\n| level | `table`, s | `analyze`, s | the command, s | `table` over the faster |"
    )
    for name in ("solve-1m", "slide-10m", "solve-10m"):
        path = LEVELS / f"{name}.tilt"
        level = tw.read(path)[0]
        command = [sys.executable, "-m", "tiltwise", "analyze", str(path)]
        table, *others = best_of(
            3,
            partial(tw.table, level),
            partial(tw.analyze, level),
            partial(subprocess.check_output, command),
        )
        figures = " | ".join(
            f"{it:.2f}" for it in (table, *others, table / min(others))
        )
        print(f"| {name} | {figures} |")


if __name__ == "__main__":
    contest_boards()
    tables()
