#!/usr/bin/env python3
"""Accepts any shortest sequence of tilts for Marble Escape 3, by replaying it.

Usage, as oj calls it: check INPUT OUTPUT ANSWER
"""

from __future__ import annotations

import sys
from pathlib import Path


def replay(board: list[str], tilts: str) -> str | None:
    """Why the tilts do not win with their last one."""
    cells, width = "".join(board[2:]), int(board[1])
    steps = {"U": -width, "D": width, "L": -1, "R": 1}
    marbles = {colour: cells.index(colour) for colour in "RB"}
    for number, letter in enumerate(tilts, 1):
        if letter not in steps:
            return "the tilts must be the letters U, D, L and R"
        # No marble has further to roll than the board has cells.
        for colour in "RB" * len(cells):
            if colour not in marbles:
                continue
            ahead = marbles[colour] + steps[letter]
            if cells[ahead] == "O":
                del marbles[colour]
            elif cells[ahead] != "#" and ahead not in marbles.values():
                marbles[colour] = ahead
        if "B" not in marbles:
            return f"blue drops in tilt {number}"
    return "red has not dropped after the last tilt" if "R" in marbles else None


def fault(board: list[str], answer: list[str], output: list[str]) -> str | None:
    if output[:1] != answer[:1]:
        return f"the first line must be {answer[0]}"
    if len(output) != len(answer):
        return "the output has too few or too many words"
    if answer == ["-1"]:
        return None
    if len(output[1]) != len(answer[1]):
        return f"the second line must have {answer[0]} letters"
    return replay(board, output[1])


def words(path: Path) -> list[str]:
    return [word.decode("latin-1") for word in path.read_bytes().split()]


def paths(arguments: list[str]) -> list[Path]:
    """oj does not quote the three paths, so they arrive cut at each space."""
    if len(arguments) == 3:
        return [Path(argument) for argument in arguments]
    # The tests lie beside this file, and their own names have no space.
    answer = Path(__file__).with_name(Path(arguments[-1]).name)
    board = answer.with_suffix(".in")
    output = " ".join(arguments).split(f"{board.name} ")[1].split("actual.out ")[0]
    return [board, Path(output + "actual.out"), answer]


def main() -> None:
    board, output, answer = map(words, paths(sys.argv[1:]))
    sys.exit(fault(board, answer, output))


main()
