//! Where each move takes a particle, as a table and as operations on sets of cells.

use super::spot_set::{CHUNK_SPOTS, ChunkGrid, Spot, SpotSet};
use crate::level::{Level, Motion, Move, Tile};
use crate::model::lone_moves;
use crate::runtime::{Context, Kernel, Stop};

/// What the maze and the greedy planner hold for each entry of a table of spots.
const BYTES_PER_SPOT: usize = 40;

/// Particles merge and never block, so each follows the moves as if it were alone.
pub(super) struct Maze {
    grid: ChunkGrid,
    /// The free cells, row by row.
    spots: Vec<Spot>,
    /// Where each move ends.
    next: Vec<[Spot; 4]>,
    /// For each move, the spots that have no wall on that side.
    open: [SpotSet; 4],
    slides: bool,
    kernel: Kernel,
}

impl Maze {
    /// The maze of a swarm that [`COVERS`](super::COVERS) allows, and the context less its memory.
    pub(super) fn new(level: &Level, context: &Context) -> Result<(Self, Context), Stop> {
        let free = || level.tiles().filter(|&(_, tile)| tile != Tile::Wall).map(|(cell, _)| cell);
        let places = free().map(|cell| level.row_column(cell));
        let grid = ChunkGrid::new(level.height(), level.width(), places);
        let rest = context.reserve((grid.len() * CHUNK_SPOTS * BYTES_PER_SPOT) as u64)?;
        let spot_of = |cell| grid.spot(level.row_column(cell));
        let mut next = vec![[Spot::default(); 4]; grid.len() * CHUNK_SPOTS];
        let mut open = Move::ALL.map(|_| SpotSet::empty(grid.len()));
        for direction in Move::ALL {
            lone_moves(level, direction, |lone| {
                let spot = spot_of(lone.from);
                next[spot.index()][direction.index()] = spot_of(lone.to);
                if lone.next.is_some() {
                    open[direction.index()].insert(spot);
                }
            });
        }
        let (spots, slides) =
            (free().map(spot_of).collect(), level.rules().motion == Motion::Slide);
        Ok((Maze { grid, spots, next, open, slides, kernel: context.kernel() }, rest))
    }

    pub(super) fn spots(&self) -> &[Spot] {
        &self.spots
    }

    /// The length of a table with an entry for each spot.
    pub(super) fn table_len(&self) -> usize {
        self.next.len()
    }

    pub(super) fn slides(&self) -> bool {
        self.slides
    }

    pub(super) fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// The spot of a free cell, given as its row and column.
    pub(super) fn spot(&self, place: (usize, usize)) -> Spot {
        self.grid.spot(place)
    }

    pub(super) fn place(&self, spot: Spot) -> (usize, usize) {
        self.grid.place(spot)
    }

    pub(super) fn set_of(&self, spots: &[Spot]) -> SpotSet {
        let mut set = SpotSet::empty(self.grid.len());
        for &spot in spots {
            set.insert(spot);
        }
        set
    }

    #[inline(always)]
    pub(super) fn next(&self, spot: Spot, direction: Move) -> Spot {
        self.next[spot.index()][direction.index()]
    }

    #[inline(always)]
    pub(super) fn follow(&self, spot: Spot, moves: &[Move]) -> Spot {
        moves.iter().fold(spot, |spot, &direction| self.next(spot, direction))
    }

    /// The free cell one step away, or `spot` itself at a wall.
    #[inline(always)]
    pub(super) fn beside(&self, spot: Spot, direction: Move) -> Spot {
        if !self.slides {
            self.next(spot, direction)
        } else if self.open[direction.index()].contains(spot) {
            let ((row, column), (down, right)) = (self.place(spot), direction.offset());
            self.spot((row.wrapping_add_signed(down), column.wrapping_add_signed(right)))
        } else {
            spot
        }
    }

    /// Calls `visit` with each other spot that `direction` takes to `spot`.
    #[inline(always)]
    pub(super) fn sources(&self, spot: Spot, direction: Move, mut visit: impl FnMut(Spot)) {
        let mut at = spot;
        loop {
            let behind = self.beside(at, direction.opposite());
            if behind == at || (self.slides && self.next(behind, direction) != spot) {
                return;
            }
            visit(behind);
            if !self.slides {
                return;
            }
            at = behind;
        }
    }

    /// Sets `after` to where `direction` takes the particles of `before`.
    pub(super) fn image(&self, before: &SpotSet, direction: Move, after: &mut SpotSet) {
        if self.slides {
            after.clear();
            before.for_each(|spot| _ = after.insert(self.next(spot, direction)));
        } else {
            self.grid.image(self.kernel, &self.open, before, direction, after);
        }
    }

    /// Sets `before` to the spots from which `direction` leads into `after`.
    pub(super) fn preimage(&self, after: &SpotSet, direction: Move, before: &mut SpotSet) {
        if self.slides {
            before.clear();
            after.for_each(|spot| {
                if self.next(spot, direction) == spot {
                    before.insert(spot);
                }
                self.sources(spot, direction, |source| _ = before.insert(source));
            });
        } else {
            self.grid.preimage(self.kernel, &self.open, after, direction, before);
        }
    }

    /// The spots at most `radius` steps from `centre`, walking round the walls.
    pub(super) fn around(&self, centre: Spot, radius: usize) -> SpotSet {
        let (mut seen, mut ring) = (self.set_of(&[centre]), vec![centre]);
        for _ in 0..radius {
            let steps = ring.iter().flat_map(|&spot| Move::ALL.map(|way| self.beside(spot, way)));
            ring = steps.filter(|&spot| seen.insert(spot)).collect();
            if ring.is_empty() {
                break;
            }
        }
        seen
    }

    /// The spots to which moves can take a particle from `spot`.
    pub(super) fn reach(&self, spot: Spot) -> SpotSet {
        let (mut seen, mut waiting) = (self.set_of(&[spot]), vec![spot]);
        while let Some(spot) = waiting.pop() {
            waiting.extend(self.next[spot.index()].into_iter().filter(|&next| seen.insert(next)));
        }
        seen
    }

    /// The spots from which moves can take a particle into `region`.
    pub(super) fn basin(&self, region: &SpotSet) -> SpotSet {
        let (mut seen, mut waiting) = (region.clone(), region.to_vec());
        while let Some(spot) = waiting.pop() {
            for direction in Move::ALL {
                self.sources(spot, direction, |from| {
                    waiting.extend(seen.insert(from).then_some(from))
                });
            }
        }
        seen
    }

    /// A swarm of more particles than this moves faster as a bit set than as a list.
    pub(super) fn dense_threshold(&self) -> usize {
        if self.slides { usize::MAX } else { self.grid.len() * 4 }
    }
}
