import pickle

import gymnasium
import numpy as np
import pytest
import tiltwise as tw
import tiltwise.gym
from support import MARBLES, ROOT


def test_a_table_shows_what_the_environment_does(cases):
    for level in cases[::10]:
        table, env = tw.table(level), tiltwise.gym.TiltEnv(level.with_limit(None))
        observation, row = env.reset()[0], 0
        assert table.channels == env.channels == tw.channels(level)
        for action in (3, 1, 2, 0, 1):
            assert np.array_equal(table.observations(row), observation)
            assert np.array_equal(table.position(row).observation(), observation)
            observation, row = env.step(action)[0], table.successors[row, action]
            if row < 0:
                break
        closer = table.distance[table.successors] == table.distance[:, None] - 1
        expected = closer & (table.successors >= 0) & (table.distance[:, None] > 0)
        assert np.array_equal(table.best, expected)


def test_equal_observations_have_equal_labels_among_the_built_in_levels():
    levels, labels = tw.read(ROOT / "levels/graded.tilt"), {}
    env = gymnasium.make("tiltwise/Tilt-v0", level=levels).unwrapped
    assert {"motion step", "goal clear red", "kind boxes"} <= set(env.channels)
    for level in levels:
        table = tw.table(
            level, channels=env.channels, shape=env.observation_space.shape[1:]
        )
        for seen, distance in zip(table.observations(slice(200)), table.distance):
            assert labels.setdefault(seen.tobytes(), distance) == distance


def test_a_preset_fixes_colours_and_channels():
    alone, with_blue = (tw.parse(f"rules: thinkfun\n{row}") for row in ("G.O", "GBO#"))
    assert alone.colours == with_blue.colours == ["blue", "green"]
    assert alone.start.frame[0, 0] == tw.table(with_blue).frames(0)[0, 0] == 2
    assert tw.channels(alone) == tw.channels(with_blue)
    padded = alone.start.observation(shape=(2, 4))
    assert padded[tw.channels(alone).index("wall")].tolist() == [[0, 0, 0, 1], [1] * 4]


def test_a_level_that_does_not_fit_is_an_error():
    level, names = (
        tw.parse(MARBLES),
        ["wall", "stop", "hole", "piece red", "piece blue"],
    )
    table = tw.table(level)
    assert np.array_equal(
        table.observations(channels=names)[:, [4, 3, 2, 0]], table.observations()
    )
    for arguments, cause in [
        ({"channels": names[:4]}, "needs channels that are not given.*piece blue"),
        ({"channels": [*names, "wall"]}, "listed twice"),
        ({"channels": [*names, "wal"]}, "is no channel"),
        ({"shape": (7, 6)}, "7x7, which is more than 7x6"),
    ]:
        with pytest.raises(ValueError, match=cause):
            table.observations(**arguments)
        with pytest.raises(ValueError, match=cause):
            gymnasium.make_vec("tiltwise/Tilt-v0", 2, level=level, **arguments)


def test_tables_and_positions_pickle(cases):
    reordered = tw.parse(
        "Z = piece zinc\nA = piece amber\ngoal: clear amber, keep zinc\nZA.\n..O"
    )
    lost = 0
    for level in [reordered, *cases[::10]]:
        table = tw.table(level, shape=(level.shape[0] + 1, 99))
        other = pickle.loads(pickle.dumps(table))
        assert np.array_equal(other.successors, table.successors)
        assert np.array_equal(other.observations(-1), table.observations(-1))
        for move in "UDLR":
            position = table.position(len(table) // 2).play(move)
            again = pickle.loads(pickle.dumps(position))
            assert (again, hash(again), again.status) == (
                position,
                hash(position),
                position.status,
            )
            assert table.row(again) == other.row(position) == table.row(position)
            lost += position.status == "lost"
    assert lost > 3
