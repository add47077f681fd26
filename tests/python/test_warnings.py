"""The command, the package and the page give the same warnings for the same input."""

import json
import re
import subprocess
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
import pytest
import tiltwise as tw
from support import COMMAND, ROOT, command, json_lines

#: A maze in which 1 is wall.
WALLS = np.array([[1, 1, 1, 1], [1, 0, 0, 1], [1, 1, 1, 1]])


def doubt(warning):
    """A warning without its advice, which names a flag, an argument or a button."""
    return re.split(r"[;:] ", warning)[0]


@pytest.fixture(scope="module")
def page():
    """Calls the page's engine."""
    words = [COMMAND, "serve", "--port", "0"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        address = server.stdout.readline().strip()

        def call(name, body):
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            request = Request(f"{address}api/{name}", data)
            with build_opener(ProxyHandler({})).open(request) as reply:
                return json.loads(reply.readlines()[-1])

        yield call
        server.kill()


def inputs(folder):
    np.save(folder / "walls.npy", WALLS)
    np.savetxt(folder / "walls.txt", WALLS, "%d")
    (folder / "door.tilt").write_text("goal: cover\nD = door\nR.rD\n")
    (folder / "korean.tilt").write_bytes("; 구슬\ngoal: cover\nR.r\n".encode("cp949"))
    shared = ROOT / "tests/faults/input"
    return [*folder.iterdir(), shared / "ros.pgm", shared / "eight-pixels.png"]


def test_a_level_has_the_same_warnings_everywhere(tmp_path, page):
    for path in inputs(tmp_path):
        expected = json_lines("verify", path, "L")[0]["warnings"]
        assert all(text in command("verify", path, "L").stderr for text in expected)
        with pytest.warns(tw.LevelWarning) as heard:
            (level,) = tw.read(path)
        assert level.warnings == level.verify("L").warnings == expected
        said = [str(it.message).removeprefix(f"{level.name}: ") for it in heard]
        (text,) = page("open", path.read_bytes())["levels"]
        shown = page("read", {"text": text})["scene"]["warnings"]
        for warnings in (said, shown):
            assert list(map(doubt, warnings)) == list(map(doubt, expected)), path


def test_an_array_of_walls_is_not_gathered_without_a_word():
    with pytest.warns(tw.LevelWarning, match="`invert=True`") as heard:
        plan = tw.gather(WALLS)
    assert (len(heard), len(plan.warnings)) == (1, 1)
    with pytest.warns(tw.LevelWarning, match="`invert=True`"):
        tw.maze(WALLS)
    plan = tw.gather(WALLS, invert=True)
    assert (plan.particles, plan.warnings) == (2, None)


def test_a_kit_has_the_same_warnings_everywhere(page):
    template, kit = "goal: cover\nD = door\n...r\n....\n", "R=1,D=0..1"
    printed = command("generate", "--kit", kit, stdin=template).stderr
    with pytest.warns(tw.LevelWarning) as heard:
        tw.generate(tw.parse(template), kit=kit)
    wish = {"text": template, "kit": kit, "shortest": 1, "longest": 9, "count": 1}
    switches = {"unique": False, "tight": False, "curve": False, "seed": 0}
    shown = page("generate", wish | switches)["answer"]["warnings"]
    assert shown == [str(it.message) for it in heard]
    assert len(shown) == 1 and shown[0] in printed


def test_a_picture_says_what_it_leaves_out():
    with pytest.warns(tw.LevelWarning, match="ends after 1 move of 2"):
        tw.parse("goal: cover\nR.r").render("RL")


def test_a_swarm_is_planned_for_as_it_is_written():
    level = tw.read(ROOT / "tests/faults/input/gather-hole.tilt")[0]
    assert tw.gather(level).moves == "LL"
    assert not level.verify("RR", at=(0, 2))
    assert tw.parse("rules: gather\n...\n.#.").verify("URR")
    marbles = tw.parse("rules: marble-escape\nR.BO")
    for call in (lambda: tw.gather(marbles), lambda: marbles.verify("L", at=(0, 0))):
        with pytest.raises(ValueError, match='`rules="gather"`'):
            call()
    with pytest.warns(tw.LevelWarning, match="sets aside"):
        assert tw.gather(marbles, rules="gather").moves == "L"
    assert marbles.verify("L", rules="gather")


def test_a_threshold_settles_a_third_shade():
    path = ROOT / "tests/faults/input/one-white-pixel.png"
    with pytest.raises(tw.ReadError, match="`threshold="):
        tw.read(path)
    assert len(tw.read(path, threshold=100)[0].start.pieces) == 9
