"""Results have the fields of the command's JSON."""

import dataclasses
import math
import pickle

import numpy as np
import pytest
import tiltwise as tw
from support import CASES, HARD, MARBLES, ROOT, command, json_lines


def assert_same(result, fields):
    attributes = dataclasses.asdict(result)
    assert attributes == {**dict.fromkeys(attributes), **fields}


@pytest.mark.parametrize("name", ["solve", "count", "analyze"])
def test_every_case_has_the_commands_fields(cases, name):
    expected = json_lines(name, *CASES)
    assert len(expected) == len(cases) > 900
    for level, fields in zip(cases, expected):
        assert_same(getattr(tw, name)(level), fields)


def test_a_contest_board_has_the_commands_fields_and_level():
    unsolvable = ["3 5\n#####\n#BRO#\n#####\n", "3 4\n####\n#oo#\n####\n"]
    for text in [MARBLES, MARBLES.replace("\n", "\r\n"), "1 2\noo", *unsolvable]:
        (fields,), level = json_lines("solve", stdin=text), tw.parse(text)
        assert_same(tw.solve(level), {**fields, "level": None})
        assert str(level) == command("convert", stdin=text).stdout


def test_a_verdict_has_the_commands_fields():
    level = tw.parse("title: One\n" + str(tw.parse(MARBLES)))
    for moves, wins in [("LDRDL", True), ("left, down", False)]:
        assert_same(
            level.verify(moves), *json_lines("verify", "-", moves, stdin=str(level))
        )
        assert bool(level.verify(moves)) is wins


@pytest.mark.parametrize("search", [tw.solve, tw.count, tw.analyze])
def test_a_spent_budget_is_unknown(search):
    result = search(tw.parse(HARD), timeout=0.2)
    assert (result.status, result.reason) == ("unknown", "the time ran out")
    assert result.lower_bound > 0
    assert pickle.loads(pickle.dumps(result)) == result


def test_an_analysis_that_runs_out_keeps_the_par():
    (level,) = tw.read(ROOT / "levels/sweeping.tilt")
    found = tw.analyze(level, memory=2**26)
    assert (found.status, found.solvable, found.positions) == ("unknown", True, None)
    assert found.length == tw.solve(level).length and level.verify(found.moves)
    assert tw.analyze(level, timeout=0).solvable is None


def test_a_search_past_its_first_try_gives_the_commands_moves():
    path = ROOT / "benches/levels/solve-1m.tilt"
    assert_same(tw.solve(tw.read(path)[0]), *json_lines("solve", path))


def test_a_count_of_solutions_may_have_any_size():
    field = tw.parse(
        "motion: step\ngoal: cover\nR" + "\n".join(["." * 70] * 70)[1:-1] + "r"
    )
    assert tw.analyze(field).shortest_solutions == math.comb(138, 69)
    assert tw._results.decode("1" + "0" * 5000) == 10**5000


def test_an_array_is_gathered_as_the_command_gathers_its_file(tmp_path):
    free = np.random.default_rng(1).random((12, 15)) < 0.8
    np.save(tmp_path / "maze.npy", free)
    (fields,) = json_lines(
        "gather", tmp_path / "maze.npy", "--effort", "2", "--largest"
    )
    with pytest.warns(tw.LevelWarning, match="`largest=True` keeps"):
        plan = tw.gather(np.asfortranarray(free), effort=2, largest=True)
    assert_same(plan, {**fields, "level": None})
    with pytest.warns(tw.LevelWarning, match="`largest=True` keeps"):
        assert tw.maze(free).swarm(largest=True).verify(plan.moves).wins
    apart = tw.gather([[1, 0, 1]])
    assert (apart.status, apart.cells) == ("unsolvable", [[0, 0], [0, 2]])


def test_a_plan_for_a_cell_has_frames_and_is_verified():
    maze = tw.maze(np.ones((4, 5), bool))
    plan = tw.gather(maze, at=(1, 2), effort=1, steps=True)
    assert plan.frames.shape == (plan.length + 1, 4, 5)
    assert np.argwhere(plan.frames[-1]).tolist() == [[1, 2]]
    assert maze.verify(plan.moves, at=(1, 2))
    assert not maze.verify(plan.moves, at=(0, 0))


def test_generate_makes_the_commands_pack():
    levels = tw.generate("thinkfun", length=(10, 15), unique=True, count=5, seed=1)
    flags = ["--length", "10..15", "--unique", "--count", "5", "--seed", "1"]
    assert (
        "---\n".join(map(str, levels)) == command("generate", "thinkfun", *flags).stdout
    )
    assert [tw.solve(level).length for level in levels] == [
        level.par for level in levels
    ]
    with pytest.warns(tw.LevelWarning, match="found 0 of 1"):
        assert tw.generate(tw.parse("goal: cover\nR.r"), length=9) == []


def test_generate_takes_the_commands_options_for_a_good_pack():
    levels = tw.generate(
        "marble-escape", size=(6, 7), length=(3, 6), tight=True, curve=True, count=4
    )
    flags = ["--size", "6x7", "--length", "3..6", "--tight", "--curve", "--count", "4"]
    made = command("generate", "marble-escape", *flags).stdout
    assert "---\n".join(map(str, levels)) == made
    with pytest.warns(tw.LevelWarning, match="variety is relaxed"):
        assert len(tw.generate("thinkfun", kit="G=1", count=2)) == 2
    with pytest.raises(ValueError, match="built-in"):
        tw.generate(levels[0], size=(6, 7))


def test_answer_gives_what_the_command_prints():
    for problem in (13459, 13460, 15644, 15653):
        assert (
            tw.answer(problem, MARBLES * 2)
            == command("answer", str(problem), stdin=MARBLES * 2).stdout
        )
    assert tw.answer(15653, MARBLES) == "5\n"
