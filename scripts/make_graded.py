#!/usr/bin/env python3
"""Makes the built-in pack: tight levels with unique solutions, in even steps of difficulty.
Lessons follow, a few for wrapping edges, each tile that needs a legend and each kind of piece.

    python3 scripts/make_graded.py > levels/graded.tilt

`tiltwise` must be on the PATH. Each level has the command that made it as a comment.
"""

import itertools
import json
import re
import shlex
import subprocess
from collections import Counter
from dataclasses import dataclass
from typing import Any

LEVELS = 64
EASIEST, HARDEST = 1.4, 12.0
QUALITIES = ["--unique", "--tight"]

# A name, the side of an empty board to read if the template is not built in, flags, and a count.
FAMILIES: list[tuple[str, int, str, int]] = [
    ("Marbles", 0, "marble-escape --size 7x7 --length 3..12", 24),
    ("Marbles", 0, "marble-escape --length 10..30", 24),
    ("Marbles", 0, "marble-escape --length 31..50", 32),
    ("Marbles", 0, "marble-escape --size 12x12 --length 30..50", 40),
    ("Tilt", 0, "thinkfun --kit '#=1..4,G=1,B=0..2' --length 3..9", 40),
    ("Tilt", 0, "thinkfun --length 8..24", 40),
    ("Tilt", 0, "thinkfun --length 25..50", 40),
    ("Coins", 0, "two-coins --size 4x4 --length 3..7", 12),
    ("Coins", 0, "two-coins --size 6x6 --length 6..14", 24),
    ("Coins", 0, "two-coins --size 9x9 --length 14..30", 24),
    ("Coins", 0, "two-coins --size 11x11 --length 20..36", 24),
    ("Gather", 4, "--rules gather --kit '#=1..5,o=3' --length 4..8", 24),
    ("Gather", 5, "--rules gather --kit '#=3..10,o=3..4' --length 8..16", 24),
]

# A name, the template's header, its rows, the kit, lengths, and the texts that make the lesson's rule.
BOARD = ["....."] * 5
CROSS = ["*...*", ".....", "..*..", ".....", "*...*"]
TWINS = "#=1..6,R=1,B=1,r=1,b=1"
LESSONS: list[tuple[str, list[str], list[str], str, list[int], list[str]]] = [
    ("Wrap", ["edge: wrap"], BOARD, "#=2..7,R=1,r=1", [3, 6], ["edge: wrap"]),
    (
        "Outline",
        ["edge: wrap", "* = outside"],
        CROSS,
        "#=1..5,R=1,r=1",
        [5],
        ["outside"],
    ),
    ("Portals", ["1 = portal a"], BOARD, "1=2,#=1..4,R=1,r=1", [3], ["portal a"]),
    (
        "Portals",
        ["1 = portal a", "2 = portal b"],
        BOARD,
        "1=2,2=2,#=1..4,R=1,r=1",
        [6],
        ["portal a", "portal b"],
    ),
    (
        "One way",
        ["> = oneway right"],
        BOARD,
        ">=1,#=1..5,R=1,r=1",
        [4, 7],
        ["oneway right"],
    ),
    ("Spikes", ["^ = spike up"], BOARD, "^=1,#=1..5,R=1,r=1", [4, 7], ["spike up"]),
    ("Gates", ["% = gate"], BOARD, "%=1,#=1..4,R=1,r=1", [4, 7], ["gate"]),
    (
        "Keys",
        ["D = door", "k = key"],
        BOARD,
        "D=1,k=1,#=1..7,R=1,r=1",
        [4, 7],
        ["door"],
    ),
    (
        "Buttons",
        ["D = door", "d = button"],
        BOARD,
        "D=1,d=1,#=1..7,R=1,B=1,r=1",
        [4, 7],
        ["door"],
    ),
    (
        "Matching",
        ["match: red, blue", "goal: clear red, clear blue"],
        BOARD,
        "#=2..7,R=2,B=2",
        [3],
        ["match: red, blue"],
    ),
    (
        "Matching",
        ["match: red, blue", "goal: clear red, clear blue"],
        BOARD,
        "#=2..7,R=3,B=2",
        [6],
        ["match: red, blue"],
    ),
    ("Boxes", ["boxes: yellow"], BOARD, "#=1..6,R=1,Y=1,y=1", [4], ["boxes: yellow"]),
    ("Boxes", ["boxes: yellow"], BOARD, "#=1..6,R=1,Y=1,r=1", [6], ["boxes: yellow"]),
    ("Bodies", ["stick: blue"], BOARD, "#=1..6,B=2,b=1", [4], ["stick: blue"]),
    (
        "Bodies",
        ["stick: blue", "goal: join blue"],
        BOARD,
        "#=2..7,B=4",
        [6],
        ["stick: blue"],
    ),
    ("Mirror", ["mirror: blue"], BOARD, TWINS, [3, 6], ["mirror: blue"]),
    ("Reverse", ["reverse: blue"], BOARD, TWINS, [4], ["reverse: blue"]),
    (
        "Swap",
        ["motion: step", "collision: swap", "reverse: blue"],
        ["...."] * 4,
        TWINS,
        [5],
        ["collision: swap"],
    ),
    (
        "Cancel",
        ["collision: cancel"],
        BOARD,
        "#=1..6,R=3,r=1",
        [4],
        ["collision: cancel"],
    ),
]

# A lesson's rule is at work in a move if that ends otherwise with each of these in its place.
AT_WORK: dict[str, tuple[str, list[str]]] = {
    "Wrap": ("edge: wrap", [""]),
    "Outline": ("outside", ["wall"]),
    "Portals": ("portal .", ["floor", "wall"]),
    "One way": ("oneway right", ["wall"]),
    "Spikes": ("spike up", ["floor"]),
    "Gates": ("gate", ["wall"]),
    "Keys": ("key", ["wall"]),
    "Matching": ("match: .*", [""]),
    "Bodies": ("stick: blue", [""]),
    "Mirror": ("mirror: blue", [""]),
    "Reverse": ("reverse: blue", [""]),
    "Swap": ("collision: swap", [""]),
    "Cancel": ("collision: cancel", [""]),
}


@dataclass
class Made:
    name: str
    #: For a shell.
    command: str
    #: The level without its title.
    text: str
    difficulty: float = 0
    moves: str = ""


def output(command: list[str], text: str) -> str:
    done = subprocess.run(
        command, input=text, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return done.stdout


def ask(command: str, level: str) -> Any:
    return json.loads(output(["tiltwise", command, "--json"], level))


def family(name: str, side: int, flags: str, count: int) -> list[Made]:
    command = ["tiltwise", "generate", *shlex.split(flags), *QUALITIES]
    command += ["--curve", "--count", str(count)]
    pack = output(command, ("." * side + "\n") * side)
    board = f"yes {'.' * side} | head -{side} | " if side else ""
    made = []
    for number, level in enumerate(pack.split("---\n"), 1):
        shell = f"{board}{shlex.join(command)} | tiltwise convert --level {number}"
        analysis, text = ask("analyze", level), level.split("\n", 1)[1]
        made.append(Made(name, shell, text, analysis["difficulty"], analysis["moves"]))
    return made


def is_dull(made: Made) -> bool:
    """Whether a solution hardly turns, repeats itself, or just tilts the board round and round."""
    moves = made.moves
    turns = [one + other for one, other in itertools.pairwise(moves)]
    circling = max(sum(turn in way for turn in turns) for way in ("URDLU", "ULDRU"))
    return (
        len(set(moves)) < (2 if len(moves) < 5 else 3)
        or bool(re.search(r"(.)\1{3}|(..+)\2\2", moves))
        or (len(moves) > 4 and circling > 0.75 * len(turns))
        # No move loses a swarm, so its many positions make it less hard than it is rated.
        or (made.name == "Gather" and made.difficulty > 9)
    )


def curve(choices: list[Made]) -> list[Made]:
    """For each step of difficulty a level near it, with the kinds of puzzle taking turns.

    No two have the same solution.
    """
    pack: list[Made] = []
    for step in range(LEVELS):
        aim = EASIEST + (HARDEST - EASIEST) * step / (LEVELS - 1)
        floor = pack[-1].difficulty if pack else 0
        recent = [made.name for made in reversed(pack[-3:])]
        # The rating alone would put a long easy level next to a short hard one.
        usual_length = 3 + (aim - EASIEST) ** 1.45

        misfits = [
            abs(made.difficulty - aim)
            + sum(
                0.3 / (1 + ago) for ago, name in enumerate(recent) if name == made.name
            )
            + 0.5 * abs(len(made.moves) / usual_length - 1)
            + (100 if made.difficulty < floor else 0)
            for made in choices
        ]
        pack.append(choices[misfits.index(min(misfits))])
        choices = [made for made in choices if made.moves != pack[-1].moves]
    return sorted(pack, key=lambda made: made.difficulty)


def teaches(level: str, rule: str) -> bool:
    """Whether the level has another shortest solution, or none, without the rule.

    A tile is replaced by floor and by a wall. To a piece that stays, a spike is a wall, so it must
    instead be a trap beside the solution.
    """
    others = [""] if ":" in rule else ["floor", "wall"]
    if rule.startswith("spike"):
        others = ["floor"]
        if not ask("analyze", level)["traps"]:
            return False
    without = (level.replace(f"{rule}\n", f"{other}\n") for other in others)
    moves = ask("solve", level)["moves"]
    return all(ask("solve", other).get("moves") != moves for other in without)


def after(level: str, move: str) -> list[tuple[int, int, str]]:
    """The pieces after one move. `verify` exits with 1 since that does not win."""
    command = ["tiltwise", "verify", "--steps", "--json", move]
    done = subprocess.run(
        command, input=level, capture_output=True, text=True, check=False
    )
    return [tuple(piece) for piece in json.loads(done.stdout)["frames"][-1]]


def opens_with(level: str, name: str) -> bool:
    """Whether the solution's first move shows the lesson's rule at work.

    No first tilt may run into a portal whose way out is blocked, which looks like a dead key. No
    pieces that match may touch at the start, which looks as if they did not.
    """
    first = ask("solve", level)["moves"][0]
    rows = level.split("\n\n")[1].split()
    lines = rows + ["".join(column) for column in zip(*rows)]
    if name == "Matching" and re.search("RR|BB", " ".join(lines)):
        return False
    if name == "Boxes":
        boxes = [piece for piece in after(level, first) if piece[2] == "yellow"]
        return any(rows[row][column] != "Y" for row, column, _ in boxes)
    if name == "Buttons":
        return any(rows[row][column] == "d" for row, column, _ in after(level, first))
    rule, others = AT_WORK[name]

    def differs(move: str, other: str) -> bool:
        return after(level, move) != after(re.sub(rule, other, level), move)

    if name == "Portals" and any(
        differs(move, "floor") and not differs(move, "wall") for move in "UDLR"
    ):
        return False
    return all(differs(first, other) for other in others)


def lesson(
    name: str,
    header: list[str],
    rows: list[str],
    kit: str,
    length: int,
    rules: list[str],
) -> Made:
    """The level of the first seed that teaches each of the rules, and opens with its own."""
    has_goal = any(line.startswith("goal") for line in header)
    lines = [*([] if has_goal else ["goal: cover"]), *header, *rows]
    for seed in itertools.count():
        command = ["tiltwise", "generate", "--kit", kit, *QUALITIES]
        command += ["--length", str(length), "--seed", str(seed)]
        level = output(command, "\n".join(lines)).split("\n", 1)[1]
        if opens_with(level, name) and all(teaches(level, rule) for rule in rules):
            break
    template = shlex.join(["printf", "%s\\n", *lines])
    return Made(name, f"{template} | {shlex.join(command)}", level)


def main() -> None:
    choices = [made for row in FAMILIES for made in family(*row)]
    pack = curve([made for made in choices if not is_dull(made)])
    pack += [
        lesson(name, header, rows, kit, length, rules)
        for name, header, rows, kit, lengths, rules in LESSONS
        for length in lengths
    ]
    numbers: Counter[str] = Counter()
    texts = []
    for made in pack:
        numbers[made.name] += 1
        title = f"{made.name} {numbers[made.name]}"
        texts.append(f"; {made.command}\ntitle: {title}\n{made.text}")
    text = "---\n".join(texts)
    # Levels from separate runs could be alike.
    output(
        ["tiltwise", "analyze", "--json", "--require", "unique,tight,distinct"], text
    )
    print(text, end="")


if __name__ == "__main__":
    main()
