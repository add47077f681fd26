"""Threads, Ctrl-C, progress and limits."""

import sys
import threading
import time

import numpy as np
import pytest
import tiltwise as tw
from support import HARD, python

ENDLESS = {
    "solve": lambda **budget: tw.solve(tw.parse(HARD), **budget),
    "count": lambda **budget: tw.count(tw.parse(HARD), **budget),
    "analyze": lambda **budget: tw.analyze(tw.parse(HARD), **budget),
    "table": lambda **budget: tw.table(tw.parse(HARD), **budget),
    "generate": lambda **budget: tw.generate("marble-escape", hardest=True, **budget),
    "gather": lambda **budget: tw.gather(
        np.indices((41, 41)).prod(axis=0) % 2 == 1, invert=True, **budget
    ),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_progress_comes_on_the_callers_thread_and_may_end_the_search(name):
    def progress(now):
        assert threading.current_thread() is threading.main_thread()
        raise StopIteration(now)

    with pytest.raises(StopIteration) as caught:
        ENDLESS[name](timeout=60, progress=progress)
    assert caught.value.value != tw.Progress()


def test_other_threads_run_during_a_search():
    ticks, search = 0, threading.Thread(target=ENDLESS["count"], kwargs={"timeout": 1})
    search.start()
    while search.is_alive():
        time.sleep(0.001)
        ticks += 1
    assert ticks > 10


@pytest.mark.parametrize("search", ["solve", "count", "analyze", "table"])
def test_ctrl_c_ends_a_search_and_its_threads(search):
    code = f"""
import signal, threading, time
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
try:
    tw.{search}(tw.parse(HARD), timeout=600)
except KeyboardInterrupt:
    busy = time.process_time()
    while time.sleep(0.2) or time.process_time() - busy > 0.01:
        busy = time.process_time()
    print(tw.solve(tw.parse("goal: cover\\nR.r")).moves)
"""
    assert python(code) == "R\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_limit_that_is_set_between_searches_is_kept():
    code = """
import resource
level = tw.parse(HARD)
tw.count(level, timeout=0.1)
mapped = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (mapped + 2**27,) * 2)
print(tw.count(level, disk=0).reason, tw.analyze(level, memory=2**40).reason, sep="; ")
"""
    assert python(code) == "the memory ran out; the memory ran out\n"
