//! Reads the JSON level format, which `docs/formats.md` defines.

mod node;

pub(crate) use node::JsonText;

use super::MAX_LEGEND;
use super::maze::brackets;
use crate::format::error::{UNRECOGNISED, printable, undecodable_warning};
use crate::format::lines::{Line, UNDECODABLE, first_word, is_normal};
use crate::format::names::{JSON_VERSION, Named};
use crate::format::options::prototype;
use crate::format::{ReadError, ReadOptions};
use crate::level::{
    Cell, Colour, Condition, Detail, Draft, LevelError, MAX_CONDITIONS, Name, Piece, PieceKind,
    Rules, Symbol, Tile, counted,
};
use node::{Node, Object};

pub(super) const NO_OBJECT: &str = "expected a JSON level: an object with `\"tiltwise\": 1`";

/// Besides those of the kinds of piece.
const KEYS: &[&str] = &[
    "tiltwise",
    "title",
    "author",
    "par",
    "motion",
    "edge",
    "collision",
    "goal",
    "limit",
    "width",
    "height",
    "colours",
    "names",
    "tile_types",
    "tile_grid",
    "thin_walls",
    "pieces",
    "legend",
];

/// Whether a line opens an object, or an array of them. `{"maze": [[1, 0]]}` is a matrix, and no
/// matrix is named as a key of this format is.
pub(crate) fn starts(line: &Line) -> bool {
    let text = line.trimmed();
    let object = text.strip_prefix('[').unwrap_or(text).trim_ascii_start();
    object.strip_prefix('{').is_some_and(|inside| {
        match inside.trim_ascii_start().strip_prefix('"') {
            Some(key) => KEYS.contains(&first_word(key).0) || !brackets::opens(line),
            None => inside.is_empty(),
        }
    })
}

/// Whether a line has the key that only the outermost object of a level has.
pub(crate) fn names_version(line: &str) -> bool {
    line.contains("\"tiltwise\":")
}

impl JsonText {
    /// The title, which even a level that cannot be read may have.
    pub(crate) fn title(&self) -> Option<String> {
        one_line(&self.root().ok()?.find("title").ok()??.string().ok()?)
    }

    pub(crate) fn read(&self, options: ReadOptions) -> Result<Draft, ReadError> {
        if !self.text.starts_with('{') {
            return Err(self
                .error_at(0, NO_OBJECT)
                .noting("a line `---` goes before another format"));
        }
        let root = self.root()?;
        // A later version may have other keys, so this comes before any complaint about those.
        let version = root.find("tiltwise")?.ok_or_else(|| match options.format {
            Some(_) => root.error(NO_OBJECT),
            None => root.error(format!("{UNRECOGNISED}: {NO_OBJECT}")),
        })?;
        if version.number()? != JSON_VERSION {
            let cause =
                format!("this release reads only version {JSON_VERSION} of the JSON format");
            return Err(version.error(cause).noting("a later version needs a later tiltwise"));
        }
        let kinds = PieceKind::ALL.iter().map(|kind| kind.key());
        let keys = Vec::from_iter(KEYS.iter().copied().chain(kinds));
        let level = root.object(&keys)?;
        let mut draft = read_grid(&level, read_header(&level)?, options)?;
        read_parts(&level, &mut draft, options)?;
        if let Err(error @ LevelError::Mixture { kind, .. }) = draft.check_mixture() {
            return Err(level.required(kind.key())?.error(error));
        }
        let undecodable = self.text.find(UNDECODABLE).map(|at| self.error_at(at, "").line());
        draft.doubts.0.extend(undecodable.map(undecodable_warning));
        Ok(draft)
    }
}

/// Everything that does not depend on the size of the board.
fn read_header(level: &Object) -> Result<Draft, ReadError> {
    let text = |key| level.optional(key).map(Node::string).transpose();
    let number = |key| level.optional(key).map(Node::number).transpose();
    let mut draft = prototype(Rules::default());
    draft.title = text("title")?.as_deref().and_then(one_line);
    draft.author = text("author")?.as_deref().and_then(one_line);
    (draft.par, draft.rules.limit) = (number("par")?, number("limit")?);
    draft.rules.motion = level.required("motion")?.named("motion")?;
    draft.rules.edge = level.required("edge")?.named("edge")?;
    draft.rules.collision = level.required("collision")?.named("collision")?;
    if let Some(colours) = level.optional("colours") {
        colours.items(|_, name| colour(&mut draft, name).map(drop))?;
    }
    if let Some(names) = level.optional("names") {
        names.items(|_, text| name(&mut draft, text).map(drop))?;
    }
    for &kind in PieceKind::ALL {
        if let Some(colours) = level.optional(kind.key()) {
            colours.items(|_, name| {
                colour(&mut draft, name).map(|colour| draft.rules.add_kind(kind, colour))
            })?;
        }
    }
    let goal = level.required("goal")?;
    goal.items(|index, node| {
        within(index, MAX_CONDITIONS, node, "the goal passes the condition limit")?;
        let condition = condition(&mut draft, node)?;
        if !draft.rules.wants(condition) {
            draft.rules.goal.push(condition);
        }
        Ok(())
    })?;
    if draft.rules.goal.is_empty() {
        return Err(goal.error("the goal needs a condition, such as `{\"kind\": \"cover\"}`"));
    }
    if let Some(legend) = level.optional("legend") {
        legend.items(|index, node| {
            within(index, MAX_LEGEND, node, "the legend passes the legend limit")?;
            add_legend_entry(&mut draft, node)
        })?;
    }
    Ok(draft)
}

/// Unlike `.tilt`, JSON keeps odd spaces, so that every title reads back as it was written.
fn one_line(text: &str) -> Option<String> {
    Some(printable(text.trim())).filter(|text| !text.is_empty())
}

fn within(index: usize, limit: usize, node: Node, cause: &str) -> Result<(), ReadError> {
    if index < limit { Ok(()) } else { Err(node.error(format!("{cause} of {limit}"))) }
}

fn colour(draft: &mut Draft, name: Node) -> Result<Colour, ReadError> {
    super::colour(draft, &name.string()?).map_err(|cause| name.error(cause))
}

fn name(draft: &mut Draft, text: Node) -> Result<Name, ReadError> {
    super::name(draft, &text.string()?).map_err(|cause| text.error(cause))
}

/// The `kind` of a tile or a condition. It is read first, since it decides which other keys belong.
fn kind<T: Named>(node: Node, what: &str) -> Result<T, ReadError> {
    node.find("kind")?.ok_or_else(|| node.error("this object needs `kind`"))?.named(what)
}

fn condition(draft: &mut Draft, node: Node) -> Result<Condition, ReadError> {
    let name = || node.object(&["kind", "colour"])?.required("colour");
    let count = || node.object(&["kind", "count"])?.required("count")?.number();
    Ok(match kind(node, "condition")? {
        Condition::Clear(_) => Condition::Clear(colour(draft, name()?)?),
        Condition::Keep(_) => Condition::Keep(colour(draft, name()?)?),
        Condition::Join(_) => Condition::Join(colour(draft, name()?)?),
        Condition::Left(_) => Condition::Left(count()?),
        bare @ (Condition::Cover | Condition::Collect | Condition::Never) => {
            node.object(&["kind"]).map(|_| bare)?
        }
    })
}

fn tile(draft: &mut Draft, node: Node) -> Result<Tile, ReadError> {
    let mut tile: Tile = kind(node, "tile")?;
    // A tile of any kind may say that it has no colour.
    let object = node.object(match tile.detail() {
        Detail::None | Detail::Colour(_) => &["kind", "colour"],
        Detail::Name(_) => &["kind", "colour", "name"],
        Detail::Direction(_) => &["kind", "colour", "direction"],
    })?;
    match (tile.detail(), object.optional("colour")) {
        (Detail::Colour(slot), Some(name)) => *slot = Some(colour(draft, name)?),
        (_, Some(name)) => return Err(name.error("only a hole, pit or target has a colour")),
        (Detail::Name(slot), None) => {
            let given = object.optional("name").map(|text| name(draft, text));
            *slot = given.unwrap_or(Ok(Name::NONE))?;
        }
        (Detail::Direction(slot), None) => {
            *slot = object.required("direction")?.named("direction")?;
        }
        (Detail::None | Detail::Colour(_), None) => {}
    }
    Ok(tile)
}

fn add_legend_entry(draft: &mut Draft, node: Node) -> Result<(), ReadError> {
    let entry = node.object(&["character", "tile", "piece"])?;
    let place = entry.required("character")?;
    let character = place.string()?;
    let character = (character.parse().ok().filter(|_| is_normal(&character)))
        .ok_or_else(|| place.error("a legend needs one printable character"))?;
    if draft.legend.iter().any(|known| known.0 == character) {
        return Err(place.error(format!("the legend already gives `{character}` a meaning")));
    }
    let tile = tile(draft, entry.required("tile")?)?;
    let piece = entry.optional("piece").map(|name| colour(draft, name)).transpose()?;
    if piece.is_some() {
        check_ground(tile, node)?;
    }
    draft.legend.push((character, Symbol { tile, piece }));
    Ok(())
}

fn check_ground(tile: Tile, piece: Node) -> Result<(), ReadError> {
    let cause = || format!("a piece cannot start on a {}", tile.word());
    if tile.holds_a_piece() { Ok(()) } else { Err(piece.error(cause())) }
}

/// The board is made only once the grid has shown its size to be more than a claim.
fn read_grid(level: &Object, mut header: Draft, options: ReadOptions) -> Result<Draft, ReadError> {
    let (size, grid) = (level.required("width")?, level.required("tile_grid")?);
    let (width, height) = (size.number()?, level.required("height")?.number()?);
    options.check_size(width, height).map_err(|error| error.placed_as(&size.error("")))?;
    let mut types = Vec::new();
    level.required("tile_types")?.items(|index, node| {
        within(index, MAX_LEGEND, node, "`tile_types` passes its limit")?;
        tile(&mut header, node).map(|tile| types.push(tile))
    })?;
    let mut tiles = Vec::new();
    let rows = grid.items(|_, row| {
        let cells = row.items(|_, cell| {
            let cause = || format!("expected an index below {}, into `tile_types`", types.len());
            let tile = types.get(cell.number()?).ok_or_else(|| cell.error(cause()))?;
            tiles.extend((tiles.len() < width * height).then_some(*tile));
            Ok(())
        })?;
        let cause = || format!("the row has {}, but `width` is {width}", counted(cells, "cell"));
        if cells == width { Ok(()) } else { Err(row.error(cause())) }
    })?;
    if rows != height {
        let found = counted(rows, "row");
        return Err(grid.error(format!("the grid has {found}, but `height` is {height}")));
    }
    let mut draft = options.board(&header, width, height)?;
    draft.tiles.copy_from_slice(&tiles);
    if let Err(error @ LevelError::UnpairedPortal { row, column, .. }) = draft.portals() {
        let refuse = |at, cell: Node| if at == column { Err(cell.error(&error)) } else { Ok(()) };
        grid.items(|at, cells| if at == row { cells.items(refuse).map(drop) } else { Ok(()) })?;
    }
    Ok(draft)
}

/// The thin walls and the pieces.
fn read_parts(level: &Object, draft: &mut Draft, options: ReadOptions) -> Result<(), ReadError> {
    let check_memory = |draft: &Draft, node: Node| {
        options.check_memory(draft.bytes()).map_err(|error| error.placed_as(&node.error("")))
    };
    if let Some(walls) = level.optional("thin_walls") {
        walls.items(|_, node| {
            let wall = node.object(&["row", "column", "side"])?;
            let side = wall.required("side")?.named("side")?;
            draft.set_thin_wall(cell(draft, &wall)?, side, true);
            check_memory(draft, node)
        })?;
    }
    let mut is_taken = vec![false; draft.tiles.len()];
    let add_piece = |_, node| {
        let piece = Node::object(node, &["row", "column", "colour"])?;
        let (cell, colour) = (cell(draft, &piece)?, colour(draft, piece.required("colour")?)?);
        check_ground(draft.tiles[cell.index()], node)?;
        if std::mem::replace(&mut is_taken[cell.index()], true) {
            return Err(node.error("another piece starts on this cell"));
        }
        draft.pieces.push(Piece { cell, colour });
        check_memory(draft, node)
    };
    level.required("pieces")?.items(add_piece).map(drop)
}

fn cell(draft: &Draft, part: &Object) -> Result<Cell, ReadError> {
    let coordinate = |key, count: usize| {
        let node = part.required(key)?;
        let cause = || format!("this is off the board: {key}s run from 0 to {}", count - 1);
        Some(node.number()?).filter(|&value| value < count).ok_or_else(|| node.error(cause()))
    };
    Ok(draft.cell(coordinate("row", draft.height)?, coordinate("column", draft.width)?))
}
