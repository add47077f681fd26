"""New levels: varied packs, and samples."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _native
from ._errors import natural, warn_of
from ._level import Level, native_of

if TYPE_CHECKING:
    from collections.abc import Callable

    from numpy import int32
    from numpy.typing import NDArray

    from ._results import Progress

    Length = int | range | tuple[int | None, int | None]


class Sample(Sequence[Level]):
    """The levels that `sample` drew. It is compact, and makes a level only when asked for one.

    A slice, or any other index of NumPy's, gives a smaller sample.
    """

    def __init__(self, native: _native.Sample) -> None:
        self._native = native

    @cached_property
    def par(self) -> NDArray[int32]:
        """(levels,): the length of each level's shortest solution."""
        par = self._native.pars()
        par.flags.writeable = False
        return par

    @overload
    def __getitem__(self, index: int) -> Level: ...
    @overload
    def __getitem__(self, index: slice | Sequence[int] | NDArray[Any]) -> Sample: ...
    def __getitem__(self, index: Any) -> Level | Sample:
        numbers = range(len(self))
        if hasattr(index, "__index__") and not getattr(index, "ndim", 0):
            if not -len(self) <= index < len(self):
                raise IndexError(f"the sample has {len(self)} levels")
            return Level(self._native.get(numbers[index]))
        import numpy as np

        if isinstance(index, slice):
            picked = np.arange(*index.indices(len(self)), dtype=np.int64)
        else:
            picked = np.arange(len(self), dtype=np.int64)[index].ravel()
        return Sample(self._native.pick(picked))

    def __iter__(self) -> Iterator[Level]:
        return (Level(self._native.get(index)) for index in range(len(self)))

    def __len__(self) -> int:
        return len(self._native)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, (Sample, list)):
            return NotImplemented
        return len(self) == len(other) and all(map(operator.eq, self, other))

    def __repr__(self) -> str:
        return f"<Sample of {len(self):,} levels>"

    def __deepcopy__(self, memo: dict[int, Any]) -> Sample:
        return self

    def __getstate__(self) -> tuple[Level, Any]:
        template, state = self._native.state()
        return Level(template), state

    def __setstate__(self, state: tuple[Level, Any]) -> None:
        self._native = _native.Sample.of_state(state[0]._native, state[1])


def _order(
    template: str | Level,
    count: int,
    length: Length,
    uses: str | Iterable[str],
    size: tuple[int, int] | None,
    seed: int,
    **rest: object,
) -> dict[str, object]:
    """The arguments that `generate` and `sample` share, as the engine takes them."""
    if isinstance(length, range):
        length = length.start, length.stop - 1
    least, most = length if isinstance(length, (tuple, list)) else (length, length)
    least = 1 if least is None else natural("length", least)
    if most is not None and natural("length", most) < least:
        raise ValueError("the least length is above the greatest")
    if size is not None:
        rows, columns = size
        size = natural("size", rows), natural("size", columns)
    return {
        "template": template if isinstance(template, str) else native_of(template),
        "count": natural("count", count),
        "length": (least, most),
        "uses": uses if isinstance(uses, str) else ",".join(uses),
        "size": size,
        "seed": natural("seed", seed),
        **rest,
    }


def _shortfall(found: int, count: int, stop: str | None) -> list[str]:
    cause = stop or "there are no more"
    return [f"found {found} of {count} levels: {cause}"] if found < count else []


def generate(
    template: str | Level,
    *,
    length: Length = (1, None),
    unique: bool = False,
    tight: bool = False,
    curve: bool = False,
    uses: str | Iterable[str] = (),
    count: int = 1,
    seed: int = 0,
    hardest: bool = False,
    kit: str | None = None,
    size: tuple[int, int] | None = None,
    timeout: float | None = None,
    threads: int | None = None,
    memory: float | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> list[Level]:
    """New levels, each with its true `par` and with no warning.

    `template` is "marble-escape", "two-coins", "thinkfun", or a level whose pieces are placed anew.
    A `kit` such as "#=0..6,G=1,B=2" says what else to place. `length` is the par, or its least and
    its greatest. `unique` allows only one shortest solution, and `hardest` seeks the longest levels.
    `tight` allows no idle part, and `curve` spreads the levels evenly by difficulty, the easiest
    first. `uses`, such as ["door", "portal"], must act in every shortest solution. `size` is the rows
    and columns of a built-in template.

    Any two levels differ in a tenth of the cells that the kit may fill, even when turned or
    mirrored. If too few can, a `LevelWarning` says so.

    Without a timeout, it gives up after 10 seconds with no new level. If it finds fewer than
    `count`, it returns those with a `LevelWarning`.
    """
    natives, stop, warnings = _native.generate(
        _order(
            template,
            count,
            length,
            uses,
            size,
            seed,
            kit=kit,
            unique=unique,
            tight=tight,
        ),
        curve,
        hardest,
        (timeout, threads, memory, None, None, progress),
    )
    warn_of(warnings + _shortfall(len(natives), count, stop))
    return [Level(native) for native in natives]


def sample(
    template: str | Level,
    count: int = 1,
    *,
    length: Length = (1, None),
    split: Literal["train", "test"] | None = None,
    unique: bool = False,
    tight: bool = False,
    uses: str | Iterable[str] = (),
    seed: int = 0,
    kit: str | None = None,
    size: tuple[int, int] | None = None,
    timeout: float | None = None,
    threads: int | None = None,
    memory: float | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Sample:
    """Independent random levels, of which no two are alike when turned or mirrored.

    The splits "train" and "test" share no layout of walls, whatever the seeds. The other arguments,
    and what happens when too few levels are found, are as in `generate`.
    """
    native, stop, warnings = _native.sample(
        _order(
            template,
            count,
            length,
            uses,
            size,
            seed,
            kit=kit,
            unique=unique,
            tight=tight,
        ),
        split,
        (timeout, threads, memory, None, None, progress),
    )
    warn_of(warnings + _shortfall(len(native), count, stop))
    return Sample(native)
