//! Lists the won positions, from which the search goes backwards.

use super::demands::targets;
use super::space::Space;
use super::undo::{NOWHERE, is_resting_place, stands_on_a_key};
use tiltwise_core::level::{Cell, Status, Tile};
use tiltwise_kernel::{PieceRows, bits};

/// Lists the ways to cover the targets, with the spare pieces anywhere else.
struct Coverings<'a> {
    space: &'a Space<'a>,
    /// The targets of one colour, then those of any, then the other cells.
    cells: Vec<Cell>,
    placed: Vec<u32>,
    found: Vec<u32>,
}

impl Coverings<'_> {
    /// Fills the cells from number `first` on, and gives up beyond `most` cells in `found`.
    fn place(&mut self, first: usize, missing: usize, most: usize) -> Option<()> {
        let (level, codec) = (self.space.level(), &self.space.codec);
        let is_target = |cell: &Cell| matches!(level.tile(*cell), Tile::Target(_));
        if missing == 0 {
            if !self.cells.get(first).is_some_and(is_target) {
                self.found.extend(&self.placed);
            }
            return (self.found.len() <= most).then_some(());
        }
        for number in first..(self.cells.len() + 1).saturating_sub(missing) {
            let cell = self.cells[number];
            let wanted = if let Tile::Target(wanted) = level.tile(cell) { wanted } else { None };
            for (member, &colour) in codec.colours().iter().enumerate() {
                let is_next = member == 0
                    || codec.colours()[member - 1] != colour
                    || self.placed[member - 1] != NOWHERE;
                if self.placed[member] == NOWHERE && is_next && colour.fits(wanted) {
                    self.placed[member] = cell.index() as u32;
                    self.place(number + 1, missing - 1, most)?;
                    self.placed[member] = NOWHERE;
                }
            }
            if is_target(&cell) {
                break;
            }
        }
        Some(())
    }
}

/// The keys of the won positions that have every piece, unless there are more than `most`.
pub(super) fn won_positions(space: &Space, keys: &[(u32, u64)], most: usize) -> Option<Vec<u64>> {
    let (level, members) = (space.level(), space.codec.colours().len());
    let (mut cells, covered) = (level.cells_where(is_resting_place), targets(level).count());
    let spare = members.checked_sub(covered).filter(|_| covered > 0)?;
    // The ways to place the spare pieces, without their colours, may show at once that it is too many.
    let ways =
        (0..spare).map(|placed| (cells.len() - covered - placed) as f64 / (placed + 1) as f64);
    if ways.product::<f64>() > most as f64 {
        return None;
    }
    cells.sort_by_key(|&cell| match level.tile(cell) {
        Tile::Target(wanted) => u8::from(wanted.is_none()),
        _ => 2,
    });
    let mut coverings =
        Coverings { space, cells, placed: vec![NOWHERE; members], found: Vec::new() };
    let whole = coverings.place(0, members, (most >> keys.len()) * members);
    space.charge(4 * coverings.found.len() as u64);
    whole?;
    // The rest of the goal counts pieces, so it holds for all of them or for none.
    let mut rows = PieceRows::default();
    for cells in coverings.found.chunks_exact(members) {
        for choice in 0..1 << keys.len() {
            let spent = bits(choice).map(|key| keys[key].1).sum();
            if !stands_on_a_key(keys, cells, spent) {
                rows.cells.extend(cells);
                rows.spent.extend((0..space.codec.spent_words()).map(|_| spent));
            }
        }
    }
    let mut won = Vec::new();
    space.codec.pack(&rows, &mut won);
    (!won.is_empty() && level.status(&space.codec.position(&rows, 0)) == Status::Won).then_some(won)
}
