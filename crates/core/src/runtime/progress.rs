//! What a caller hears of a search: how far it has come, and why it ended early.

/// How far a search has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    #[doc(hidden)]
    pub depth: usize,
    #[doc(hidden)]
    pub positions: u64,
    #[doc(hidden)]
    pub memory: u64,
    #[doc(hidden)]
    pub disk: u64,
}

impl Progress {
    /// The number of moves that the search has reached.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The positions visited so far.
    pub fn positions(&self) -> u64 {
        self.positions
    }

    /// The memory in use, in bytes.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// The scratch space in use, in bytes.
    pub fn disk(&self) -> u64 {
        self.disk
    }
}

/// Why a search ended before its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// The timeout passed.
    #[error("the time ran out")]
    Timeout,
    /// The memory budget is spent, and the search cannot go on from disk.
    #[error("the memory ran out")]
    Memory,
    /// The scratch space is spent, or cannot be used.
    #[error("the memory ran out, and the scratch space is full or cannot be used")]
    Disk,
    /// The caller cancelled it.
    #[error("the search was interrupted")]
    Cancelled,
}
