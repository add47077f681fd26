//! Single steps in a maze where they need not lead to the next cell of the grid, or lead back.

use super::spot_set::{CHUNK_SPOTS, ChunkGrid, Spot, SpotSet};

/// The steps in one direction. No two spots have the same spot ahead, so they form lines and rings.
pub(crate) struct Links {
    /// The spot one step on, or the spot itself if the step gets nowhere.
    pub(crate) ahead: Vec<Spot>,
    /// The inverse of `ahead`.
    pub(crate) behind: Vec<Spot>,
    /// The spots from which a step leads to the next cell of the grid.
    pub(crate) straight: SpotSet,
    /// The spots that such a step leads to.
    pub(crate) entered: SpotSet,
    /// Where each other step starts and ends: those over the edge, and through portals.
    pub(crate) jumps: Vec<[Spot; 2]>,
    /// The spots from which the whole move takes a particle off the board.
    pub(crate) exits: SpotSet,
}

impl Links {
    pub(crate) const BYTES_PER_SPOT: usize = 4 * size_of::<Spot>() + 1;

    /// No step gets anywhere yet.
    pub(crate) fn new(grid: &ChunkGrid) -> Self {
        let own = Vec::from_iter((0..grid.len() * CHUNK_SPOTS).map(Spot::new));
        let [straight, entered, exits] = [0; 3].map(|_| SpotSet::empty(grid.len()));
        Links { ahead: own.clone(), behind: own, straight, entered, jumps: Vec::new(), exits }
    }

    pub(crate) fn add(&mut self, from: Spot, to: Spot, is_straight: bool) {
        (self.ahead[from.index()], self.behind[to.index()]) = (to, from);
        if is_straight {
            self.straight.insert(from);
            self.entered.insert(to);
        } else {
            self.jumps.push([from, to]);
        }
    }
}
