"""A picture's file, which a notebook shows."""

from __future__ import annotations

import base64
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from . import _native

if TYPE_CHECKING:
    from numpy import uint8
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Picture:
    """`data` holds the bytes of a file in `format`: "svg", "png" or "gif"."""

    format: str
    data: bytes = field(repr=False)

    def pixels(self) -> NDArray[uint8]:
        """A PNG as an array of shape (rows, columns, 3)."""
        if self.format != "png":
            raise ValueError('only a picture with format="png" has pixels')
        return _native.pixels(self.data)

    def _repr_html_(self) -> str:
        # As an image, an SVG keeps its ids apart from those of other pictures in the notebook.
        kind = "svg+xml" if self.format == "svg" else self.format
        data = base64.b64encode(self.data).decode()
        return f'<img alt="A board" src="data:image/{kind};base64,{data}">'
