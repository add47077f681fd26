import gc

import numpy as np
import pytest
import tiltwise as tw
from support import HARD, MARBLES


def test_a_table_agrees_with_the_plain_move_and_the_analysis(cases):
    for level in cases[::5]:
        table, analysis = tw.table(level), tw.analyze(level)
        assert table.successors.shape == (analysis.positions, 4)
        assert np.bincount(table.depth).tolist() == analysis.by_depth
        assert (table.distance < 0).sum() == analysis.dead_positions
        assert table.distance[0] == (-1 if analysis.length is None else analysis.length)
        for row in range(0, len(table), len(table) // 10 + 1):
            position = table.position(row)
            assert np.array_equal(table.frames(row), position.frame)
            rows = [table.row(position.play(move)) for move in "UDLR"]
            is_playing = position.status == "playing"
            expected = [it if is_playing and it is not None else -1 for it in rows]
            assert table.successors[row].tolist() == expected


def test_the_arrays_are_read_only_and_outlive_their_table():
    table = tw.table(tw.parse(MARBLES))
    assert (table.best_moves(0), table.frames(table.distance == 0).shape[1:]) == (
        "L",
        (7, 7),
    )
    successors, before = table.successors, table.successors.copy()
    del table
    gc.collect()
    assert np.array_equal(successors, before)
    with pytest.raises(ValueError, match="WRITEABLE"):
        successors.flags.writeable = True


def test_a_table_that_does_not_fit_raises():
    with pytest.raises(tw.BudgetError, match="the memory ran out") as caught:
        tw.table(tw.parse(HARD), memory=2**24)
    assert caught.value.lower_bound > 0
