"""What the tests of the installed package share."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
MARBLES = "7 7\n#######\n#...RB#\n#.#####\n#.....#\n#####.#\n#O....#\n#######\n"
#: No search of it ends within a test.
HARD = """motion: step
goal: cover

RGBY.#..ybgr
GBYR..#.rybg
.#..#....#..
BYRG...#gryb
YRGB.#..bgry
..#...#...#.
#...#...#...
..#....#...#
"""
#: The script that the wheel installs.
COMMAND = Path(sys.executable).with_name("tiltwise")
CASES = [ROOT / f"tests/search/{name}.tilt" for name in ("rules", "tiles", "pieces")]


def command(*words, stdin=""):
    return subprocess.run(
        [COMMAND, *words], input=stdin, capture_output=True, text=True, check=False
    )


def json_lines(*words, stdin=""):
    return [
        json.loads(line)
        for line in command(*words, "--json", stdin=stdin).stdout.splitlines()
    ]


def python(code):
    """Runs code in another interpreter, which must end well, and gives what it printed."""
    run = [sys.executable, "-c", f"import tiltwise as tw\nHARD = {HARD!r}\n{code}"]
    return subprocess.check_output(run, text=True, timeout=120)
