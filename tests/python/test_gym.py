import copy
import pickle
import runpy

import gymnasium
import numpy as np
import pytest
import tiltwise as tw
import tiltwise.gym
from gymnasium.utils.env_checker import check_env
from support import HARD, MARBLES, ROOT


def make(level, **arguments):
    return gymnasium.make("tiltwise/Tilt-v0", level=level, **arguments)


def test_levels_of_every_kind_pass_the_checker(cases):
    swarm = tw.read(ROOT / "levels/mazes/rooms.tilt")[0]
    for level in [swarm, tw.parse(MARBLES), *cases[::40]]:
        check_env(make(level).unwrapped)
    check_env(make(tw.generate("thinkfun", count=3), labels=True).unwrapped)


def test_the_labels_lead_to_a_shortest_win(cases):
    # Its table does not fit in the memory, so each position gets a search.
    large = tw.parse(
        HARD.replace("goal: cover", "goal: clear purple\nP = piece purple").replace(
            "..#....#...#", "P.#O...#...#"
        )
    )
    with pytest.raises(tw.BudgetError):
        tw.table(large, memory=2**24)
    for level in (level.with_limit(None) for level in [large, *cases[::10]]):
        env, length = make(level, labels=True, memory=2**24), tw.solve(level).length
        _, info = env.reset()
        assert info["distance"] == (-1 if length is None else length)
        for left in reversed(range(length or 0)):
            _, reward, terminated, _, info = env.step(info["best_action"])
            assert (info["distance"], reward, terminated) == (
                left,
                left == 0,
                left == 0,
            )
        assert info["best_action"] == -1


def test_a_label_beyond_the_budget_is_unknown():
    _, info = make(tw.parse(HARD), labels=True, timeout=0.1).reset()
    assert info == {"status": "playing", "distance": None, "best_action": None}


def test_different_positions_have_different_observations(cases):
    for level in cases[::10]:
        env, table = make(level).unwrapped, tw.table(level)
        seen, rows = set(), range(min(len(table), 100))
        for row in rows:
            env.position = table.position(row)
            seen.add(env._observe().tobytes())
        assert len(seen) == len(rows)


def test_planes_follow_the_game_and_a_limit_truncates():
    env = make(tw.parse("goal: none\nlimit: 1\n% = gate\nR$%.#"), render_mode="ansi")
    assert env.unwrapped.channels == [
        "piece red",
        "gate",
        "pickup",
        "shut-gate",
        "wall",
    ]
    assert np.argwhere(env.reset()[0][:, 0]).tolist() == [
        [0, 0],
        [1, 2],
        [2, 1],
        [4, 4],
    ]
    observation, *rest, _ = env.step(3)
    assert np.argwhere(observation[:, 0]).tolist() == [[0, 3], [3, 2], [4, 4]]
    assert rest == [0, False, True]
    assert env.render().endswith("R#\n")


def test_a_loss_terminates_and_a_copy_plays_on_alone():
    env = make(tw.parse("rules: marble-escape\nR..\nB.O\n...")).unwrapped
    env.reset()
    env.step(0)
    for other in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        assert other.step(3)[1:3] == (-1, True)
    assert env.position.status == "playing"


def test_the_example_scores_the_optimum(capsys):
    runpy.run_path(ROOT / "examples/score_policy.py")
    assert "optimal: won 50 of 50, 0.0 moves over" in capsys.readouterr().out


def test_levels_that_differ_in_a_kind_of_piece_are_observed_differently():
    plain = tw.parse("goal: none\nRB.")
    boxes = tw.parse("boxes: blue\ngoal: none\nRB.")
    assert (plain.kinds, boxes.kinds) == ({}, {"boxes": ["blue"]})
    env = tiltwise.gym.TiltEnv([plain, boxes])
    plane = env.channels.index("kind boxes")
    assert not env.reset(options={"level": 0})[0][plane].any()
    assert env.reset(options={"level": 1})[0][plane].tolist() == [[0, 1, 0]]
    assert env.step(3)[0][plane].tolist() == [[0, 0, 1]]
