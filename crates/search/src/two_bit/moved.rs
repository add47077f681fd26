//! The ranks that some moves lead to.

use tiltwise_kernel::Successors;

#[derive(Default)]
pub(super) struct Moved {
    pub(super) playing: Vec<u64>,
    pub(super) won: Vec<u64>,
    /// These are only memory that the rankings use again.
    pub(super) shapes: Vec<usize>,
    pub(super) words: Vec<u32>,
    pub(super) waiting: Vec<(u32, u32)>,
    pub(super) keys: Vec<u64>,
    pub(super) successors: Successors,
}
