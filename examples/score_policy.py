"""Scores a policy against the optimum on new levels: python examples/score_policy.py"""

import random
from collections.abc import Callable

import gymnasium
import tiltwise as tw
import tiltwise.gym

levels = tw.generate("thinkfun", length=(3, 8), count=50, seed=1)
env = gymnasium.make(
    "tiltwise/Tilt-v0", level=levels, labels=True, max_episode_steps=50
)
chance = random.Random(0)


def score(name: str, policy: Callable[[object, int], int]) -> None:
    """A policy gets the observation. It also gets the best action, which yours should ignore."""
    wins, extra_moves = 0, 0
    for index in range(len(levels)):
        observation, info = env.reset(options={"level": index})
        optimum, moves, is_over = info["distance"], 0, False
        while not is_over:
            action = policy(observation, max(info["best_action"], 0))
            observation, _, terminated, truncated, info = env.step(action)
            moves, is_over = moves + 1, terminated or truncated
        if info["status"] == "won":
            wins, extra_moves = wins + 1, extra_moves + moves - optimum
    over = extra_moves / max(wins, 1)
    print(
        f"{name}: won {wins} of {len(levels)}, {over:.1f} moves over the optimum on average"
    )


score("random", lambda observation, best: chance.randrange(4))
score("optimal", lambda observation, best: best)
