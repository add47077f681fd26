//! Sets of cells, in square chunks of one 256-bit vector each. Chunks of solid wall are left out,
//! so a thin maze in a large picture stays small.

use tiltwise_core::level::Move;
use tiltwise_core::runtime::Kernel;

pub(crate) const SIDE: usize = 16;
pub(crate) const CHUNK_SPOTS: usize = SIDE * SIDE;

/// Four rows to a word, the first row and the first column in the lowest bits.
type Chunk = [u64; 4];

const FIRST_COLUMN: u64 = 0x0001_0001_0001_0001;
const LAST_COLUMN: u64 = FIRST_COLUMN << (SIDE - 1);

/// A free cell, numbered by its bit in [`SpotSet`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Spot(u32);

impl Spot {
    /// It is in no set and no table.
    pub(crate) const NONE: Spot = Spot(u32::MAX);

    pub(crate) const fn new(index: usize) -> Self {
        Spot(index as u32)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SpotSet(Vec<Chunk>);

impl SpotSet {
    pub(crate) fn empty(chunks: usize) -> Self {
        SpotSet(vec![[0; 4]; chunks])
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        self.0.as_flattened()
    }

    #[inline(always)]
    pub(crate) fn contains(&self, spot: Spot) -> bool {
        self.words()[spot.index() / 64] >> (spot.index() % 64) & 1 == 1
    }

    /// Adds a spot, and says whether it is new.
    #[inline(always)]
    pub(crate) fn insert(&mut self, spot: Spot) -> bool {
        let is_new = !self.contains(spot);
        self.0.as_flattened_mut()[spot.index() / 64] |= 1 << (spot.index() % 64);
        is_new
    }

    /// Drops the repeats from `spots`. The set is scratch space, and empty before and after.
    #[inline(always)]
    pub(crate) fn dedup(&mut self, spots: &mut Vec<Spot>) {
        spots.retain(|&spot| self.insert(spot));
        for spot in spots {
            self.0.as_flattened_mut()[spot.index() / 64] = 0;
        }
    }

    pub(crate) fn clear(&mut self) {
        self.0.fill([0; 4]);
    }

    pub(crate) fn copy_from(&mut self, other: &SpotSet) {
        self.0.copy_from_slice(&other.0);
    }

    #[inline(always)]
    pub(crate) fn count(&self) -> usize {
        self.words().iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub(crate) fn is_subset(&self, other: &SpotSet) -> bool {
        self.words().iter().zip(other.words()).fold(0, |stray, (a, b)| stray | a & !b) == 0
    }

    pub(crate) fn meets(&self, other: &SpotSet) -> bool {
        self.words().iter().zip(other.words()).any(|(a, b)| a & b != 0)
    }

    #[inline(always)]
    pub(crate) fn for_each(&self, mut visit: impl FnMut(Spot)) {
        for (index, &word) in self.words().iter().enumerate() {
            let mut rest = word;
            while rest != 0 {
                visit(Spot::new(index * 64 + rest.trailing_zeros() as usize));
                rest &= rest - 1;
            }
        }
    }

    pub(crate) fn to_vec(&self) -> Vec<Spot> {
        let mut spots = Vec::new();
        self.for_each(|spot| spots.push(spot));
        spots
    }
}

/// The chunks of a grid that have a free cell, and their neighbours.
pub(crate) struct ChunkGrid {
    across: usize,
    /// For each chunk of the grid, its number if it is kept.
    numbers: Vec<u32>,
    /// The row and column at which each kept chunk starts.
    corners: Vec<(usize, usize)>,
    /// For each move, the chunk on that side of each chunk. Where there is none any will do, since
    /// no cell is open to that side.
    neighbours: [Vec<u32>; 4],
}

impl ChunkGrid {
    pub(crate) fn new(
        height: usize,
        width: usize,
        free: impl Iterator<Item = (usize, usize)>,
    ) -> Self {
        let across = width.div_ceil(SIDE);
        let mut numbers = vec![u32::MAX; across * height.div_ceil(SIDE)];
        let mut corners = Vec::new();
        for (row, column) in free {
            let number = &mut numbers[row / SIDE * across + column / SIDE];
            if *number == u32::MAX {
                *number = corners.len() as u32;
                corners.push((row - row % SIDE, column - column % SIDE));
            }
        }
        let neighbours = Move::ALL.map(|direction| {
            let (down, right) = direction.offset();
            let beside = |&(row, column): &(usize, usize)| {
                let index = row / SIDE * across + column / SIDE;
                let number = numbers.get(index.wrapping_add_signed(down * across as isize + right));
                number.copied().filter(|&number| number != u32::MAX).unwrap_or(0)
            };
            corners.iter().map(beside).collect()
        });
        ChunkGrid { across, numbers, corners, neighbours }
    }

    /// Adds a chunk that is no part of the grid, and gives its first spot.
    pub(crate) fn add_spare_spot(&mut self) -> Spot {
        self.corners.push((0, 0));
        self.neighbours.iter_mut().for_each(|chunks| chunks.push(0));
        Spot::new((self.len() - 1) * CHUNK_SPOTS)
    }

    pub(crate) fn len(&self) -> usize {
        self.corners.len()
    }

    /// The spot of a free cell, given as its row and column.
    pub(crate) fn spot(&self, (row, column): (usize, usize)) -> Spot {
        let chunk = self.numbers[row / SIDE * self.across + column / SIDE] as usize;
        Spot::new(chunk * CHUNK_SPOTS + row % SIDE * SIDE + column % SIDE)
    }

    pub(crate) fn place(&self, spot: Spot) -> (usize, usize) {
        let (row, column) = self.corners[spot.index() / CHUNK_SPOTS];
        (row + spot.index() / SIDE % SIDE, column + spot.index() % SIDE)
    }

    /// Each cell of `result` takes its own bit of `set` unless it is in `masks[0]`, and the bit of
    /// its neighbour on `side` if it is in `masks[1]`.
    pub(crate) fn blend(
        &self,
        kernel: Kernel,
        set: &SpotSet,
        side: Move,
        masks: [&SpotSet; 2],
        result: &mut SpotSet,
    ) {
        let neighbours = &self.neighbours[side.index()];
        kernel.dispatch(
            #[inline(always)]
            || match side {
                Move::Up => blend::<0>(&set.0, neighbours, masks, &mut result.0),
                Move::Down => blend::<1>(&set.0, neighbours, masks, &mut result.0),
                Move::Left => blend::<2>(&set.0, neighbours, masks, &mut result.0),
                Move::Right => blend::<3>(&set.0, neighbours, masks, &mut result.0),
            },
        );
    }
}

#[inline(always)]
fn blend<const WAY: usize>(
    set: &[Chunk],
    beside: &[u32],
    masks: [&SpotSet; 2],
    result: &mut [Chunk],
) {
    let inputs = set.iter().zip(beside).zip(masks[0].0.iter().zip(&masks[1].0));
    for (result, ((&own, &beside), (&leaves, &takes))) in result.iter_mut().zip(inputs) {
        let other = set[beside as usize];
        let (above, below) =
            ([other[3], own[0], own[1], own[2]], [own[1], own[2], own[3], other[0]]);
        let mut chunk = [0; 4];
        for word in 0..4 {
            let (own, other) = (own[word], other[word]);
            let seen = match Move::ALL[WAY] {
                Move::Up => own << SIDE | above[word] >> (64 - SIDE),
                Move::Down => own >> SIDE | below[word] << (64 - SIDE),
                Move::Left => own << 1 & !FIRST_COLUMN | other >> (SIDE - 1) & FIRST_COLUMN,
                Move::Right => own >> 1 & !LAST_COLUMN | other << (SIDE - 1) & LAST_COLUMN,
            };
            chunk[word] = own & !leaves[word] | seen & takes[word];
        }
        *result = chunk;
    }
}
