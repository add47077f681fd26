"""Reading, playing, pickling and drawing levels."""

import copy
import pickle
from concurrent.futures import ProcessPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pytest
import tiltwise as tw
from support import CASES, MARBLES, json_lines


def test_a_fault_has_its_place(tmp_path):
    path = tmp_path / "pack.tilt"
    path.write_text("goal: cover\nR.r\n---\ngoal: cover\nR?r\n")
    with pytest.raises(
        ValueError, match=r"pack\.tilt, line 5, column 2: unknown"
    ) as caught:
        tw.read(path)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (type(error), error.line, error.column, error.file) == (
        tw.ReadError,
        5,
        2,
        str(path),
    )
    for bad in ["", "\0", MARBLES * 2]:
        with pytest.raises(tw.ReadError):
            tw.parse(bad)
    with pytest.raises(tw.ReadError, match="line 1, column 3"):
        tw.parse(MARBLES).verify("LD?")
    with pytest.raises(tw.ReadError, match="line 2"):
        tw.answer(15653, "3 3\n#?#\n")


def test_a_file_is_read_as_it_was_saved(tmp_path):
    path, text = tmp_path / "구슬.tilt", "title: 구슬\r\ngoal: cover\r\nR.r\r\n"
    for saved, named in [("utf-8-sig", None), ("utf-16", None), ("cp949", "cp949")]:
        path.write_bytes(text.encode(saved))
        assert tw.read(path, encoding=named) == [tw.parse(text)]
    with pytest.warns(tw.LevelWarning, match="`encoding=`"):
        tw.read(path)


def test_every_level_pickles(cases):
    for level in cases:
        again = pickle.loads(pickle.dumps(level))
        assert (again, hash(again), again.name) == (level, hash(level), level.name)
        assert np.array_equal(again.frames("LDRU"), level.frames("LDRU"))
    with ProcessPoolExecutor(2) as pool:
        assert list(pool.map(tw.solve, cases[:20])) == list(map(tw.solve, cases[:20]))


def test_frames_hold_the_commands_pieces(cases):
    for level, fields in zip(cases, json_lines("solve", "--steps", *CASES)):
        frames = tw.solve(level, steps=True).frames
        pieces = frames is not None and [
            [
                [r, c, level.colours[frame[r, c] - 1]]
                for r, c in np.argwhere(frame).tolist()
            ]
            for frame in frames
        ]
        assert pieces == fields.get("frames", False)


def test_a_game_is_played_position_by_position():
    level = tw.parse("rules: marble-escape\nR$.#\nB..O")
    lost = level.start.play("R")
    assert (lost.status, lost.pieces, lost.used_up) == (
        "lost",
        [(0, 2, "red")],
        [(0, 1)],
    )
    assert str(lost) == "..R#\n...O"
    assert {lost: 1}[copy.deepcopy(level).start.play("R")] == 1
    assert level.tiles[0].tolist() == ["floor", "pickup", "floor", "wall"]
    assert len(level.frames("RDL")) == 2
    assert tw.solve(tw.parse(MARBLES).after("LD")).moves == "RDL"
    assert tw.solve(tw.parse(MARBLES).with_limit(4)).status == "unsolvable"
    with pytest.raises(ValueError, match="blue leaves"):
        lost.to_level()


def test_a_level_draws_itself_and_its_title_stays_text():
    level = tw.parse("title: </svg><script>\ngoal: cover\nR.r")
    title = ElementTree.fromstring(level._repr_svg_()).find("{*}title")
    assert title.text.startswith("</svg><script>")
    assert level.start._repr_html_().startswith(
        '<img alt="A board" src="data:image/svg+xml'
    )
    assert level.render("R", format="gif").data.startswith(b"GIF89a")
    light, dark = (
        level.render(format="png", theme=it).pixels() for it in ("light", "dark")
    )
    assert light.shape[2] == 3
    assert light.mean() > dark.mean()
    assert tw.maze(np.ones((2100, 2100), bool))._repr_html_() is None


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (TypeError, lambda _: tw.solve(MARBLES)),
        (TypeError, lambda _: tw.Level(MARBLES)),
        (ValueError, lambda level: tw.solve(level, timeout=float("nan"))),
        (ValueError, lambda level: tw.solve(level, threads=0)),
        (ValueError, lambda level: tw.solve(level, threads=10**6)),
        (ValueError, lambda level: tw.count(level, memory=-1)),
        (ValueError, lambda level: tw.count(level, scratch="no such folder")),
        (TypeError, lambda level: tw.count(level, memory="1G")),
        (TypeError, lambda level: tw.count(level, progress=True)),
        (ValueError, lambda level: level.with_limit(-1)),
        (ValueError, lambda level: level.with_limit(2**32)),
        (ValueError, lambda level: level.after("LDRDLL")),
        (ValueError, lambda level: level.render(scale=0)),
        (ValueError, lambda level: level.start.play("")),
        (ValueError, lambda _: tw.gather([[1, 1]], at=(99, 0))),
        (
            ValueError,
            lambda level: tw.table(level).row(tw.parse("goal: none\nR").start),
        ),
        (IndexError, lambda level: tw.table(level).position(10**6)),
        (ValueError, lambda _: tw.gather(np.ones(3))),
        (tw.ReadError, lambda _: tw.gather(np.zeros((3, 3)))),
        (tw.ReadError, lambda _: tw.gather(np.ones((0, 3)))),
        (tw.ReadError, lambda _: tw.gather([[0.5, 1]])),
        (ValueError, lambda _: tw.generate("tilt")),
        (ValueError, lambda _: tw.generate("thinkfun", length=(9, 3))),
        (ValueError, lambda _: tw.generate("thinkfun", kit="?")),
        (ValueError, lambda _: tw.parse(MARBLES, format="word")),
        (ValueError, lambda _: tw.answer(1000, MARBLES)),
    ],
)
def test_a_bad_argument_raises(error, call):
    with pytest.raises(error):
        call(tw.parse(MARBLES))
