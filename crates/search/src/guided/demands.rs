//! What the goal asks of a few pieces, whatever the others do. A condition that is not looked at
//! here only makes the demands weaker, but the callers must cover how pieces come and go.

use tiltwise_core::level::{Cell, Colour, Condition, Level, Tile};

/// A piece of a group, and its cell unless it is gone. Pieces that have merged share a cell.
pub(super) type Standing = (Colour, Option<Cell>);

pub(super) struct Demands<'a> {
    level: &'a Level,
    /// By colour: how many of its pieces need not end on a target of that very colour.
    spare: Vec<usize>,
    /// How many pieces that may stay on the board need not end on any target.
    spare_in_all: usize,
    left: Option<usize>,
}

impl<'a> Demands<'a> {
    pub(super) fn new(level: &'a Level) -> Self {
        let rules = level.rules();
        let (mut spare, mut spare_in_all) = (vec![0usize; level.draft().colours.len()], 0usize);
        for piece in level.pieces() {
            spare[piece.colour.index()] += 1;
            spare_in_all += usize::from(!rules.wants(Condition::Clear(piece.colour)));
        }
        for (_, wanted) in targets(level) {
            spare_in_all = spare_in_all.saturating_sub(1);
            if let Some(colour) = wanted {
                spare[colour.index()] = spare[colour.index()].saturating_sub(1);
            }
        }
        Demands { level, spare, spare_in_all, left: left(level) }
    }

    pub(super) fn spare(&self, colour: Colour) -> usize {
        self.spare[colour.index()]
    }

    pub(super) fn is_cleared(&self, colour: Colour) -> bool {
        self.level.rules().wants(Condition::Clear(colour))
    }

    /// Whether every piece must be on the board in a won position.
    pub(super) fn needs_every_piece(&self) -> bool {
        let pieces = self.level.pieces();
        self.left == Some(pieces.len())
            || self.spare_in_all == 0 && pieces.iter().all(|piece| !self.is_cleared(piece.colour))
    }

    /// Whether a group of `size` pieces of this colour has to get anywhere.
    pub(super) fn binds(&self, colour: Colour, size: usize) -> bool {
        let pieces = self.level.pieces().iter().filter(|piece| piece.colour == colour).count();
        self.is_cleared(colour)
            || self.spare(colour) < size.min(pieces)
            || self.level.rules().wants(Condition::Cover) && self.spare_in_all < size
            || self.left.is_some_and(|left| left < size)
    }

    /// Holds for every group of a won position, since the pieces outside the group could not make up
    /// for it otherwise. If it holds for a group, it holds for each part of it.
    pub(super) fn are_met_by(&self, group: &[Standing]) -> bool {
        // The cell of a piece, unless it is gone or has merged with an earlier one.
        let own_cell = |number: usize| {
            group[number]
                .1
                .filter(|&cell| group[..number].iter().all(|other| other.1 != Some(cell)))
        };
        let tile = |number: usize| own_cell(number).map(|cell| self.level.tile(cell));
        let covers = self.level.rules().wants(Condition::Cover);
        let (mut present, mut idle) = (0, 0);
        for (number, &(colour, cell)) in group.iter().enumerate() {
            present += usize::from(own_cell(number).is_some());
            if self.is_cleared(colour) {
                if cell.is_some() {
                    return false;
                }
                continue;
            }
            match tile(number) {
                Some(Tile::Target(wanted)) if covers && !colour.fits(wanted) => return false,
                Some(Tile::Target(_)) => {}
                _ => idle += 1,
            }
            let is_astray = |&other: &usize| {
                group[other].0 == colour && tile(other) != Some(Tile::Target(Some(colour)))
            };
            if (0..group.len()).filter(is_astray).count() > self.spare(colour) {
                return false;
            }
        }
        let pieces = self.level.pieces().len();
        idle <= self.spare_in_all
            && self
                .left
                .is_none_or(|left| present <= left && group.len() - present + left <= pieces)
    }
}

/// The targets that must be covered, each with the colour that it asks for.
pub(super) fn targets(level: &Level) -> impl Iterator<Item = (Cell, Option<Colour>)> {
    let tiles = level.rules().wants(Condition::Cover).then(|| level.tiles()).into_iter().flatten();
    tiles.filter_map(|(cell, tile)| match tile {
        Tile::Target(wanted) => Some((cell, wanted)),
        _ => None,
    })
}

/// The number of pieces that must be left, if the goal names one.
pub(super) fn left(level: &Level) -> Option<usize> {
    let rules = level.rules();
    rules.goal.iter().any(|part| matches!(part, Condition::Left(_))).then(|| rules.fewest_pieces())
}
