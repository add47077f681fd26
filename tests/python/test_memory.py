"""When the system refuses memory, a call raises `MemoryError`, and the interpreter lives on."""

import sys

import pytest
from support import ROOT, python

SCRIPT = f"""
import resource, warnings
import numpy as np
import tiltwise.gym, tiltwise.text
warnings.simplefilter("ignore")
free = np.ones((1200, 1200), bool)
text = "rules: gather\\n" + ("o" * 1200 + "\\n") * 1200
swarm, hard = tw.parse(text), tw.parse(HARD)
start, empty = swarm.start, tw.parse(text.replace("o", "."))
table = tw.table(tw.read({str(ROOT / "benches/levels/solve-1m.tilt")!r})[0])
drawn = tw.sample("thinkfun", 100_000)
picture = hard.render(format="png", scale=4)
line = "1 " * 3_000_000
boards = "3 5\\n#####\\n#BRO#\\n#####\\n" * 300_000
open(PACK, "w").write(boards[: len(boards) // 4])
calls = [
    lambda: tw.parse(text),
    lambda: tw.parse(line),
    lambda: tw.read(PACK),
    lambda: tw.maze(free),
    lambda: tw.gather(free, timeout=0.2),
    lambda: tw.gather(empty, largest=True, timeout=0.2),
    lambda: (str(swarm), swarm.to_json()),
    lambda: (swarm.with_limit(3), swarm.colours, swarm.after("L")),
    lambda: swarm.verify("LU", at=(0, 0), steps=True),
    lambda: (start.play("L").frame, start.to_level(), str(start)),
    lambda: start.pieces,
    lambda: hard.verify("L9999999"),
    lambda: hard.verify(line),
    lambda: hard.render(format="png", scale=12),
    lambda: picture.pixels(),
    lambda: (tw.Table(hard, table._native).depth, table.frames(slice(200_000))),
    lambda: tw.solve(swarm, timeout=0.3),
    lambda: tw.solve(hard, memory=2**40, threads=8, timeout=0.3),
    lambda: tw.count(hard, memory=2**40, timeout=0.3),
    lambda: tw.analyze(hard, memory=2**40, timeout=0.3),
    lambda: tw.table(hard, memory=2**40, timeout=0.3),
    lambda: tw.generate("thinkfun", count=10**9, timeout=0.3),
    lambda: tw.sample("thinkfun", 10**9, timeout=0.3),
    lambda: (drawn[::-1].par, drawn.__getstate__()),
    lambda: (start.observation(), table.best, table.observations(slice(200_000))),
    lambda: (tiltwise.text.prompt(swarm), start.__getstate__()),
    lambda: tiltwise.gym.TiltVectorEnv(drawn, 50_000).reset(seed=0),
    lambda: tiltwise.gym.TiltVectorEnv(swarm, 4).reset(seed=0),
    lambda: tw.answer(15653, boards),
]
limit, refused = getattr(resource, LIMIT), 0
for call in calls:
    status = dict(line.split(":") for line in open("/proc/self/status"))
    used = int(status[FIELD].split()[0]) << 10
    resource.setrlimit(limit, (used + (MEGABYTES << 20), resource.RLIM_INFINITY))
    try:
        call()
    except MemoryError:
        refused += 1
    except (tw.BudgetError, tw.ReadError):
        pass
    resource.setrlimit(limit, (resource.RLIM_INFINITY,) * 2)
print(refused, tw.solve(tw.parse("goal: cover\\nR.r")).moves)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("megabytes", [4, 16, 48, 160])
@pytest.mark.parametrize(
    ("limit", "field"), [("RLIMIT_AS", "VmSize"), ("RLIMIT_DATA", "VmData")]
)
def test_no_call_ends_the_interpreter(tmp_path, limit, field, megabytes):
    values = limit, field, megabytes, str(tmp_path / "pack.txt")
    refused, moves = python(f"LIMIT, FIELD, MEGABYTES, PACK = {values}{SCRIPT}").split()
    assert (int(refused) > 0, moves) == (True, "R")


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("megabytes", [90, 120, 150])
def test_the_first_threads_fit_in_a_limited_address_space(megabytes):
    code = f"""
import resource
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + ({megabytes} << 20),) * 2)
print(tw.count(tw.parse(HARD), disk=0).reason)
"""
    assert "memory" in python(code)
