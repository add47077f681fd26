//! Packed positions and fast moves, and the table that holds them.
//!
//! Every move here is tested against the plain move of `level`.

mod bitboard;
mod bytes;
mod extract;
mod goal;
mod lanes;
mod list;
mod lookup;
mod mover;
mod pages;
mod plain;
mod roster;
mod shuffle;
mod table;
#[cfg(test)]
mod tests;
mod tracks;

pub(crate) use bytes::bytes_equal;
pub(crate) use mover::{Mark, Mover, Successors};
pub(crate) use pages::{GROWS_IN_PLACE, Pages};
pub(crate) use roster::{Lister, Roster};
pub(crate) use shuffle::{PortableShuffle, Shuffle, VectorShuffle};
pub(crate) use table::{Probe, Shard, Table, scramble, unscramble};
pub(crate) use tracks::Tracks;
