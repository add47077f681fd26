"""Trains a small network on exact labels, and tests it on mazes that it has never seen:
python examples/train_policy.py [LEVELS]
"""

import sys

import numpy as np
import tiltwise as tw
from numpy.typing import NDArray

Array = NDArray[np.float32]
LEVELS = int(sys.argv[1]) if len(sys.argv) > 1 else 20_000
HIDDEN, BATCH, EPOCHS, RATE = 256, 256, 3, 0.5
rng = np.random.default_rng(0)


def labelled(levels: tw.Sample) -> tuple[Array, Array]:
    """The positions that can still be won, and for each the moves that begin a shortest win."""
    seen, best = [], []
    for table in map(tw.table, levels):
        rows = table.distance > 0
        seen.append(table.observations(rows).reshape(rows.sum(), -1))
        best.append(table.best[rows])
    return np.concatenate(seen, dtype=np.float32), np.concatenate(
        best, dtype=np.float32
    )


def layer(inputs: int, outputs: int) -> Array:
    return rng.standard_normal((inputs, outputs), np.float32) / np.float32(inputs**0.5)


train = labelled(tw.sample("thinkfun", LEVELS, length=(3, 15), split="train"))
test = labelled(tw.sample("thinkfun", LEVELS // 10, length=(3, 15), split="test"))
first, second = layer(train[0].shape[1], HIDDEN), layer(HIDDEN, 4)

for epoch in range(EPOCHS):
    order, rate = rng.permutation(len(train[0])), RATE * (1 - epoch / EPOCHS)
    for rows in np.array_split(order, len(order) // BATCH):
        seen, best = train[0][rows], train[1][rows]
        hidden = np.maximum(seen @ first, 0)
        odds = np.exp(hidden @ second)
        # The gradient of minus the log of the chance to pick any of the best moves.
        error = odds / odds.sum(1, keepdims=True)
        error -= odds * best / (odds * best).sum(1, keepdims=True)
        first -= rate / BATCH * seen.T @ (error @ second.T * (hidden > 0))
        second -= rate / BATCH * hidden.T @ error

seen, best = test
moves = (np.maximum(seen @ first, 0) @ second).argmax(1)
share = best[np.arange(len(best)), moves].mean()
print(f"trained on {len(train[0]):,} positions, tested on {len(best):,}")
print(f"optimal moves on test: {share:.1%}, where random moves get {best.mean():.1%}")
