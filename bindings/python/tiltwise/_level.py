"""Levels and their positions. Neither ever changes."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._errors import BudgetError, in_python, natural, takes_ground, warn_of
from ._picture import Picture
from ._results import Verdict

if TYPE_CHECKING:
    from collections.abc import Iterable

    from numpy import int8, str_, uint8
    from numpy.typing import NDArray

MOVES = "UDLR"


def place(
    at: tuple[int, int] | None, radius: int
) -> tuple[tuple[int, int] | None, int]:
    """Where a swarm is to gather."""
    if at is not None:
        row, column = at
        at = natural("a row", row), natural("a column", column)
    return at, natural("radius", radius)


def view_of(
    levels: list[_native.Level] | _native.Sample,
    channels: Iterable[str] | None,
    shape: tuple[int, int] | None,
) -> _native.View:
    """The channels and the size at which levels are observed. Each must fit what is given."""
    if isinstance(channels, str):
        raise TypeError('channels is a list of names, such as ["piece red", "wall"]')
    if shape is not None:
        rows, columns = shape
        shape = natural("shape", rows, bits=16), natural("shape", columns, bits=16)
    return _native.View(levels, None if channels is None else list(channels), shape)


class _Drawn:
    """Draws itself in a notebook, unless it is too large for a picture."""

    __slots__ = ()

    def render(self) -> Picture:
        raise NotImplementedError

    def _picture(self) -> Picture | None:
        try:
            return self.render()
        except (ValueError, BudgetError):
            return None

    def _repr_html_(self) -> str | None:
        picture = self._picture()
        return picture._repr_html_() if picture else None

    def _repr_svg_(self) -> str | None:
        picture = self._picture()
        return picture.data.decode() if picture else None


class Level(_Drawn):
    """A board with its pieces, rules and goal. Get one from `parse`, `read`, `maze` or `generate`.

    `str(level)` is its `.tilt` text, and two levels are equal if their texts are.
    """

    __slots__ = ("_native", "name")

    def __init__(self, native: _native.Level, name: str | None = None) -> None:
        if not isinstance(native, _native.Level):
            raise TypeError(
                "make a level with tiltwise.parse(text) or tiltwise.read(path)"
            )
        self._native = native
        #: What results call it: its title, or else its file and its number there.
        self.name = native.title() or name

    @property
    def title(self) -> str | None:
        return self._native.title()

    @property
    def author(self) -> str | None:
        return self._native.author()

    @property
    def par(self) -> int | None:
        """The author's claim of the shortest length."""
        return self._native.par()

    @property
    def limit(self) -> int | None:
        """The most moves that a solution may take."""
        return self._native.limit()

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and the columns."""
        return self._native.shape()

    @property
    def colours(self) -> list[str]:
        """The colours of its preset, and then those of its other pieces, sorted.

        In a frame, the first is 1, the second 2, and so on.
        """
        return self._native.colours()

    @property
    def kinds(self) -> dict[str, list[str]]:
        """The colours of each kind of piece that the level has, such as {"boxes": ["blue"]}."""
        return dict(self._native.kinds())

    @property
    def tiles(self) -> NDArray[str_]:
        """The ground of each cell at the start, such as "floor", "wall" or "target red"."""
        import numpy as np

        level = json.loads(self.to_json())
        names = np.array([" ".join(tile.values()) for tile in level["tile_types"]])
        tiles: NDArray[str_] = names[np.array(level["tile_grid"])]
        return tiles

    @property
    def warnings(self) -> list[str]:
        """Doubts about how it was read, and likely slips, such as a door that nothing opens."""
        return self._native.warnings()

    @property
    def start(self) -> Position:
        return Position(self, self._native.start())

    def to_json(self) -> str:
        """The level as `tiltwise convert --to json` writes it."""
        return self._native.json()

    def with_limit(self, limit: int | None) -> Level:
        """The same level with another limit, or with none."""
        limit = None if limit is None else natural("limit", limit, bits=32)
        return Level(self._native.with_limit(limit), self.name)

    def after(self, moves: str) -> Level:
        """The rest of the game. It raises `ValueError` if the moves lose or go on after its end."""
        return Level(self._native.after(moves), self.name)

    def swarm(self, *, largest: bool = False) -> Level:
        """The level as a swarm, whatever its rules. `largest` keeps its largest connected part."""
        swarm = self._swarm(largest, True)
        warn_of([new for new in swarm.warnings if new not in self.warnings], self.name)
        return swarm

    def _swarm(self, largest: bool, takes_ground: bool) -> Level:
        try:
            return Level(self._native.swarm(largest, takes_ground), self.name)
        except ValueError as error:
            raise ValueError(in_python(str(error))) from None

    def verify(
        self,
        moves: str,
        *,
        at: tuple[int, int] | None = None,
        radius: int = 0,
        rules: str | None = None,
        steps: bool = False,
    ) -> Verdict:
        """Whether moves such as "LDR" or "left, down" win.

        With `at`, `radius` or `rules`, it checks a plan that `gather` made with the same arguments.
        """
        is_plan = at is not None or radius != 0
        is_swarm = is_plan or rules is not None
        level = self._swarm(False, takes_ground(rules)) if is_swarm else self
        if not level._native.has_pieces():
            # A swarm without particles is filled, as `gather` fills it.
            with suppress(ValueError):
                level = self._swarm(False, False)
        fields = _native.verify(
            level._native, moves, place(at, radius) if is_plan else None
        )
        frames = level._frames(moves, ends_at_win=not is_plan) if steps else None
        return Verdict(self.name, frames=frames, **fields)

    def frames(self, moves: str) -> NDArray[uint8]:
        """The start and the board after each move, until the game ends.

        The shape is (boards, rows, columns). A cell is 0, or its piece's number in `colours`.
        """
        return self._frames(moves, ends_at_win=True)

    def _frames(self, moves: str, *, ends_at_win: bool) -> NDArray[uint8]:
        import numpy as np

        letters = self._native.letters(moves)
        endings = ("lost", "won") if ends_at_win else ("lost",)
        frames = np.empty((len(letters) + 1, *self.shape), np.uint8)
        position = self.start
        frames[0] = position.frame
        for number, letter in enumerate(letters, 1):
            if position.status in endings:
                return frames[:number]
            position = position.play(letter)
            frames[number] = position.frame
        return frames

    def render(
        self,
        moves: str = "",
        *,
        steps: bool = False,
        format: str = "svg",
        theme: str = "light",
        scale: float = 1,
        speed: float = 1,
    ) -> Picture:
        """The level, or an animation of `moves`, or with `steps` their boards side by side."""
        look = format, theme, scale, speed
        data, warnings = _native.render(self._native.start(), moves, steps, look)
        warn_of(warnings, self.name)
        return Picture(format.lower(), data)

    def __str__(self) -> str:
        return self._native.tilt()

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        return f"<Level{name}, {self.shape[0]}x{self.shape[1]}>"

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Level) and str(self) == str(other))

    def __hash__(self) -> int:
        return hash(str(self))

    def __deepcopy__(self, memo: dict[int, Any]) -> Level:
        return Level(self._native, self.name)

    def __getstate__(self) -> tuple[str, str | None]:
        return str(self), self.name

    def __setstate__(self, state: tuple[str, str | None]) -> None:
        text, self.name = state
        self._native = _native.parse(text, ("tilt", None, False, None, None, None))


def native_of(level: Level) -> _native.Level:
    if not isinstance(level, Level):
        kind = type(level).__name__
        raise TypeError(
            f"expected a Level, from tiltwise.parse or tiltwise.read(...)[0], not {kind}"
        )
    return level._native


class Position(_Drawn):
    """The state of a game between two moves. It can be a key of a dict."""

    __slots__ = ("_native", "level")

    def __init__(self, level: Level, native: _native.Position) -> None:
        self.level = level
        self._native = native

    @property
    def status(self) -> Literal["playing", "won", "lost"]:
        """Whether the game is "playing", "won" or "lost". The level's limit plays no part."""
        return self._native.status()

    @property
    def pieces(self) -> list[tuple[int, int, str]]:
        """Each piece as its row, its column and its colour."""
        return self._native.pieces()

    @property
    def used_up(self) -> list[tuple[int, int]]:
        """The cells of filled pits, of taken pickups and keys, and of gates that were entered."""
        return self._native.used_up()

    @property
    def frame(self) -> NDArray[uint8]:
        """The pieces as one board of `Level.frames`."""
        return self._native.frame()

    def observation(
        self,
        *,
        channels: Iterable[str] | None = None,
        shape: tuple[int, int] | None = None,
    ) -> NDArray[int8]:
        """All that the position is, as an environment with these arguments shows it."""
        import numpy as np

        view = view_of([self.level._native], channels, shape)
        observation = np.empty(view.shape(), np.int8)
        view.observer(0).observe(self._native, observation)
        return observation

    def play(self, move: str) -> Position:
        """The position after one of "U", "D", "L" and "R"."""
        if move not in tuple(MOVES):
            raise ValueError(f'a move is "U", "D", "L" or "R", not {move!r}')
        return Position(self.level, self._native.play(MOVES.index(move)))

    def to_level(self) -> Level:
        """A level that starts here, to solve or to store. It raises `ValueError` if this is lost."""
        return Level(self._native.rest(), self.level.name)

    def render(
        self, *, format: str = "svg", theme: str = "light", scale: float = 1
    ) -> Picture:
        look = format, theme, scale, 1
        data, warnings = _native.render(self._native, None, False, look)
        warn_of(warnings, self.level.name)
        return Picture(format.lower(), data)

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        return f"<Position of {self.level!r}, {self.status}>"

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Position)
            and self.level == other.level
            and self._native.is_same(other._native_in(self.level))
        )

    def _native_in(self, level: Level) -> _native.Position:
        """For an equal level, which may number its colours in another way."""
        if level._native is self.level._native:
            return self._native
        return level._native.position(self._native.state())

    def __getstate__(self) -> tuple[Level, Any]:
        return self.level, self._native.state()

    def __setstate__(self, state: tuple[Level, Any]) -> None:
        self.level = state[0]
        self._native = self.level._native.position(state[1])

    def __hash__(self) -> int:
        return self._native.digest()

    def __deepcopy__(self, memo: dict[int, Any]) -> Position:
        return self
