//! Packed positions and fast moves, and the table that holds them.
//!
//! Every move here is tested against the plain move of `level`.

mod bitboard;
mod bytes;
mod codec;
mod columns;
mod extract;
mod lanes;
mod list;
mod lookup;
mod mover;
mod pages;
mod placings;
mod plain;
mod shuffle;
mod successors;
mod table;
#[cfg(test)]
mod tests;
mod tracks;

pub(crate) use bytes::bytes_equal;
pub(crate) use codec::ColumnCodec;
pub(crate) use columns::PieceColumns;
pub(crate) use mover::Mover;
pub(crate) use pages::{AtomicPages, GROWS_IN_PLACE, Pages, UNTOUCHED_IS_FREE};
pub(crate) use placings::{PlacingCount, Placings};
pub(crate) use shuffle::{PortableShuffle, Shuffle, VectorShuffle};
pub(crate) use successors::{Mark, Successors};
pub(crate) use table::{Probe, Shard, Table, scramble, unscramble};
pub(crate) use tracks::Tracks;
