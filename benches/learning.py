"""Times samples, packs and environments: python benches/learning.py [OTHER_PYTHON]

`OTHER_PYTHON` is an interpreter that has another release installed. It runs the same jobs in turn.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium
import numpy as np
import tiltwise as tw
import tiltwise.gym

ENVS, RUNS = 4096, 3
PARS = (3, 15)
#: An earlier release steps its games one by one, and each holds all the levels.
HAS_BATCHES = hasattr(tw, "sample")


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def command(words: str) -> float:
    run = [sys.executable, "-m", "tiltwise", *words.split(), "--threads", "2"]
    return timed(lambda: subprocess.run(run, stdout=subprocess.DEVNULL, check=True))


def steps_a_second(step: Callable[[Any], object]) -> float:
    actions = np.random.default_rng(0).integers(4, size=(64, ENVS))
    steps, spent = 0, 0.0
    while spent < 1:
        row = actions[steps % len(actions)]
        spent, steps = spent + timed(lambda: step(row)), steps + 1  # noqa: B023
    return steps * ENVS / spent


def vector(levels: Any, **arguments: Any) -> float:
    envs = gymnasium.make_vec(
        "tiltwise/Tilt-v0", ENVS, level=levels, max_episode_steps=50, **arguments
    )
    envs.reset(seed=0)
    return steps_a_second(envs.step)


def thinkfun() -> float:
    if HAS_BATCHES:
        return vector(list(tw.sample("thinkfun", ENVS, length=PARS)))
    return vector(tw.generate("thinkfun", length=PARS, count=2))


def over_tables() -> float:
    """The yardstick: all tables in one array, and an observation ready for each row."""
    tables = [tw.table(level) for level in tw.sample("thinkfun", ENVS, length=PARS)]
    starts = np.cumsum([0] + [len(table) for table in tables[:-1]])
    successors = np.concatenate(
        [
            np.where(it.successors < 0, -1, it.successors + start)
            for it, start in zip(tables, starts)
        ]
    )
    is_won = np.concatenate([table.distance == 0 for table in tables])
    observations = np.concatenate([table.observations() for table in tables])
    rows, steps, rng = starts.copy(), np.zeros(ENVS, int), np.random.default_rng(0)

    def step(actions: Any) -> object:
        rows[:], steps[:] = successors[rows, actions], steps + 1
        lost = rows < 0
        won = is_won[rows] & ~lost
        ended = np.flatnonzero(won | lost | (steps >= 50))
        rows[ended], steps[ended] = rng.choice(starts, len(ended)), 0
        return observations.take(rows, axis=0), won - lost.astype(float), won | lost

    return steps_a_second(step)


def with_doors() -> float:
    grid = "........\n" * 8
    template = tw.parse(f"goal: left 0\n1 = portal\nD = door\nk = key\n{grid}")
    return vector(tw.sample(template, ENVS, kit="#=2..14,1=2,D=1,k=1,R=1,B=1,O=1"))


def pack(template: str, count: int, **arguments: Any) -> float:
    return timed(lambda: tw.generate(template, count=count, threads=2, **arguments))


#: Times, in seconds.
TIMES: dict[str, Callable[[], float]] = {
    "tw.generate, 100 ThinkFun levels": partial(pack, "thinkfun", 100, length=PARS),
    "tw.generate, 1,000 of Marble Escape": partial(pack, "marble-escape", 1000),
    "tw.generate, 40,000 of Marble Escape": partial(pack, "marble-escape", 40_000),
}
#: Rates, in steps a second.
RATES: dict[str, Callable[[], float]] = {"make_vec, 4,096 ThinkFun levels": thinkfun}
IN_BOTH = [*TIMES, *RATES]
for count in (100_000, 1_000_000, 2_000_000):
    words = f"generate thinkfun --sample --length 3..15 --count {count}"
    TIMES[words] = partial(command, words)
TIMES["tw.sample, a million"] = lambda: timed(
    lambda: tw.sample("thinkfun", 10**6, length=PARS, threads=2)
)
RATES.update(
    {
        "NumPy over tw.table, the same levels": over_tables,
        "make_vec, a million ThinkFun levels": lambda: vector(
            tw.sample("thinkfun", 10**6, length=PARS)
        ),
        "make_vec, 4,096 ThinkFun levels, with labels": lambda: vector(
            tw.sample("thinkfun", ENVS, length=PARS), labels=True
        ),
        "make_vec, Marble Escape": lambda: vector(tw.sample("marble-escape", ENVS)),
        "make_vec, Two Coins": lambda: vector(tw.sample("two-coins", ENVS)),
        "make_vec, portals and doors on 8 x 8": with_doors,
    }
)


def measure(python: str, job: str) -> float:
    return float(subprocess.check_output([python, __file__, "--job", job]))


def main(other: str | None) -> None:
    for title, jobs, best in (("seconds", TIMES, min), ("steps a second", RATES, max)):
        print(
            f"\n| job | {title} | the other release | times as fast |\n|---|---|---|---|"
        )
        for job in jobs:
            pythons = [sys.executable, *([other] if other and job in IN_BOTH else [])]
            runs = [[measure(python, job) for python in pythons] for _ in range(RUNS)]
            ours, *theirs = map(best, zip(*runs))
            gain = "".join(
                f"{it:,.2f} | {it / ours if best is min else ours / it:.1f}"
                for it in theirs
            )
            print(f"| {job} | {ours:,.2f} | {gain or '|'} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--job"]:
        print({**TIMES, **RATES}[sys.argv[2]]())
    else:
        main(sys.argv[1] if len(sys.argv) > 1 else None)
