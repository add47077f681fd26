"""Runs main.py in Pyodide as `python main.py` would. `python.js` is the other side."""

from __future__ import annotations

import ast
import atexit
import gc
import importlib
import io
import os
import signal
import sys
import threading
import traceback
from contextlib import suppress
from types import BuiltinMethodType, CodeType, FrameType, ModuleType
from typing import Any, NoReturn

FILE = "main.py"
# These do something when they are imported.
NOISY = {"this", "antigravity", "__hello__", "__phello__"}
# Pyodide's ways from Python into the worker.
BRIDGES = {"js", "pyodide_js", "pyodide", "_pyodide", "_pyodide_core"}
# The types of a file that a program has opened, and of its `write`.
FILES = (io.TextIOWrapper, io.BufferedWriter, BuiltinMethodType)

program: CodeType
is_inspected = False


def start() -> None:
    """Prepares the interpreter, once for all programs."""
    sys.path.remove("/lib")
    sys.argv = [FILE]
    sys.meta_path[:] = [
        it for it in sys.meta_path if it.__module__.split(".")[0] not in BRIDGES
    ]
    sys.modules.update(dict.fromkeys(BRIDGES))  # type: ignore[arg-type]
    sys.excepthook = sys.__excepthook__
    sys.setrecursionlimit(1000)
    signal.signal(signal.SIGINT, interrupt)
    stand_in_for_a_large_stack()
    # The first traceback imports modules, which would take each run a tenth of a second.
    try:
        print(FILE[9])
    except IndexError:
        traceback.format_exc()
    gc.collect()
    gc.freeze()


def stand_in_for_a_large_stack() -> None:
    """Programs ask for one through a thread or `resource`, and Pyodide has neither."""

    def run_at_once(thread: threading.Thread) -> None:
        try:
            with suppress(SystemExit):
                thread.run()
        except Exception as error:  # noqa: BLE001
            report(error)

    def ignore(*_: object, **__: object) -> int:
        return 0

    setattr(threading.Thread, "start", run_at_once)  # noqa: B010
    setattr(threading.Thread, "join", ignore)  # noqa: B010
    threading.stack_size = ignore
    resource = sys.modules["resource"] = ModuleType("resource")
    vars(resource).update(
        RLIMIT_STACK=3, RLIM_INFINITY=-1, setrlimit=ignore, getrlimit=lambda _: (-1, -1)
    )


def load() -> None:
    """Compiles the program and imports its modules, once for all its runs."""
    global program
    streams = {
        "stdin": os.fdopen(0, closefd=False),
        "stdout": os.fdopen(1, "w", closefd=False),
        "stderr": os.fdopen(2, "w", 1, errors="backslashreplace", closefd=False),
    }
    for name, stream in streams.items():
        vars(sys).update({name: stream, f"__{name}__": stream})
    try:
        with open(FILE, encoding="utf-8-sig") as file:
            tree = ast.parse(file.read(), FILE)
        program = compile(tree, FILE, "exec", dont_inherit=True)
    except Exception as error:  # noqa: BLE001
        traceback.print_exception(error, limit=0)
        leave(1)
    for node in ast.walk(tree):
        names = (
            [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        )
        names += (
            [node.module] if isinstance(node, ast.ImportFrom) and node.module else []
        )
        for name in names:
            if name.split(".")[0] in sys.stdlib_module_names - NOISY:
                # The run itself reports a module that is missing.
                with suppress(Exception):
                    importlib.import_module(name)


def run(inspected: bool) -> NoReturn:
    global is_inspected
    is_inspected = inspected
    if "random" in sys.modules:
        sys.modules["random"].seed()
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = FILE
    status = 0
    try:
        exec(program, vars(main))  # noqa: S102
    except SystemExit as error:
        status = (
            error.code if isinstance(error.code, int) else int(error.code is not None)
        )
        if not isinstance(error.code, int | None):
            print(error.code, file=sys.stderr)
    except BaseException as error:  # noqa: BLE001
        report(error)
        status = 1
    atexit._run_exitfuncs()
    # Freeing the globals would flush these too, but a long chain of objects would overflow the stack.
    flush(
        *(
            getattr(it, "__self__", it)
            for it in vars(main).values()
            if type(it) in FILES
        )
    )
    leave(status)


def report(error: BaseException) -> None:
    if isinstance(error, OverflowError) and "index-sized" in str(error):
        # A Python of 64 bits would have tried to make so long a list.
        error = MemoryError().with_traceback(error.__traceback__)
    below_harness = error.__traceback__ and error.__traceback__.tb_next
    traceback.print_exception(error.with_traceback(below_harness))


def interrupt(_: int, frame: FrameType | None) -> NoReturn:
    """Ends a run that has passed a limit. Its calls are written as `faulthandler` writes them."""
    calls = traceback.walk_stack(frame) if is_inspected else ()
    lines = [
        f'  File "{FILE}", line {line} in {call.f_code.co_name}\n'
        for call, line in calls
        if call.f_code.co_filename == FILE
    ]
    flush()
    os.write(2, "".join(lines[:100]).encode())
    leave(1)


def report_overflow() -> NoReturn:
    """Is called once the browser's stack has overflowed, while Python still has the calls."""
    calls = [it for it in traceback.extract_stack(limit=10) if it.filename == FILE]
    lines = ["Traceback (most recent call last):\n", *traceback.format_list(calls)]
    os.write(2, "".join([*lines, "Fatal Python error: stack overflow\n"]).encode())
    leave(1)


def flush(*others: Any) -> None:
    streams: list[Any] = [sys.stdout, sys.__stdout__, sys.stderr, *others]
    for stream in streams:
        with suppress(Exception):
            stream.flush()


def leave(status: int) -> NoReturn:
    flush()
    os._exit(status & 0xFF)
