"""Levels from text, files and arrays."""

from __future__ import annotations

import io
import os
from typing import TYPE_CHECKING

from . import _native
from ._errors import ReadError, warn_of
from ._level import Level

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def parse(
    text: str,
    *,
    format: str | None = None,
    rules: str | None = None,
    invert: bool = False,
) -> Level:
    """One level, in any readable format. Bad input raises `ReadError`.

    The content shows the `format` unless it is named. `rules` are for a grid that has none:
    "marble-escape", "two-coins", "thinkfun" or "gather". With `invert`, 0 is free in a matrix.
    """
    level = Level(_native.parse(text, (format, rules, invert, None, None, None)))
    warn_of(level._native.warnings(), level.name)
    return level


def read(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    rules: str | None = None,
    invert: bool = False,
    encoding: str | None = None,
    cell_pixels: int | None = None,
    threshold: float | None = None,
) -> list[Level]:
    """Every level of a file, which may be a picture. The first fault raises `ReadError`.

    Text is UTF-8 unless it has a byte order mark, or an `encoding` such as "euc-kr" is given.
    In a picture, a cell is `cell_pixels` wide, and a brightness of `threshold` or more, from 0 to
    255, is white. The other arguments are those of `parse`.
    """
    name = os.fsdecode(path)
    with open(path, "rb") as file:
        data = file.read()
    try:
        natives = _native.read(
            data, (format, rules, invert, encoding, cell_pixels, threshold)
        )
    except ReadError as error:
        error.file = name
        raise
    levels = [
        Level(native, f"{name}#{number}") for number, native in enumerate(natives, 1)
    ]
    for level in levels:
        warn_of(level._native.warnings(), level.name)
    return levels


def maze(free: ArrayLike, *, invert: bool = False) -> Level:
    """A swarm with a particle on each true cell of a 2-D array, and a wall on each false one.

    With `invert`, it is the other way round.
    """
    level = of_array(free, invert)
    warn_of(level._native.warnings())
    return level


def of_array(free: ArrayLike, invert: bool) -> Level:
    import numpy as np

    array, saved = np.asarray(free), io.BytesIO()
    if array.ndim != 2:
        raise ValueError(
            f"a maze is a Level or a 2-D array, but this has {array.ndim} dimensions"
        )
    np.save(saved, array, allow_pickle=False)
    return Level(
        _native.read(saved.getvalue(), ("npy", None, invert, None, None, None))[0]
    )
