#!/usr/bin/env python3
"""Proves sweeping levels with an integer program in SciPy's `milp`, and times `solve` on them.

The program counts how often each slide is made. While the slides form loops apart from the walk,
it gains a cut against each and is solved again. The levels must have one sliding piece, walls,
floor and pickups, and the goal `collect`. Exits 1 if a length differs from that of `solve`.

    pip install scipy
    python3 benches/milp.py target/release/tiltwise PACK
"""

import argparse
import importlib
import json
import subprocess
import sys
import time
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

Cell = tuple[int, int]
# The coefficients by variable, and the least and the most that their sum may be.
Row = tuple[dict[int, int], float, float]

INFINITY = float("inf")
OPTIMAL, INFEASIBLE = 0, 2


@dataclass(frozen=True)
class Slide:
    origin: Cell
    passed: tuple[Cell, ...]

    @property
    def end(self) -> Cell:
        return self.passed[-1]


def read_board(text: str) -> dict[Cell, str]:
    """The cells that are not walls, from a level as `convert` writes it."""
    header, _, grid = text.strip().rpartition("\n\n")
    rules = {
        line
        for line in header.splitlines()
        if not line.startswith(("title:", "author:", "par:"))
    }
    defaults = {"motion: slide", "edge: wall", "collision: block"}
    if (
        rules - defaults != {"goal: collect"}
        or set(grid) - set("#.$R\n")
        or grid.count("R") != 1
    ):
        sys.exit(f"not a plain sweeping level:\n{text}")
    return {
        (row, column): tile
        for row, line in enumerate(grid.splitlines())
        for column, tile in enumerate(line)
        if tile != "#"
    }


def find_slides(board: dict[Cell, str], start: Cell) -> tuple[list[Cell], list[Slide]]:
    """The cells on which the piece can rest, and the slides from them."""
    rests, slides = [start], []
    for origin in rests:
        for down, right in (-1, 0), (1, 0), (0, -1), (0, 1):
            way = [origin]
            while (ahead := (way[-1][0] + down, way[-1][1] + right)) in board:
                way.append(ahead)
            if len(way) > 1:
                slides.append(Slide(origin, tuple(way[1:])))
                if way[-1] not in rests:
                    rests.append(way[-1])
    return rests, slides


def components(slides: list[Slide]) -> list[set[Cell]]:
    parts: list[set[Cell]] = []
    for slide in slides:
        ends = {slide.origin, slide.end}
        joined = ends.union(*(part for part in parts if part & ends))
        parts = [part for part in parts if not part & ends] + [joined]
    return parts


def minimise(scipy: Any, costs: list[int], rows: list[Row]) -> list[int] | None:
    matrix = scipy.sparse.lil_array((len(rows), len(costs)))
    for index, (terms, _, _) in enumerate(rows):
        for variable, coefficient in terms.items():
            matrix[index, variable] = coefficient
    _, least, most = zip(*rows, strict=True)
    result = scipy.optimize.milp(
        costs,
        constraints=scipy.optimize.LinearConstraint(matrix, least, most),
        integrality=1,
        # A shortest walk repeats no slide between two new pickups, and each pickup has a row.
        # With no upper bound, the presolve of SciPy 1.17 can miss the optimum.
        bounds=scipy.optimize.Bounds(0, len(rows)),
        options={"mip_rel_gap": 0},
    )
    if result.status not in (OPTIMAL, INFEASIBLE):
        sys.exit(f"milp failed: {result.message}")
    return [round(value) for value in result.x] if result.status == OPTIMAL else None


def shortest(scipy: Any, board: dict[Cell, str]) -> int | None:
    """The fewest moves, or None if no moves win."""
    start = next(cell for cell, tile in board.items() if tile == "R")
    rests, slides = find_slides(board, start)
    # A variable for each slide, and then one for each cell, which says that the walk ends there.
    flows = {cell: {len(slides) + index: 1} for index, cell in enumerate(rests)}
    takers: dict[Cell, dict[int, int]] = defaultdict(dict)
    for index, slide in enumerate(slides):
        flows[slide.origin][index], flows[slide.end][index] = 1, -1
        for cell in slide.passed:
            takers[cell][index] = 1
    groups = [takers[cell] for cell, tile in board.items() if tile == "$"]
    if not all(groups):
        return None
    # A pickup comes for free if every slide that takes some other pickup takes it too.
    groups = list({frozenset(group): group for group in groups}.values())
    groups = [it for it in groups if not any(g.keys() < it.keys() for g in groups)]
    rows: list[Row] = [(group, 1, INFINITY) for group in groups]
    rows += [(flows[cell], int(cell == start), int(cell == start)) for cell in rests]
    while counts := minimise(scipy, [1] * len(slides) + [0] * len(rests), rows):
        made = [slide for slide, count in zip(slides, counts, strict=False) if count]
        loops = [part for part in components(made) if start not in part]
        if not loops:
            return sum(counts[: len(slides)])
        cuts = set()
        # Loops may share a pickup, so their union is tried too.
        for cells in [*loops, set().union(*loops)]:
            # A pickup is taken from outside these cells, or else the walk enters them.
            outside = {i for i, slide in enumerate(slides) if slide.origin not in cells}
            entering = {index for index in outside if slides[index].end in cells}
            options = [sorted(entering | outside & group.keys()) for group in groups]
            cuts |= {tuple(cut) for cut in options if not any(counts[i] for i in cut)}
        rows += [(dict.fromkeys(cut, 1), 1, INFINITY) for cut in sorted(cuts)]
    return None


def tiltwise(binary: str, *arguments: str) -> list[Any]:
    done = subprocess.run(
        [binary, *arguments], capture_output=True, encoding="utf-8", check=False
    )
    if done.returncode != 0:
        sys.exit(f"tiltwise {arguments[0]} exited {done.returncode}\n{done.stderr}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", help="the tiltwise binary")
    parser.add_argument("pack", help="sweeping levels, in any format")
    parser.add_argument("--threads", default="1", help="for tiltwise")
    options = parser.parse_args()
    try:
        # By name, so that the type checker does not need SciPy.
        scipy = importlib.import_module("scipy")
        importlib.import_module("scipy.optimize")
    except ImportError:
        sys.exit("this benchmark needs SciPy: pip install scipy")

    levels = tiltwise(options.binary, "convert", "--json", "--", options.pack)
    boards = [read_board(level["text"]) for level in levels]
    began = time.perf_counter()
    flags = ["--json", "--threads", options.threads]
    answers = tiltwise(options.binary, "solve", *flags, "--", options.pack)
    our_seconds = time.perf_counter() - began

    seconds, differing = [], 0
    for level, board, answer in zip(levels, boards, answers, strict=True):
        began = time.perf_counter()
        length = shortest(scipy, board)
        seconds.append(time.perf_counter() - began)
        if length != answer.get("length"):
            differing += 1
            print(f"{level['level']}: milp {length}, tiltwise {answer.get('length')}")
    print(f"{len(levels)} levels, {differing} with different lengths")
    print(f"milp      {sum(seconds):7.2f} s, the slowest level {max(seconds):.2f} s")
    print(f"tiltwise  {our_seconds:7.2f} s")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
