//! Writes the JSON level format, which `docs/formats.md` defines.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use serde_json::Value;

use crate::format::error::printable;
use crate::format::names::{JSON_VERSION, Named, detail};
use crate::level::{Cell, Colour, Condition, Level, Move, Tile};

/// A level as one line of JSON, with its line feed, for programs that do not know `.tilt`. Reading
/// it gives the same level. The text is made as it is displayed, so it need not be held in memory.
///
/// ```
/// use tiltwise::{Level, format};
///
/// let level: Level = "goal: cover\nR.r".parse()?;
/// let json = format::json_text(&level).to_string();
/// assert!(json.contains(r#""pieces":[{"row":0,"column":0,"colour":"red"}]"#));
/// assert_eq!(json.parse::<Level>()?, level);
/// # Ok::<(), tiltwise::ReadError>(())
/// ```
pub fn json_text(level: &Level) -> impl Display + '_ {
    Json(level)
}

struct Json<'a>(&'a Level);

fn string(text: &str) -> Value {
    printable(text).into()
}

/// Writes `start`, and then the items as an array.
fn array<T>(
    out: &mut Formatter,
    start: &str,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Formatter, T) -> fmt::Result,
) -> fmt::Result {
    write!(out, "{start}[")?;
    for (index, item) in items.into_iter().enumerate() {
        out.write_str(if index == 0 { "" } else { "," })?;
        write(out, item)?;
    }
    out.write_str("]")
}

impl Display for Json<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (level, draft, rules) = (self.0, self.0.draft(), self.0.rules());
        let header: [(&str, Value); 9] = [
            ("title", level.title().map(string).into()),
            ("author", level.author().map(string).into()),
            ("par", level.par().into()),
            ("width", level.width().into()),
            ("height", level.height().into()),
            ("motion", rules.motion.word().into()),
            ("edge", rules.edge.word().into()),
            ("collision", rules.collision.word().into()),
            ("limit", level.limit().into()),
        ];
        write!(out, r#"{{"tiltwise":{JSON_VERSION}"#)?;
        header.iter().try_for_each(|(key, value)| write!(out, r#","{key}":{value}"#))?;
        for kind in rules.kinds_in_use() {
            let start = format!(r#","{}":"#, kind.key());
            array(out, &start, rules.colours_of(kind), |out, it| {
                write!(out, "{}", self.colour(it))
            })?;
        }
        array(out, r#","goal":"#, &rules.goal, |out, &part| self.condition(out, part))?;
        array(out, r#","colours":"#, &draft.colours, |out, name| write!(out, "{}", string(name)))?;
        if !draft.names.is_empty() {
            array(out, r#","names":"#, &draft.names, |out, name| write!(out, "{}", string(name)))?;
        }
        self.tiles(out)?;
        array(out, r#","thin_walls":"#, self.thin_walls(), |out, (cell, side)| {
            self.part(out, cell, "side", side.word().into())
        })?;
        array(out, r#","pieces":"#, &draft.pieces, |out, piece| {
            self.part(out, piece.cell, "colour", self.colour(piece.colour))
        })?;
        array(out, r#","legend":"#, &draft.legend, |out, &(character, symbol)| {
            write!(out, r#"{{"character":{},"tile":"#, string(&character.to_string()))?;
            self.tile(out, symbol.tile)?;
            write!(out, r#","piece":{}}}"#, Value::from(symbol.piece.map(|it| self.colour(it))))
        })?;
        out.write_str("}\n")
    }
}

/// An object with a `kind`, and perhaps one more key.
fn kind(out: &mut Formatter, kind: impl Named, detail: Option<(&str, Value)>) -> fmt::Result {
    write!(out, r#"{{"kind":"{}""#, kind.word())?;
    detail.iter().try_for_each(|(key, value)| write!(out, r#","{key}":{value}"#))?;
    out.write_str("}")
}

impl Json<'_> {
    fn colour(&self, colour: Colour) -> Value {
        string(self.0.colour_name(colour))
    }

    fn condition(&self, out: &mut Formatter, condition: Condition) -> fmt::Result {
        let detail = match condition {
            Condition::Clear(it) | Condition::Keep(it) | Condition::Join(it) => {
                Some(("colour", self.colour(it)))
            }
            Condition::Left(count) => Some(("count", count.into())),
            Condition::Cover | Condition::Collect | Condition::Never => None,
        };
        kind(out, condition, detail)
    }

    fn tile(&self, out: &mut Formatter, tile: Tile) -> fmt::Result {
        kind(out, tile, detail(self.0, tile).map(|(key, word)| (key, string(word))))
    }

    /// The tiles that the level uses, and the grid as indices into those.
    fn tiles(&self, out: &mut Formatter) -> fmt::Result {
        let (tiles, mut used) = (&self.0.draft().tiles, BTreeSet::new());
        used.extend(tiles.iter().copied());
        let types = Vec::from_iter(used);
        array(out, r#","tile_types":"#, &types, |out, &tile| self.tile(out, tile))?;
        array(out, r#","tile_grid":"#, tiles.chunks(self.0.width()), |out, row| {
            array(out, "", row, |out, tile| {
                write!(out, "{}", types.partition_point(|it| it < tile))
            })
        })
    }

    /// Each wall once: a wall between two cells belongs to the one above it or left of it.
    fn thin_walls(&self) -> impl Iterator<Item = (Cell, Move)> {
        let draft = self.0.draft();
        let cells = 0..if draft.has_thin_walls() { draft.tiles.len() } else { 0 };
        let sides = cells.flat_map(|index| Move::ALL.map(|side| (Cell::new(index), side)));
        sides.filter(|&(cell, side)| {
            draft.has_thin_wall(cell, side)
                && draft.neighbour(cell, side).is_none_or(|it| it > cell)
        })
    }

    /// A piece or a thin wall.
    fn part(&self, out: &mut Formatter, cell: Cell, key: &str, value: Value) -> fmt::Result {
        let (row, column) = self.0.row_column(cell);
        write!(out, r#"{{"row":{row},"column":{column},"{key}":{value}}}"#)
    }
}
