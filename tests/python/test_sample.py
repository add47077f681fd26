import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
import tiltwise as tw
from support import ROOT, command

DOORS = "goal: left 0\n1 = portal\nD = door\nk = key\n" + "......\n" * 6


def images(array):
    turns = [np.rot90(array, turn) for turn in range(4)]
    return {image.tobytes() for turn in turns for image in (turn, turn.T)}


def test_a_sample_is_the_commands_on_any_threads_and_has_true_pars():
    levels = tw.sample("thinkfun", 600, length=(3, 15), split="train", seed=1)
    flags = "--sample --length 3..15 --split train --seed 1 --count 600 --threads 1"
    printed = command("generate", "thinkfun", *flags.split()).stdout
    assert printed == "---\n".join(map(str, levels))
    assert levels.par.tolist() == [tw.solve(level).length for level in levels]
    assert levels[:50] == tw.sample(
        "thinkfun", 50, length=(3, 15), split="train", seed=1
    )
    assert len({min(images(level.tiles == "wall")) for level in levels}) > 300


def test_no_two_levels_are_alike_and_the_splits_share_no_maze():
    def drawn(count, split, seed):
        return tw.sample("thinkfun", count, kit="#=1..3,G=1", split=split, seed=seed)

    train, test = drawn(1500, "train", 1), drawn(300, "test", 2)
    boards = [level.start.frame + 3 * (level.tiles == "wall") for level in train]
    assert len({min(images(board)) for board in boards}) == len(train)
    ours, theirs = (
        {min(images(it.tiles == "wall")) for it in levels} for levels in (train, test)
    )
    assert not ours & theirs
    assert 0.05 < len(theirs) / len(ours | theirs) < 0.2


def test_a_sample_is_a_sequence_that_pickles():
    template = tw.parse(
        "Z = piece zinc\nA = piece amber\ngoal: clear amber, left 2\nAZO.\n...."
    )
    levels = tw.sample(template, 20, kit="Z=1,A=1,#=0..2")
    assert (len(levels), levels[-1], levels[np.int64(2)]) == (
        20,
        levels[19],
        list(levels)[2],
    )
    assert list(levels[::-3]) == list(levels)[::-3]
    assert list(levels[levels.par > 2]) == [level for level in levels if level.par > 2]
    assert (
        list(pickle.loads(pickle.dumps(levels[3:]))) == list(copy.deepcopy(levels))[3:]
    )
    with pytest.raises(IndexError):
        levels[20]


def test_mechanics_are_demanded_and_reported():
    kit = "#=2..8,1=0..2,D=0..1,k=0..1,R=1,O=1"
    for make in (tw.generate, tw.sample):
        for level in make(tw.parse(DOORS), count=5, kit=kit, uses=["door", "portal"]):
            assert {"door", "key", "portal"} <= set(tw.analyze(level).uses)
        assert not any(
            level.warnings for level in make(tw.parse(DOORS), count=40, kit=kit)
        )


def test_what_cannot_be_made_is_refused_or_warned_of():
    for arguments, cause in [
        ({"uses": "door"}, "`door` cannot act"),
        ({"uses": ["dor"]}, "`dor` is no tile"),
        ({"split": "validation"}, '"train", "test" or None'),
        ({"split": "test", "kit": "G=1"}, "the kit lays none"),
        ({"kit": "B=1"}, "no piece is green"),
    ]:
        with pytest.raises(ValueError, match=cause):
            tw.sample("thinkfun", 5, **arguments)
    with pytest.warns(tw.LevelWarning, match="found 2 of 9 levels"):
        tw.sample("thinkfun", 9, kit="G=1", timeout=0.2)


def test_the_example_learns_to_beat_chance():
    run = [sys.executable, ROOT / "examples/train_policy.py", "1000"]
    last = subprocess.check_output(run, text=True).splitlines()[-1]
    learnt, chance = (float(word.strip("%,")) for word in last.split() if "%" in word)
    assert learnt > chance + 10
