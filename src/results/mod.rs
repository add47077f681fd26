//! Results as the fields of `--json`, which the command and the Python package share.
//!
//! What is public here is for `bindings/python` alone, and any release may change it.

mod call;
mod fields;
mod object;

pub use crate::level::letters;
pub use crate::runtime::measure_again as measure_memory_again;
pub use call::{Call, level_bytes, within_free_memory};
pub(crate) use fields::{
    UNCONNECTED_HINT, analysis, count, gathering, outcome, unfinished_count, unknown, verdict,
};
pub use object::Object;
pub(crate) use object::object;

/// The most moves that a list may have.
pub const MAX_MOVES: usize = crate::format::MAX_MOVES;
/// The most text that a level may have.
pub const MAX_LEVEL_BYTES: usize = crate::format::MAX_LEVEL_BYTES;
