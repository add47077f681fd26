import copy
import pickle

import gymnasium
import numpy as np
import pytest
import tiltwise as tw
import tiltwise.gym
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from support import HARD, MARBLES

ID = "tiltwise/Tilt-v0"


def both(levels, count, mode=AutoresetMode.NEXT_STEP, **arguments):
    """The batch in Rust, and Gymnasium's own over single environments."""
    single = {"vectorization_mode": "sync", "vector_kwargs": {"autoreset_mode": mode}}
    return [
        gymnasium.make_vec(ID, count, level=levels, **arguments, **own)
        for own in ({"autoreset_mode": mode}, single)
    ]


def plain(result):
    """Gymnasium holds texts as objects, and the batch as an array of text."""
    if isinstance(result, dict):
        return {
            key: [str(it or "") for it in value] if key == "status" else plain(value)
            for key, value in result.items()
        }
    return tuple(map(plain, result)) if isinstance(result, tuple) else result


def assert_same(ours, theirs):
    ours, theirs = plain(ours), plain(theirs)
    assert data_equivalence(ours, theirs, exact=True), (ours, theirs)


def assert_play_alike(ours, theirs, steps):
    assert_same(ours.reset(seed=7), theirs.reset(seed=7))
    assert (ours.observation_space, ours.action_space) == (
        theirs.observation_space,
        theirs.action_space,
    )
    for actions in np.random.default_rng(0).integers(4, size=(steps, ours.num_envs)):
        result = ours.step(actions)
        assert_same(result, theirs.step(actions))
        ended = result[2] | result[3]
        if ours.autoreset_mode is AutoresetMode.DISABLED and ended.any():
            assert_same(
                *(it.reset(options={"reset_mask": ended}) for it in (ours, theirs))
            )


@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_batch_is_equal_to_single_environments_under_every_rule(cases, mode):
    first = list(AutoresetMode).index(mode)
    packs = [cases[start : start + 20 : 3] for start in range(first, len(cases), 20)]
    packs += [tw.sample(name, 50) for name in ("thinkfun", "marble-escape")]
    packs += [[it.with_limit(limit) for it in packs[-1]] for limit in (0, 3)]
    for levels in packs:
        assert_play_alike(*both(levels, 5, mode, labels=True, max_episode_steps=6), 20)


def test_an_unknown_label_is_masked():
    for envs in both([tw.parse(MARBLES), tw.parse(HARD)], 6, labels=True, timeout=0.05):
        observations, info = envs.reset(seed=0)
        is_easy = (
            observations.sum(axis=(1, 2, 3))
            == envs.reset(options={"level": 0})[0][0].sum()
        )
        assert 0 < is_easy.sum() < 6
        assert (
            info["_distance"].tolist()
            == info["_best_action"].tolist()
            == is_easy.tolist()
        )
        assert set(info["distance"][is_easy]) == {5}


def test_a_copy_of_a_batch_plays_on_alike(cases):
    for levels in (tw.sample("thinkfun", 99), cases[::40]):
        envs = gymnasium.make_vec(
            ID, 20, level=levels, labels=True, max_episode_steps=9
        )
        envs.reset(seed=1)
        actions = np.random.default_rng(0).integers(4, size=(20, 20))
        for row in actions[:5]:
            envs.step(row)
        copies = copy.deepcopy(envs), pickle.loads(pickle.dumps(envs))
        for row in actions[5:]:
            result = envs.step(row)
            for other in copies:
                assert_same(other.step(row), result)


def test_a_spec_goes_through_json():
    levels = tw.sample("thinkfun", 5)
    for level in (levels, list(levels), levels[0]):
        for env in (
            gymnasium.make(ID, level=level, max_episode_steps=4),
            *both(level, 2),
        ):
            make = (
                gymnasium.make if isinstance(env, gymnasium.Env) else gymnasium.make_vec
            )
            again = make(EnvSpec.from_json(env.spec.to_json()))
            assert_same(again.reset(seed=3), env.reset(seed=3))


def test_frames_have_one_size(cases):
    ours, theirs = both(cases[::25], 8, render_mode="rgb_array")
    assert_play_alike(ours, theirs, 2)
    assert_same(ours.render(), theirs.render())
    assert len({frame.shape for frame in ours.render()}) == 1
    assert len({frame.tobytes() for frame in ours.render()}) > 3


def test_bad_use_is_explained():
    envs = gymnasium.make_vec(ID, 2, level=tw.parse(MARBLES))
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([0, 0])
    envs.reset(seed=[1, None], options={"level": [0, -1]})
    for actions in ([0, 4], [-1, 0], [0.5, 1], [0], "UD"):
        with pytest.raises(ValueError, match="action"):
            envs.step(actions)
    with pytest.raises(IndexError):
        envs.reset(options={"level": 1})
