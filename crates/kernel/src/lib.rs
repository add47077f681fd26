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
mod pick;
mod placings;
mod plain;
mod shuffle;
mod small;
mod successors;
mod table;
mod tracks;

pub use bytes::bytes_equal;
pub use codec::ColumnCodec;
pub use columns::{PieceColumns, PieceRows, bits};
pub use mover::Mover;
pub use pages::{AtomicPages, GROWS_IN_PLACE, Pages, UNTOUCHED_IS_FREE};
pub use pick::{Picker, Picks};
pub use placings::{PlacingCount, Placings};
pub use shuffle::{PortableShuffle, Shuffle, VectorShuffle};
pub use small::{SmallBoard, SmallMover, SmallPosition, Way};
pub use successors::{Mark, Successors};
pub use table::{Probe, Shard, Table, scramble, unscramble};
pub use tracks::Tracks;
