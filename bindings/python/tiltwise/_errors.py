"""Exceptions and warnings."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable

_SWITCH = re.compile(r"`--(invert|largest)`")
_FLAG = re.compile(
    r"`--(cell-pixels|encoding|format|memory|rules|threshold)(?: ([^`]+))?`"
)


def in_python(message: str) -> str:
    """The engine's message, with the command's flags as keyword arguments."""

    def keyword(flag: re.Match[str]) -> str:
        value = flag[2] or ""
        quoted = value if value.isdigit() or not value else f'"{value}"'
        return f"`{flag[1].replace('-', '_')}={quoted}`"

    return _FLAG.sub(keyword, _SWITCH.sub(r"`\1=True`", message))


class ReadError(ValueError):
    """Input that cannot be read. `line` and `column` count from 1."""

    def __init__(self, cause: str, line: int, column: int) -> None:
        super().__init__(cause, line, column)
        self.cause = in_python(cause)
        self.line = line
        self.column = column
        self.file: str | None = None

    def __str__(self) -> str:
        place = f"line {self.line}, column {self.column}"
        return (
            f"{self.file}, {place}: {self.cause}"
            if self.file
            else f"{place}: {self.cause}"
        )


class BudgetError(RuntimeError):
    """A budget ran out in a call whose result cannot say "unknown".

    `reason` names the budget, and no solution has fewer than `lower_bound` moves.
    """

    def __init__(self, reason: str, lower_bound: int) -> None:
        super().__init__(reason, lower_bound)
        self.reason = reason
        self.lower_bound = lower_bound

    def __str__(self) -> str:
        return self.reason


class MemoryBudgetError(BudgetError, MemoryError):
    """The budget that ran out is the memory."""


class LevelWarning(UserWarning):
    """A level may not be what its author meant, or fewer were made than were asked for."""


def warn_of(messages: Iterable[str], name: str | None = None) -> None:
    """Gives the engine's warnings, at the line that called the caller."""
    for message in messages:
        named = f"{name}: {message}" if name else message
        warnings.warn(in_python(named), LevelWarning, stacklevel=3)


def takes_ground(rules: str | None) -> bool:
    """Whether the argument `rules` asks to make a swarm of a level that has other rules."""
    if rules not in (None, "gather"):
        raise ValueError(f'rules is "gather" or None, not {rules!r}')
    return rules is not None


def natural(name: str, value: int, bits: int = 64) -> int:
    """The value of an argument that the engine takes as an unsigned number."""
    if not 0 <= value < 2**bits:
        raise ValueError(f"{name} must be from 0 to 2**{bits} - 1, not {value}")
    return value
