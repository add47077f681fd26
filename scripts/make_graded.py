#!/usr/bin/env python3
"""Makes the graded pack: a level for each length of each family, by par and then by rating.
Lessons follow, a few for each tile that needs a legend and for wrapping edges.

    python3 scripts/make_graded.py > levels/graded.tilt

`tiltwise` must be on the PATH. Each level has the command that made it as a comment.
"""

import itertools
import json
import shlex
import subprocess
from collections import Counter

TILT = ["thinkfun"]
SMALL_MARBLES = ["--rules", "marble-escape", "--kit", "#=3..8,R=1,B=1,O=1"]
COINS = ["--rules", "two-coins", "--kit", "#=10..24,o=2"]
LARGE_COINS = ["--rules", "two-coins", "--kit", "#=20..60,o=2"]
SWARM = ["--rules", "gather", "--kit", "#=4..9,o=3..4"]
LARGE_SWARM = ["--rules", "gather", "--kit", "#=16..26,o=3"]

# A name, the side of an empty board to read if the template is not built in, flags, and lengths.
FAMILIES: list[tuple[str, int, list[str], list[int]]] = [
    ("Marbles", 5, SMALL_MARBLES, [3, 4, 5, 6, 7, 8, 10, 12]),
    ("Marbles", 0, ["marble-escape"], [9, 11, 14, 17, 20, 24, 28, 33, 40, 50]),
    (
        "Tilt",
        0,
        TILT,
        [3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 18, 21, 24, 27, 30, 35, 40, 45, 50],
    ),
    ("Coins", 6, COINS, [3, 4, 5, 6, 7, 8]),
    ("Coins", 9, LARGE_COINS, [9, 10, 11, 12, 13, 14, 16, 18]),
    ("Gather", 5, SWARM, [4, 5, 6, 7, 8, 9, 10]),
    ("Gather", 7, LARGE_SWARM, [11, 12, 14, 16, 18]),
]

# A name, the template's header, its rows, the kit, lengths, and the texts that make the lesson's rule.
BOARD = ["....."] * 5
CROSS = ["*...*", ".....", "..*..", ".....", "*...*"]
LESSONS: list[tuple[str, list[str], list[str], str, list[int], list[str]]] = [
    ("Wrap", ["edge: wrap"], BOARD, "#=5..7,R=1,r=1", [3, 6], ["edge: wrap"]),
    (
        "Outline",
        ["edge: wrap", "* = outside"],
        CROSS,
        "#=4..5,R=1,r=1",
        [4],
        ["outside"],
    ),
    ("Portals", ["1 = portal a"], BOARD, "1=2,#=2..4,R=1,r=1", [3], ["portal a"]),
    (
        "Portals",
        ["1 = portal a", "2 = portal b"],
        BOARD,
        "1=2,2=2,#=2..4,R=1,r=1",
        [6],
        ["portal a", "portal b"],
    ),
    (
        "One way",
        ["> = oneway right"],
        BOARD,
        ">=1,#=3..5,R=1,r=1",
        [4, 7],
        ["oneway right"],
    ),
    ("Spikes", ["^ = spike up"], BOARD, "^=1,#=3..5,R=1,r=1", [4, 7], ["spike up"]),
    ("Gates", ["% = gate"], BOARD, "%=1,#=2..4,R=1,r=1", [4, 7], ["gate"]),
    (
        "Keys",
        ["D = door", "k = key"],
        BOARD,
        "D=1,k=1,#=4..7,R=1,r=1",
        [4, 7],
        ["door"],
    ),
    (
        "Buttons",
        ["D = door", "d = button"],
        BOARD,
        "D=1,d=1,#=4..7,R=1,B=1,r=1",
        [4, 7],
        ["door"],
    ),
]


def output(command: list[str], text: str) -> str:
    done = subprocess.run(
        command, input=text, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return done.stdout


def make(side: int, flags: list[str], length: int) -> tuple[str, str]:
    """A command for a shell, and the level that it prints, without its title."""
    command = ["tiltwise", "generate", *flags, "--unique"]
    command += ["--length", str(length), "--seed", str(length)]
    level = output(command, ("." * side + "\n") * side)
    board = f"yes {'.' * side} | head -{side} | " if side else ""
    return board + shlex.join(command), level.split("\n", 1)[1]


def difficulty(level: str) -> float:
    return float(
        json.loads(output(["tiltwise", "analyze", "--json"], level))["difficulty"]
    )


def solution(level: str) -> str | None:
    moves = json.loads(output(["tiltwise", "solve", "--json"], level)).get("moves")
    return str(moves) if moves else None


def teaches(level: str, rule: str) -> bool:
    """Whether the level has another shortest solution, or none, without the rule.

    A tile is replaced by floor and by a wall. To a piece that stays, a spike is a wall, so it must
    instead be a trap beside the solution.
    """
    others = [""] if rule.startswith("edge") else ["floor", "wall"]
    if rule.startswith("spike"):
        others = ["floor"]
        if not json.loads(output(["tiltwise", "analyze", "--json"], level))["traps"]:
            return False
    without = (level.replace(f"{rule}\n", f"{other}\n") for other in others)
    return solution(level) not in map(solution, without)


def lesson(
    header: list[str], rows: list[str], kit: str, length: int, rules: list[str]
) -> tuple[str, str]:
    """Like `make`, with the first seed whose level teaches each of the rules."""
    lines = ["goal: cover", *header, *rows]
    for seed in itertools.count():
        command = ["tiltwise", "generate", "--kit", kit, "--unique"]
        command += ["--length", str(length), "--seed", str(seed)]
        level = output(command, "\n".join(lines)).split("\n", 1)[1]
        if all(teaches(level, rule) for rule in rules):
            break
    template = shlex.join(["printf", "%s\\n", *lines])
    return f"{template} | {shlex.join(command)}", level


def main() -> None:
    made = [
        (length, name, *make(side, flags, length))
        for name, side, flags, lengths in FAMILIES
        for length in lengths
    ]
    made.sort(key=lambda it: (it[0], difficulty(it[3])))
    made += [
        (length, name, *lesson(header, rows, kit, length, rules))
        for name, header, rows, kit, lengths, rules in LESSONS
        for length in lengths
    ]
    numbers: Counter[str] = Counter()
    texts = []
    for _, name, command, level in made:
        numbers[name] += 1
        texts.append(f"; {command}\ntitle: {name} {numbers[name]}\n{level}")
    print("---\n".join(texts), end="")


if __name__ == "__main__":
    main()
