//! Building and editing a level in code.

use std::collections::BTreeMap;

use super::draft::MAX_CONDITIONS;
use super::{Cell, Colour, Condition, Draft, Level, LevelError, Move, Name, Piece, Rules, Tile};

/// A level under construction, from [`Level::builder`] or [`Level::edit`]. Rows and columns count
/// from 0. No step fails by itself: [`LevelBuilder::build`] reports the first mistake.
///
/// ```
/// use tiltwise::{Colour, Level, Move, Preset, Tile};
///
/// let level = Level::builder(2, 3, Preset::MarbleEscape.rules())
///     .piece(0, 0, Colour::RED)
///     .piece(1, 0, Colour::BLUE)
///     .tile(0, 2, Tile::Hole(None))
///     .build()?;
/// assert!(level.verify(&[Move::Right]).wins());
///
/// let harder = level.edit().thin_wall(0, 1, Move::Right, true).build()?;
/// assert!(!harder.verify(&[Move::Right]).wins());
/// # Ok::<(), tiltwise::LevelError>(())
/// ```
#[derive(Clone, Debug)]
pub struct LevelBuilder {
    draft: Result<Draft, LevelError>,
    pieces: BTreeMap<Cell, Colour>,
}

impl Level {
    /// Starts a level that is all floor.
    pub fn builder(rows: usize, columns: usize, rules: Rules) -> LevelBuilder {
        LevelBuilder { draft: Draft::new(columns, rows, rules), pieces: BTreeMap::new() }
    }

    /// Starts a changed copy of this level. It has no par, which an edit would make false.
    pub fn edit(&self) -> LevelBuilder {
        let pieces = self.pieces().iter().map(|piece| (piece.cell, piece.colour)).collect();
        let mut draft = self.draft.clone();
        draft.par = None;
        LevelBuilder { draft: Ok(draft), pieces }
    }
}

impl LevelBuilder {
    /// Sets the title.
    pub fn title(&mut self, title: &str) -> &mut Self {
        self.change(|draft| draft.title = one_line(title))
    }

    /// Sets the author.
    pub fn author(&mut self, author: &str) -> &mut Self {
        self.change(|draft| draft.author = one_line(author))
    }

    /// Sets the author's claim of the shortest length.
    pub fn par(&mut self, par: Option<usize>) -> &mut Self {
        self.change(|draft| draft.par = par)
    }

    /// Replaces the rules, with the kinds of piece, the goal and the limit.
    pub fn rules(&mut self, rules: Rules) -> &mut Self {
        self.change(|draft| draft.rules = rules)
    }

    /// The colour of this name, in any letter case. A new name adds a colour to the level.
    pub fn colour(&mut self, name: &str) -> Colour {
        self.word(name, LevelError::BadColourName, Draft::colour).unwrap_or(Colour::PLAIN)
    }

    /// The name with this text, in any letter case, for portals, doors, buttons and keys. A new text
    /// adds a name to the level.
    pub fn name(&mut self, text: &str) -> Name {
        self.word(text, LevelError::BadName, Draft::name).unwrap_or(Name::NONE)
    }

    /// Sets the ground of a cell. A piece that stands there stays.
    pub fn tile(&mut self, row: usize, column: usize, tile: Tile) -> &mut Self {
        let Some(cell) = self.cell(row, column) else { return self };
        self.change(|draft| draft.tiles[cell.index()] = tile)
    }

    /// Puts a piece on a cell, in place of any that stands there. `None` clears the cell.
    pub fn piece(
        &mut self,
        row: usize,
        column: usize,
        colour: impl Into<Option<Colour>>,
    ) -> &mut Self {
        let Some(cell) = self.cell(row, column) else { return self };
        match colour.into() {
            Some(colour) => self.pieces.insert(cell, colour),
            None => self.pieces.remove(&cell),
        };
        self
    }

    /// Adds or removes the thin wall on one side of a cell. It blocks in both directions.
    pub fn thin_wall(&mut self, row: usize, column: usize, side: Move, present: bool) -> &mut Self {
        let Some(cell) = self.cell(row, column) else { return self };
        self.change(|draft| draft.set_thin_wall(cell, side, present))
    }

    /// Checks the level. The builder can go on being edited.
    ///
    /// # Errors
    ///
    /// The first step that went wrong, or else what makes the level illegal.
    pub fn build(&self) -> Result<Level, LevelError> {
        let mut draft = self.draft.clone()?;
        draft.pieces = self.pieces.iter().map(|(&cell, &colour)| Piece { cell, colour }).collect();
        let in_goal = draft.rules.goal.iter().filter_map(|part| match *part {
            Condition::Clear(it) | Condition::Keep(it) | Condition::Join(it) => Some(it),
            Condition::Left(_) | Condition::Cover | Condition::Collect | Condition::Never => None,
        });
        let in_tiles = draft.tiles.iter().filter_map(|tile| tile.colour());
        let in_kinds = draft.rules.kinds.iter().map(|entry| entry.1);
        let in_pieces = self.pieces.values().copied();
        let mut colours = in_goal.chain(in_tiles).chain(in_kinds).chain(in_pieces);
        if colours.any(|colour| colour.index() >= draft.colours.len()) {
            return Err(LevelError::ForeignColour);
        }
        let mut names = draft.tiles.iter().filter_map(|tile| tile.name());
        if names.any(|name| name.index() > draft.names.len()) {
            return Err(LevelError::ForeignName);
        }
        if draft.rules.goal.len() > MAX_CONDITIONS {
            return Err(LevelError::TooManyConditions);
        }
        draft.finish()
    }

    fn change(&mut self, change: impl FnOnce(&mut Draft)) -> &mut Self {
        if let Ok(draft) = &mut self.draft {
            change(draft);
        }
        self
    }

    /// Adds a colour or a name. A word that `.tilt` cannot hold becomes the builder's error.
    fn word<T>(
        &mut self,
        word: &str,
        refuse: fn(String) -> LevelError,
        add: fn(&mut Draft, &str) -> Result<T, LevelError>,
    ) -> Option<T> {
        let is_barred =
            |c: char| c.is_whitespace() || is_unprintable(c) || "+,;\"\u{fffd}".contains(c);
        let draft = self.draft.as_mut().ok()?;
        let is_bad = word.is_empty() || word.contains(is_barred);
        let added = if is_bad { Err(refuse(word.to_owned())) } else { add(draft, word) };
        added.map_err(|error| self.draft = Err(error)).ok()
    }

    /// A place that is off the board becomes the builder's error.
    fn cell(&mut self, row: usize, column: usize) -> Option<Cell> {
        let cell = self.draft.as_ref().ok()?.cell_at(row, column);
        if cell.is_none() {
            self.draft = Err(LevelError::OffTheBoard { row, column });
        }
        cell
    }
}

/// Whether a character would steer a terminal, reorder the text around it, or is barred from XML.
pub fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(character, '\u{fffe}' | '\u{ffff}')
}

/// A title or an author is one line of a `.tilt` file.
fn one_line(text: &str) -> Option<String> {
    Some(text.replace(is_unprintable, " ").trim().to_owned()).filter(|text| !text.is_empty())
}
