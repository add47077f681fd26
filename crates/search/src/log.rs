//! Which engines have run, and for how long. Nothing that the search decides depends on it.

use std::time::Duration;

/// A way of working on a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Engine {
    Dense,
    Table,
    TwoBit,
    Disk,
    Reachability,
    Sweep,
    Bounds,
    Beam,
    Forward,
    Backward,
}

impl Engine {
    pub(crate) const COUNT: usize = Engine::Backward as usize + 1;

    /// As the manual calls it.
    pub fn name(self) -> &'static str {
        match self {
            Engine::Dense => "dense search",
            Engine::Table => "hash table search",
            Engine::TwoBit => "two-bit search",
            Engine::Disk => "disk search",
            Engine::Reachability => "reachability",
            Engine::Sweep => "sweeping",
            Engine::Bounds => "tables of bounds",
            Engine::Beam => "beams",
            Engine::Forward => "exact search",
            Engine::Backward => "backward search",
        }
    }
}

/// A stretch of work by one engine.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub engine: Engine,
    pub time: Duration,
    /// The lower bound that it has proved, if that was the best so far.
    pub proved: Option<usize>,
    /// The length of the solution that it has found, if that was the best so far.
    pub found: Option<usize>,
}

impl Turn {
    /// Adds a later turn of the same engine.
    pub fn add(&mut self, later: Turn) {
        self.time += later.time;
        (self.proved, self.found) = (later.proved.or(self.proved), later.found.or(self.found));
    }
}
