"""An exact solver for puzzles in which one move shifts every piece.

>>> import tiltwise as tw
>>> level = tw.parse("goal: cover\\nR.#\\n..r")
>>> tw.solve(level).moves
'DR'

Every search takes these budgets. When one runs out, the result's `status` is "unknown".

timeout
    The most seconds. By default there is no limit.
threads
    The most threads. The default is every core. The number never changes an answer.
memory
    The most bytes. The default is three quarters of what is free.
progress
    A function that gets a `Progress` up to twenty times a second, on the caller's thread.
    An exception from it ends the search, as Ctrl-C does.
"""

from . import _native
from ._errors import BudgetError, LevelWarning, ReadError
from ._generate import Sample, generate, sample
from ._level import Level, Position
from ._picture import Picture
from ._reading import maze, parse, read
from ._results import Analysis, Count, Gathering, Progress, Solution, Verdict
from ._search import analyze, answer, count, gather, solve
from ._table import Table, table
from ._view import channels

__version__ = _native.VERSION

__all__ = [
    "Analysis",
    "BudgetError",
    "Count",
    "Gathering",
    "Level",
    "LevelWarning",
    "Picture",
    "Position",
    "Progress",
    "ReadError",
    "Sample",
    "Solution",
    "Table",
    "Verdict",
    "analyze",
    "answer",
    "channels",
    "count",
    "gather",
    "generate",
    "maze",
    "parse",
    "read",
    "sample",
    "solve",
    "table",
]

# Pickles and tracebacks then name `tiltwise.Level`, which lasts when private files are renamed.
for _public in (BudgetError, Level, LevelWarning, Position, ReadError, Sample, table):
    _public.__module__ = __name__
