//! Ranks a position among all ways to place the pieces. Steps reach a good part of those.
//!
//! The cells that can hold a piece are numbered. The pieces of one colour, on the numbers
//! `c1 < c2 < ...`, have the rank `C(c1, 1) + C(c2, 2) + ...` of the combinatorial number system.
//! The colours are the digits of a mixed radix, so the ranks at which two of them overlap go unused.

use std::ops::Range;

use super::ranking::Moved;
use crate::kernel::{ColumnCodec, Mover};
use crate::level::{Move, Tile};
use crate::model::{Feature, Features};

/// The rules under which no piece can go and nothing can be used up, so that a placing is the whole
/// position. Slides would do too, but reach too few placings.
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .without(&[Slide, OpenEdge, Merge, Hole, ColouredHole, Pit, Pickup])
        .with(&[Wrap, Outside, Portal, OneWay, ShutGate, Door, Button])
};

/// One piece, as [`ColumnCodec`] orders them.
struct Member {
    /// By the number of its cell: its term of the rank. The terms never fall.
    terms: Vec<u64>,
    /// The same by cell.
    terms_by_cell: Vec<u64>,
}

pub(in crate::search) struct Placings<'a> {
    mover: &'a Mover<'a>,
    codec: ColumnCodec<'a>,
    /// By number.
    cells: Vec<u32>,
    members: Vec<Member>,
    pub(super) size: u64,
}

/// `None` if it passes a word.
fn binomial(of: usize, chosen: usize) -> Option<u64> {
    let Some(others) = of.checked_sub(chosen) else { return Some(0) };
    (0..chosen.min(others)).try_fold(1, |product: u64, turn| {
        u64::try_from(u128::from(product) * (of - turn) as u128 / (turn + 1) as u128).ok()
    })
}

impl<'a> Placings<'a> {
    /// The number of ranks and the bytes of the tables, or `None` if the level is declined.
    pub(super) fn cost(mover: &Mover) -> Option<(u64, u64)> {
        let level = mover.level();
        if !COVERS.covers(mover.features()) || level.pieces().is_empty() {
            return None;
        }
        let cells = level.tiles().filter(|&(_, tile)| tile.holds_a_piece()).count();
        let size = level.piece_colours().into_iter().try_fold(1, |size: u64, colour| {
            let pieces = level.pieces().iter().filter(|piece| piece.colour == colour);
            size.checked_mul(binomial(cells, pieces.count())?)
        })?;
        Some((size, 20 * level.pieces().len() as u64 * (level.width() * level.height()) as u64))
    }

    /// [`Placings::cost`] has accepted the level.
    pub(super) fn new(mover: &'a Mover<'a>) -> Self {
        let (level, codec) = (mover.level(), ColumnCodec::new(mover));
        let cells = level.cells_where(Tile::holds_a_piece);
        let (mut members, mut size) = (Vec::new(), 1u64);
        for own in codec.colours().chunk_by(|one, other| one == other) {
            for turn in 1..=own.len() {
                // Only a term that leaves no room for the later pieces can pass a word.
                let term = |number| binomial(number, turn)?.checked_mul(size);
                let terms = Vec::from_iter((0..cells.len()).map(|at| term(at).unwrap_or(u64::MAX)));
                let mut terms_by_cell = vec![0; level.width() * level.height() + 1];
                cells
                    .iter()
                    .zip(&terms)
                    .for_each(|(cell, &term)| terms_by_cell[cell.index()] = term);
                members.push(Member { terms, terms_by_cell });
            }
            size *= binomial(cells.len(), own.len()).expect("the cost has been found");
        }
        let cells = cells.iter().map(|cell| cell.index() as u32).collect();
        Placings { mover, codec, cells, members, size }
    }

    pub(super) fn bytes(&self) -> u64 {
        Self::cost(self.mover).map_or(0, |(_, bytes)| bytes)
    }

    pub(super) fn start(&self) -> u64 {
        let mut moved = Moved::default();
        self.codec.list(&self.mover.pack(&self.mover.level().start()), &mut moved.columns);
        let terms = self.members.iter().enumerate();
        terms.map(|(at, member)| member.terms_by_cell[moved.columns.member(at)[0] as usize]).sum()
    }

    /// The cells of the members, position by position. Each member, from the last, takes the greatest
    /// term that is left to take. Close ranks agree in their last members, which are then kept.
    #[inline(always)]
    fn unrank(&self, ranks: &[u64], cells: &mut Vec<u32>) {
        let count = self.members.len();
        cells.resize(ranks.len() * count, 0);
        // By member: its cell, and the ranks that agree with the last one from that member on.
        let mut known: Vec<(u32, Range<u64>)> = vec![(0, 0..0); count];
        known.push((0, 0..self.size));
        for (&rank, cells) in ranks.iter().zip(cells.chunks_exact_mut(count)) {
            let stale = known.iter().filter(|(_, ranks)| ranks.end <= rank).count();
            for member in (0..stale).rev() {
                let (terms, outer) = (&self.members[member].terms, known[member + 1].1.clone());
                let number = terms.partition_point(|&term| term <= rank - outer.start) - 1;
                let next =
                    terms.get(number + 1).map_or(u64::MAX, |it| it.saturating_add(outer.start));
                known[member] =
                    (self.cells[number], outer.start + terms[number]..next.min(outer.end));
            }
            cells.iter_mut().zip(&known).for_each(|(cell, known)| *cell = known.0);
        }
    }

    #[inline(always)]
    pub(super) fn expand(&self, ranks: &[u64], directions: &[Move], moved: &mut Moved) {
        let Moved { playing, won, numbers: cells, keys, successors, columns } = moved;
        self.unrank(ranks, cells);
        keys.clear();
        self.codec.pack(cells, keys);
        self.mover.expand(keys, directions, successors);
        self.codec.list(&successors.keys, columns);
        playing.resize(columns.len(), 0);
        for (number, member) in self.members.iter().enumerate() {
            for (rank, &cell) in playing.iter_mut().zip(columns.member(number)) {
                // The key of a loss may give any term.
                *rank = rank.wrapping_add(member.terms_by_cell[cell as usize]);
            }
        }
        let marks = &successors.marks;
        if marks.iter().fold(false, |any, mark| any | mark.is_lost() | mark.is_won()) {
            won.extend(playing.iter().zip(marks).filter(|it| it.1.is_won()).map(|it| it.0));
            let mut marks = marks.iter();
            playing.retain(|_| marks.next().is_some_and(|mark| !mark.is_lost() && !mark.is_won()));
        }
    }
}
