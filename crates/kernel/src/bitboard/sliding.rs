//! Kinds of piece where nothing happens to a piece but that it slides and is blocked. The ticks spend
//! most of their time asking whether any lane has more pieces to halt. Here each loop asks only whether
//! to go on: as in `shift`, a piece or a whole lane may wait, where that cannot change the result.

use super::Heading;
use super::boards::Boards;
use super::course::Course;
use super::touch::Bonds;
use crate::lanes::Lanes;
use crate::successors::UNEVENTFUL;
use tiltwise_core::model::{Feature, Features};

pub(super) const COVERS: Features = {
    use Feature::*;
    UNEVENTFUL.without(&[Step, Stop, Crash, Swap]).with(&[Match])
};

/// A box is struck once a moving piece stands behind it, however late that comes.
#[inline(always)]
pub(super) fn push_boxes<const PLANES: usize>(
    mut boards: Boards<PLANES>,
    mut waiting: Lanes<u64>,
    mut heading: Heading,
) -> Boards<PLANES> {
    loop {
        let struck = heading.forward(boards.pieces & !waiting & heading.open) & waiting;
        waiting = waiting ^ struck;
        let movers = heading.movers(boards.pieces & !waiting, boards.pieces);
        if !(movers | struck).any() {
            return boards;
        }
        heading.advance(&mut boards, movers);
    }
}

/// Two pieces that face each other lead their queues, so neither waits, and they meet where the ticks
/// have them meet.
#[inline(always)]
pub(super) fn oppose<const PLANES: usize>(
    mut boards: Boards<PLANES>,
    mut against: Lanes<u64>,
    [mut forth, mut back]: [Heading; 2],
) -> Boards<PLANES> {
    loop {
        let along = forth.movers(boards.pieces ^ against, boards.pieces);
        let opposed = back.movers(against, boards.pieces);
        let contested = forth.forward(along) & back.forward(opposed);
        let (along, opposed) = (along & !forth.back(contested), opposed & !back.back(contested));
        if !(along | opposed).any() {
            return boards;
        }
        forth.advance(&mut boards, along);
        back.advance(&mut boards, opposed);
        against = against ^ opposed | back.forward(opposed);
    }
}

/// A lane advances only once it has found all that halts in its tick. The `bonds` move with the pieces.
#[inline(always)]
pub(super) fn move_bodies<const PLANES: usize>(
    mut boards: Boards<PLANES>,
    mut bonds: Bonds,
    mut heading: Heading,
) -> (Boards<PLANES>, Bonds) {
    let mut moving = boards.pieces;
    loop {
        moving = moving & heading.open;
        let mut held = Lanes::zero();
        for _ in 0..3 {
            let standing = boards.pieces ^ moving;
            held = moving & (heading.back(standing) | bonds.bound_to(standing));
            moving = (moving ^ held).stored();
        }
        if !moving.any() {
            return (boards, bonds);
        }
        let movers = (moving & !held.nonzero()).stored();
        heading.advance(&mut boards, movers);
        let advanced = |cells: Lanes<u64>| cells & !movers | heading.forward(cells & movers);
        (moving, bonds.sides) =
            (advanced(moving), [advanced(bonds.sides[0]), advanced(bonds.sides[1])]);
    }
}
