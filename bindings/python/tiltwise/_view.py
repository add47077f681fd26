"""The channels and the size at which some levels are observed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from . import _native
from ._generate import Sample
from ._level import Level, native_of, view_of
from ._reading import parse


def listed(level: Level | str | Iterable[Level | str]) -> Sequence[Level]:
    """One level or several, any of which may be a text, as a sequence."""
    if isinstance(level, Sample):
        return level
    is_one = isinstance(level, str) or not isinstance(level, Iterable)
    several: Iterable[Level | str] = [level] if is_one else level  # type: ignore[assignment,list-item]
    return [parse(one) if isinstance(one, str) else one for one in several]


def view(
    levels: Sequence[Level],
    channels: Iterable[str] | None,
    shape: tuple[int, int] | None,
) -> _native.View:
    if isinstance(levels, Sample):
        return view_of(levels._native, channels, shape)
    return view_of([native_of(level) for level in levels], channels, shape)


def channels(
    levels: Level | Iterable[Level], *, shape: tuple[int, int] | None = None
) -> list[str]:
    """The channels of an environment on these levels. Pass them on as `channels=` to pin them."""
    return view(listed(levels), None, shape).channels()
