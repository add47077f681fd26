//! Templates and kits, and the boards that they make.
//!
//! A board is a *layout* and a *start*. The layout is the template with the kit's tiles on it. The
//! start places the kit's pieces on the floor that is left. Pieces that the template has, or that
//! the kit lays together with a tile, are *fixed*, and belong to the layout.

mod counting;
mod kit;
mod layouts;

pub(crate) use counting::{Combinations, arrangements};
pub(crate) use kit::Entry;
pub use kit::{KitError, parse_range};
pub(crate) use layouts::Layouts;

use tiltwise_core::level::{
    Cell, Colour, Doubts, Draft, Level, Motion, Piece, Preset, Symbol, Tile,
};
use tiltwise_core::model::{Feature, Features};

const MOST_CELLS: usize = 1 << 16;

/// A level that may lack its pieces, and a kit: how many of which grid characters go on its floor.
///
/// ```
/// use tiltwise::design::Template;
///
/// let small = Template::built_in("thinkfun").unwrap().with_kit("#=0..2,G=1,B=0..1")?;
/// let own = Template::new("goal: cover\n....\n....\n....".parse()?, "#=2,R=1,r=1")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Template {
    level: Level,
    pub(crate) kit: Vec<Entry>,
    /// The cells that the kit may use.
    pub(crate) floor: Vec<Cell>,
    /// The features of all its boards together: the level's, and those of the tiles in the kit.
    pub(crate) features: Features,
    /// About how the level was read. Its boards do not inherit them.
    doubts: Doubts,
}

/// A *choice* for each cell of a template's floor: 0 if it stays bare, or else the number of its
/// entry in the kit, from 1.
pub(crate) type Assignment = Vec<u8>;

/// The colours of the pieces that a start places, with the number of each.
pub(crate) type PieceSet = Vec<(Colour, usize)>;

/// A layout as a level, and the cells that are left for the kit's pieces.
#[derive(Clone)]
pub(crate) struct Layout {
    pub(crate) level: Level,
    pub(crate) free: Vec<Cell>,
}

impl Layout {
    pub(crate) fn with_start(&self, pieces: &[Piece]) -> Level {
        let mut draft = self.level.draft().clone();
        draft.pieces.extend(pieces);
        draft.finish().expect("a start stands on free cells")
    }
}

/// The rules of a built-in template, the side of its board, and its kit.
fn built_in_parts(name: &str) -> Option<(Preset, usize, &'static str)> {
    match Preset::named(name)? {
        preset @ Preset::MarbleEscape => Some((preset, 10, "#=0..61,R=1,B=1,O=1")),
        preset @ Preset::TwoCoins => Some((preset, 20, "#=0..398,o=2")),
        preset @ Preset::ThinkFun => Some((preset, 5, "#=0..6,G=1..2,B=0..4")),
        _ => None,
    }
}

fn check_size(rows: usize, columns: usize) -> Result<(), KitError> {
    match rows.saturating_mul(columns) {
        0..=MOST_CELLS => Ok(()),
        _ => Err(KitError(format!("a template has at most {MOST_CELLS} cells"))),
    }
}

impl Template {
    /// The names of the built-in templates.
    pub const NAMES: &'static [&'static str] = &["marble-escape", "two-coins", "thinkfun"];

    /// A template with a kit such as `#=0..6,G=1..2,B=0..4`. The level's own pieces stay where they
    /// are, and its limit holds for every board.
    ///
    /// # Errors
    ///
    /// If the kit cannot be read or does not fit, or the level has more than 65,536 cells.
    pub fn new(level: Level, kit: &str) -> Result<Self, KitError> {
        check_size(level.height(), level.width())?;
        let start = level.start();
        let mut floor = level.cells_where(|tile| tile == Tile::Floor);
        floor.retain(|&cell| start.colour_at(cell).is_none());
        let kit = kit::parse(kit, &level, floor.len())?;
        let laid = kit.iter().map(|entry| Feature::of_tile(entry.symbol.tile));
        let features = level.features().and(laid);
        let mut draft = level.draft().clone();
        (draft.par, draft.doubts) = (None, Doubts::default());
        let doubts = level.draft().doubts.clone();
        Ok(Template {
            level: draft.finish().expect("par is optional"),
            kit,
            floor,
            features,
            doubts,
        })
    }

    /// The built-in template of this name, with its own kit.
    pub fn built_in(name: &str) -> Option<Self> {
        let (_, side, _) = built_in_parts(name)?;
        Template::built_in_sized(name, side, side).ok()
    }

    /// The built-in template of this name on a board of another size, with the same kit. The size
    /// includes the ring of walls of `marble-escape`. Where `thinkfun` has no middle cell, its hole
    /// is below or to the right of the middle.
    ///
    /// # Errors
    ///
    /// If no built-in template has this name, or the board is too large, or too small for the kit.
    pub fn built_in_sized(name: &str, rows: usize, columns: usize) -> Result<Self, KitError> {
        let unknown = || KitError(format!("the built-in templates are {}", Self::NAMES.join(", ")));
        let (preset, _, kit) = built_in_parts(name).ok_or_else(unknown)?;
        check_size(rows, columns)?;
        let draft = Draft::new(columns, rows, preset.rules());
        let mut draft = draft.map_err(|error| KitError(error.to_string()))?;
        draft.title = Some(preset.name().to_owned());
        for cell in (0..rows * columns).map(Cell::new) {
            draft.tiles[cell.index()] = match preset {
                Preset::MarbleEscape if draft.is_outer(cell) => Tile::Wall,
                Preset::ThinkFun if cell == draft.cell(rows / 2, columns / 2) => Tile::Hole(None),
                _ => Tile::Floor,
            };
        }
        Template::new(draft.finish().expect("a preset has a goal"), kit)
    }

    /// The same template with another kit.
    ///
    /// # Errors
    ///
    /// If the kit cannot be read or does not fit.
    pub fn with_kit(self, kit: &str) -> Result<Self, KitError> {
        Ok(Template { doubts: self.doubts, ..Template::new(self.level, kit)? })
    }

    /// A template whose kit is the pieces that stand on the level's floor. `None` if there are none,
    /// and an error if [`Template::new`] would give one.
    pub fn from_pieces(level: &Level) -> Option<Result<Self, KitError>> {
        let mut draft = level.draft().clone();
        let mut entries = Vec::new();
        for colour in level.piece_colours() {
            let Some(character) = draft.character(Symbol::piece(colour)) else { continue };
            let before = draft.pieces.len();
            draft.pieces.retain(|it| it.colour != colour || level.tile(it.cell) != Tile::Floor);
            let lifted = before - draft.pieces.len();
            entries.extend((lifted > 0).then(|| format!("{character}={lifted}")));
        }
        let bare = draft.finish().expect("pieces are optional");
        (!entries.is_empty()).then(|| Template::new(bare, &entries.join(",")))
    }

    /// The level on whose floor the kit goes.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The kit, written in the same way however it was given.
    pub fn kit_text(&self) -> String {
        Vec::from_iter(self.kit.iter().map(Entry::to_string)).join(",")
    }

    /// The boards that the kit makes, or `None` if they are far too many to count: over 10³⁰.
    pub(crate) fn boards(&self) -> Option<u128> {
        counting::placements(&self.kit, self.floor.len())
    }

    /// The [warnings](Level::warnings) that hold even for a board with some of everything in the kit.
    pub fn warnings(&self) -> Vec<String> {
        [self.doubts.0.clone(), self.example(true).warnings()].concat()
    }

    /// A warning that no board escapes. The kit can cure one only by laying more, such as a missing
    /// target, or less, such as a door that nothing opens.
    pub(crate) fn certain_warning(&self) -> Option<String> {
        let barest = self.example(false).warnings();
        let needed = self.kit.iter().map(|entry| entry.least.max(entry.step())).sum::<usize>();
        let fullest = (needed <= self.floor.len()).then(|| self.example(true).warnings())?;
        fullest.into_iter().find(|warning| barest.contains(warning))
    }

    /// A board with all that the kit must lay, and perhaps `with_options`, as far as they find room.
    fn example(&self, with_options: bool) -> Level {
        let entries = || (1..).zip(&self.kit);
        let needed = entries().flat_map(|(kind, entry)| std::iter::repeat_n(kind, entry.least));
        let mut assignment = Vec::from_iter(needed);
        for (kind, entry) in entries().filter(|it| with_options && it.1.least == 0 && it.1.most > 0)
        {
            if assignment.len() + entry.step() <= self.floor.len() {
                assignment.resize(assignment.len() + entry.step(), kind);
            }
        }
        self.layout(&assignment).level
    }

    /// All that the kit may lay.
    #[doc(hidden)]
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.kit.iter().filter(|entry| entry.most > 0).map(|entry| entry.symbol)
    }

    /// Whether a layout has a door that nothing opens, or a button or key that opens nothing.
    pub(crate) fn has_unmatched_doors(&self, assignment: &[u8]) -> bool {
        use Feature::{Button, Door, Key};
        [Door, Button, Key].iter().any(|&feature| self.features.has(feature))
            && self.layout(assignment).level.unmatched_doors().next().is_some()
    }

    /// The kit's entries for the layout, and those for the start.
    pub(crate) fn split_kit(&self) -> (&[Entry], &[Entry]) {
        self.kit.split_at(self.kit.partition_point(|entry| !entry.is_piece()))
    }

    /// Every set of at most `free` pieces.
    pub(crate) fn piece_sets(&self, free: usize) -> impl Iterator<Item = PieceSet> {
        let placed = self.split_kit().1;
        let colours = || placed.iter().filter_map(|entry| entry.symbol.piece);
        counting::compositions(placed, free).map(move |counts| colours().zip(counts).collect())
    }

    /// The starts of a layout that leaves so many cells free, or `None` if they are far too many.
    pub(crate) fn starts(&self, free: usize) -> Option<u128> {
        counting::placements(self.split_kit().1, free)
    }

    /// The same template, as if it had a rule that no fast path covers.
    #[cfg(test)]
    pub(crate) fn with_unlisted_feature(self) -> Self {
        Template { features: self.features.with(&[Feature::Unlisted]), ..self }
    }

    /// Whether a move takes each piece one cell at most.
    pub(crate) fn steps(&self) -> bool {
        self.level.rules().motion == Motion::Step
    }

    pub(crate) fn has_fixed_pieces(&self) -> bool {
        let mut laid = self.split_kit().0.iter();
        !self.level.pieces().is_empty() || laid.any(|entry| entry.symbol.piece.is_some())
    }

    pub(crate) fn layout(&self, assignment: &[u8]) -> Layout {
        let mut draft = self.level.draft().clone();
        let mut free = Vec::with_capacity(assignment.len());
        for (&cell, &choice) in self.floor.iter().zip(assignment) {
            match choice.checked_sub(1) {
                Some(kind) => draft.put(cell, self.kit[usize::from(kind)].symbol),
                None => free.push(cell),
            }
        }
        Layout { level: draft.finish().expect("a kit's characters are legal on floor"), free }
    }
}
