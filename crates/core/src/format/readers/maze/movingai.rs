//! The grid maps of the Moving AI Lab's benchmarks: `type`, `height`, `width`, `map`, then rows.

use super::{blank, tile};
use crate::format::error::quoted;
use crate::format::lines::{Line, Text, characters, words};
use crate::format::{ReadError, ReadOptions};
use crate::level::{Draft, counted};

/// Ground and swamp.
const FREE: &str = ".GS";
/// Out of bounds, trees, and water, which cannot be entered from the ground.
const BLOCKED: &str = "@OTW";

pub(crate) fn starts(top: &Line) -> bool {
    words(top.text()).eq(["type", "octile"])
}

pub(crate) fn read(text: &Text, options: ReadOptions) -> Result<Draft, ReadError> {
    let mut lines = text.content();
    let (mut height, mut width) = (None, None);
    let (map, height, width) = loop {
        let line = lines.next().ok_or_else(|| text.error_at_end("no line `map` follows"))?;
        match (&*Vec::from_iter(words(line.text()).take(3)), height.zip(width)) {
            (["type", _], _) => {}
            (["height", number], _) => height = Some(line.whole_number(number)?),
            (["width", number], _) => width = Some(line.whole_number(number)?),
            (["map"], Some((height, width))) => break (line.number, height, width),
            _ => return Err(line.error("expected `height N` and `width N`, and then `map`")),
        }
    };
    let mut draft = blank(width, height, options).map_err(|error| error.on_line(map))?;
    let rows_said = || format!("the map has a height of {}", counted(height, "row"));
    for tiles in draft.tiles.chunks_mut(width) {
        let row = lines.next().ok_or_else(|| text.error_at_end(rows_said() + ", but ends here"))?;
        for (cell, place) in characters(row.bare()).zip(tiles) {
            if !FREE.contains(cell) && !BLOCKED.contains(cell) {
                let cause = format!("a map holds only `{FREE}{BLOCKED}`, not {}", quoted(cell));
                return Err(row.error_at(cell, cause));
            }
            *place = tile(FREE.contains(cell), options);
        }
        if row.bare().chars().count() != width {
            return Err(row.error(format!("the map has a width of {width}, but this row has not")));
        }
    }
    lines.next().map_or(Ok(draft), |extra| Err(extra.error(rows_said() + ", but goes on here")))
}
