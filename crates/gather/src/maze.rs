//! Where each move takes a particle, as a table and as operations on sets of cells.

use std::borrow::Cow;

use super::links::Links;
use super::spot_set::{CHUNK_SPOTS, ChunkGrid, Spot, SpotSet};
use tiltwise_core::level::{Level, Motion, Move, Tile};
use tiltwise_core::model::{Feature, Features, lone_moves};
use tiltwise_core::runtime::{Context, Kernel, Stop};

/// Under these, a step leads to the next cell of the grid, and the opposite step undoes it. Any
/// other maze has [`Links`].
pub(crate) const PLAIN_GRID: Features = {
    use Feature::*;
    Features::list(&[Slide, Step, WalledEdge, Merge, Left, Cover, Keep])
        .with(&[Floor, Wall, ThinWall, Stop, Target, Outside, Button, Key, Pickup])
};
/// What the maze and the greedy planner hold for each entry of a table of spots.
const BYTES_PER_SPOT: usize = 40;

/// Particles merge and never block, so each follows the moves as if it were alone.
pub(crate) struct Maze {
    pub(crate) grid: ChunkGrid,
    /// The free cells, row by row.
    pub(crate) spots: Vec<Spot>,
    /// Where each move ends.
    next: Vec<[Spot; 4]>,
    /// Where a particle is once it has left the board. No move takes it from there, and no goal
    /// accepts it. On a plain grid this spot does not exist.
    pub(crate) lost: Spot,
    /// Whether a move takes a particle off the board from some free cell.
    pub(crate) has_hazards: bool,
    /// For each move, the spots that have no wall on that side.
    open: [SpotSet; 4],
    links: Option<Box<[Links; 4]>>,
    pub(crate) slides: bool,
    pub(crate) kernel: Kernel,
}

impl Maze {
    /// The maze of a swarm that [`COVERS`](super::COVERS) allows, and the context less its memory.
    pub(crate) fn new(level: &Level, context: &Context) -> Result<(Self, Context), Stop> {
        let level = &*with_holes_for_pits(level);
        let free = || level.tiles().filter(|(_, tile)| tile.is_safe()).map(|(cell, _)| cell);
        let places = free().map(|cell| level.row_column(cell));
        let mut grid = ChunkGrid::new(level.height(), level.width(), places);
        let is_plain = PLAIN_GRID.covers(level.features());
        let lost = if is_plain { Spot::NONE } else { grid.add_spare_spot() };
        let bytes = BYTES_PER_SPOT + if is_plain { 0 } else { 4 * Links::BYTES_PER_SPOT };
        let rest = context.reserve((grid.len() * CHUNK_SPOTS * bytes) as u64)?;
        let spot_of = |cell| grid.spot(level.row_column(cell));
        let (spots, mut has_hazards) = (Vec::from_iter(free().map(spot_of)), false);
        let mut next = vec![[lost; 4]; grid.len() * CHUNK_SPOTS];
        let mut open = Move::ALL.map(|_| SpotSet::empty(grid.len()));
        let mut links = (!is_plain).then(|| Box::new(Move::ALL.map(|_| Links::new(&grid))));
        for direction in Move::ALL {
            let way = direction.index();
            // With no doors, gates or pits, every ring is like a path, so these moves are exact.
            lone_moves(level, direction, |lone| {
                let is_free = |&cell: &_| level.tile(cell).is_safe();
                let Some(spot) = Some(lone.from).filter(is_free).map(spot_of) else { return };
                next[spot.index()][way] = if lone.leaves { lost } else { spot_of(lone.to) };
                let Some(ahead) = lone.next.filter(is_free) else { return };
                open[way].insert(spot);
                if let Some(links) = &mut links {
                    let is_straight = level.draft().neighbour(lone.from, direction) == Some(ahead);
                    links[way].add(spot, spot_of(ahead), is_straight);
                }
            });
            let Some(links) = &mut links else { continue };
            for &spot in spots.iter().filter(|spot| next[spot.index()][way] == lost) {
                open[way].insert(spot);
                has_hazards |= links[way].exits.insert(spot);
            }
        }
        let (slides, kernel) = (level.rules().motion == Motion::Slide, context.kernel());
        Ok((Maze { grid, spots, next, lost, has_hazards, open, links, slides, kernel }, rest))
    }

    /// Whether `direction` takes none of these particles off the board.
    #[inline(always)]
    pub(crate) fn is_safe(&self, spots: &[Spot], direction: Move) -> bool {
        !self.has_hazards || spots.iter().all(|&spot| self.next(spot, direction) != self.lost)
    }

    /// The length of a table with an entry for each spot.
    pub(crate) fn table_len(&self) -> usize {
        self.next.len()
    }

    /// Whether the maze is within [`PLAIN_GRID`].
    pub(crate) fn is_plain(&self) -> bool {
        self.links.is_none()
    }

    pub(crate) fn set_of(&self, spots: &[Spot]) -> SpotSet {
        let mut set = SpotSet::empty(self.grid.len());
        for &spot in spots {
            set.insert(spot);
        }
        set
    }

    #[inline(always)]
    pub(crate) fn next(&self, spot: Spot, direction: Move) -> Spot {
        self.next[spot.index()][direction.index()]
    }

    #[inline(always)]
    pub(crate) fn follow(&self, spot: Spot, moves: &[Move]) -> Spot {
        moves.iter().fold(spot, |spot, &direction| self.next(spot, direction))
    }

    /// The free cell one step away, or `spot` itself at a wall or a hazard.
    #[inline(always)]
    pub(crate) fn beside(&self, spot: Spot, direction: Move) -> Spot {
        if let Some(links) = &self.links {
            links[direction.index()].ahead[spot.index()]
        } else if !self.slides {
            self.next(spot, direction)
        } else if self.open[direction.index()].contains(spot) {
            let ((row, column), (down, right)) = (self.grid.place(spot), direction.offset());
            self.grid.spot((row.wrapping_add_signed(down), column.wrapping_add_signed(right)))
        } else {
            spot
        }
    }

    /// The free cell from which one step leads to `spot`, or `spot` itself if there is none.
    #[inline(always)]
    fn behind(&self, spot: Spot, direction: Move) -> Spot {
        match &self.links {
            None => self.beside(spot, direction.opposite()),
            Some(links) => links[direction.index()].behind[spot.index()],
        }
    }

    /// Calls `visit` with each other spot that `direction` takes to `spot`.
    #[inline(always)]
    pub(crate) fn sources(&self, spot: Spot, direction: Move, mut visit: impl FnMut(Spot)) {
        let mut at = spot;
        loop {
            let behind = self.behind(at, direction);
            // A ring with one stop leads back to `spot`.
            if behind == at
                || (self.slides && (behind == spot || self.next(behind, direction) != spot))
            {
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
    pub(crate) fn image(&self, before: &SpotSet, direction: Move, after: &mut SpotSet) {
        if self.slides {
            after.clear();
            before.for_each(|spot| _ = after.insert(self.next(spot, direction)));
        } else {
            // A cell keeps its particle if a wall is ahead, and takes over the one behind it.
            let (back, links) = (direction.opposite(), self.links(direction));
            let entered = links.map_or(&self.open[back.index()], |links| &links.entered);
            let masks = [&self.open[direction.index()], entered];
            self.grid.blend(self.kernel, before, back, masks, after);
            for &[from, to] in links.map_or(&[][..], |links| &links.jumps) {
                if before.contains(from) {
                    after.insert(to);
                }
            }
            if links.is_some_and(|links| self.has_hazards && before.meets(&links.exits)) {
                after.insert(self.lost);
            }
        }
    }

    /// Sets `before` to the spots from which `direction` leads into `after`, which has free cells only.
    pub(crate) fn preimage(&self, after: &SpotSet, direction: Move, before: &mut SpotSet) {
        if self.slides {
            before.clear();
            after.for_each(|spot| {
                if self.next(spot, direction) == spot {
                    before.insert(spot);
                }
                self.sources(spot, direction, |source| _ = before.insert(source));
            });
        } else {
            // A cell counts if the one ahead does, or, at a wall, if it does itself.
            let (open, links) = (&self.open[direction.index()], self.links(direction));
            let masks = [open, links.map_or(open, |links| &links.straight)];
            self.grid.blend(self.kernel, after, direction, masks, before);
            for &[from, to] in links.map_or(&[][..], |links| &links.jumps) {
                if after.contains(to) {
                    before.insert(from);
                }
            }
        }
    }

    fn links(&self, direction: Move) -> Option<&Links> {
        self.links.as_ref().map(|links| &links[direction.index()])
    }

    /// The spots from which at most `radius` steps lead to `centre`, walking round walls and
    /// hazards.
    pub(crate) fn around(&self, centre: Spot, radius: usize) -> SpotSet {
        let (mut seen, mut ring) = (self.set_of(&[centre]), vec![centre]);
        for _ in 0..radius {
            let steps = ring.iter().flat_map(|&spot| Move::ALL.map(|way| self.behind(spot, way)));
            ring = steps.filter(|&spot| seen.insert(spot)).collect();
            if ring.is_empty() {
                break;
            }
        }
        seen
    }

    /// The spots that a path joins to `spot`, whichever way its steps may be taken.
    pub(crate) fn part(&self, spot: Spot) -> SpotSet {
        if self.is_plain() {
            return self.around(spot, usize::MAX);
        }
        let sides = |spot| Move::ALL.map(|way| [self.beside(spot, way), self.behind(spot, way)]);
        self.flood(&[spot], |spot| sides(spot).into_iter().flatten())
    }

    /// The free cells to which moves can take particles from `spots`.
    pub(crate) fn reach(&self, spots: &[Spot]) -> SpotSet {
        self.flood(spots, |spot| self.next[spot.index()].into_iter().filter(|&it| it != self.lost))
    }

    fn flood<I: Iterator<Item = Spot>>(&self, from: &[Spot], on: impl Fn(Spot) -> I) -> SpotSet {
        let (mut seen, mut waiting) = (self.set_of(from), from.to_vec());
        while let Some(spot) = waiting.pop() {
            waiting.extend(on(spot).filter(|&next| seen.insert(next)));
        }
        seen
    }

    /// The spots from which moves can take a particle into `region`.
    pub(crate) fn basin(&self, region: &SpotSet) -> SpotSet {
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
    pub(crate) fn dense_threshold(&self) -> usize {
        if self.slides { usize::MAX } else { self.grid.len() * 4 }
    }
}

/// A plan lets no particle fill a pit, so to a plan a pit is a hole.
fn with_holes_for_pits(level: &Level) -> Cow<'_, Level> {
    let pits = level.cells_where(|tile| matches!(tile, Tile::Pit(_)));
    if pits.is_empty() {
        return Cow::Borrowed(level);
    }
    let mut draft = level.draft().clone();
    pits.iter().for_each(|pit| draft.tiles[pit.index()] = Tile::Hole(None));
    Cow::Owned(draft.finish().expect("no piece starts on a pit"))
}
