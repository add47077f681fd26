//! The classes of one layout, and where each tilt takes them. Colours play no part in this.

use rustc_hash::FxHashMap;

use super::{MOST_CELLS, MOST_PIECES};
use tiltwise_core::level::{Ahead, Cell, Level, Move};
use tiltwise_core::runtime::{Context, Stop};

const FACTORIALS: [u32; MOST_PIECES] = [1, 1, 2, 6, 24, 120, 720, 5040];
const DENSE_CODES: u64 = 1 << 18;
/// Class 0 holds no position, and never wins.
pub(super) const NO_CLASS: u32 = 0;

/// A cell on which a piece can stand, as one axis sees it.
#[derive(Clone, Copy, Default)]
pub(super) struct Spot {
    /// What a piece here adds to the code of its class, along this axis and along the other.
    codes: [u64; 2],
    /// The spot's number along the other axis.
    across: u8,
    /// Its run, and whether pieces leave by the low and by the high end of that.
    first: u8,
    end: u8,
    exits: [bool; 2],
}

/// Some pieces, added one by one along an axis.
#[derive(Clone, Copy, Default)]
pub(super) struct Placing {
    pub(super) codes: [u64; 2],
    /// The number of the order in which the other axis meets the pieces.
    pub(super) order: u32,
    across: u64,
}

impl Placing {
    /// With one more piece, which is number `slot`.
    #[inline(always)]
    pub(super) fn with(self, spot: &Spot, slot: usize) -> Self {
        let bit = 1 << spot.across;
        Placing {
            codes: [self.codes[0] + spot.codes[0], self.codes[1] + spot.codes[1]],
            order: self.order + (self.across & (bit - 1)).count_ones() * FACTORIALS[slot],
            across: self.across | bit,
        }
    }
}

/// Where a tilt leads: the class along the other axis, and the order of the pieces along that axis.
#[derive(Clone, Copy)]
pub(super) struct Successor {
    pub(super) class: u32,
    pub(super) order: u32,
}

/// A tilt by which some pieces leave.
pub(super) struct Departure {
    pub(super) from: u32,
    /// A bit for each of them.
    pub(super) leaving: u32,
    /// The class of the pieces that stay, along this axis and along the other.
    pub(super) class: u32,
    pub(super) turn: Successor,
}

/// The classes of so many pieces along one axis.
#[derive(Default)]
pub(super) struct Classes {
    /// For each class, its pieces when they are at the low ends of their runs.
    packed: Vec<[u8; MOST_PIECES]>,
    /// For each class, where the two tilts lead, unless pieces leave.
    pub(super) turns: Vec<[Successor; 2]>,
    pub(super) exits: Vec<Departure>,
}

/// The number of each class of one axis among those of as many pieces, by its code.
#[derive(Default)]
pub(super) struct Numbers {
    /// For the low codes; a small board has no others. Stale entries are never looked up.
    dense: Vec<u32>,
    sparse: FxHashMap<u64, u32>,
}

impl Numbers {
    fn reset(&mut self, spots: &[Spot]) {
        let highest: u64 = spots.iter().map(|spot| spot.codes[0]).sum();
        self.dense.resize(self.dense.len().max(highest.min(DENSE_CODES) as usize + 1), NO_CLASS);
        self.sparse.clear();
    }

    #[inline(always)]
    pub(super) fn get(&self, code: u64) -> u32 {
        if code <= DENSE_CODES { self.dense[code as usize] } else { self.sparse[&code] }
    }

    #[inline(always)]
    fn set(&mut self, code: u64, number: u32) {
        if code <= DENSE_CODES {
            self.dense[code as usize] = number;
        } else {
            self.sparse.insert(code, number);
        }
    }
}

impl Classes {
    /// Lists and numbers the classes of so many pieces, at least one.
    #[inline(always)]
    fn list(&mut self, spots: &[Spot], pieces: usize, numbers: &mut Numbers) {
        let (mut packed, mut codes, mut slot) = ([0; MOST_PIECES], [0; MOST_PIECES], 0);
        self.packed.clear();
        self.packed.push(packed);
        loop {
            match spots.get(usize::from(packed[slot])) {
                Some(spot) if slot + 1 < pieces => {
                    codes[slot + 1] = codes[slot] + spot.codes[0];
                    packed[slot + 1] = packed[slot] + 1;
                    slot += 1;
                    continue;
                }
                Some(spot) => {
                    numbers.set(codes[slot] + spot.codes[0], self.packed.len() as u32);
                    self.packed.push(packed);
                }
                None if slot == 0 => return,
                None => slot -= 1,
            }
            packed[slot] = spots[usize::from(packed[slot])].end;
        }
    }
}

/// Axis 0 counts along the rows, and axis 1 along the columns.
#[derive(Default)]
pub(super) struct Axes {
    /// Along the rows.
    pub(super) cells: Vec<Cell>,
    pub(super) spots: [Vec<Spot>; 2],
    pub(super) numbers: [Numbers; 2],
    /// By the number of pieces, then by axis.
    pub(super) classes: [[Classes; 2]; MOST_PIECES + 1],
}

impl Axes {
    /// Finds the runs. False if the layout has too many cells.
    pub(super) fn set(&mut self, level: &Level) -> bool {
        self.cells = level.cells_where(|tile| tile.holds_a_piece());
        if self.cells.len() > MOST_CELLS {
            return false;
        }
        let mut by_columns = self.cells.clone();
        by_columns.sort_by_cached_key(|&cell| level.row_column(cell).1);
        let mut spots =
            [runs(level, &self.cells, Move::Right), runs(level, &by_columns, Move::Down)];
        for (down, cell) in by_columns.iter().enumerate() {
            let along = self.cells.binary_search(cell).expect("the cells are the same");
            (spots[0][along].across, spots[1][down].across) = (down as u8, along as u8);
            spots[0][along].codes[1] = spots[1][down].codes[0];
            spots[1][down].codes[1] = spots[0][along].codes[0];
        }
        self.numbers.iter_mut().zip(&spots).for_each(|(numbers, spots)| numbers.reset(spots));
        self.spots = spots;
        true
    }

    /// How many classes there are of up to so many pieces.
    pub(super) fn count(&self, pieces: usize) -> usize {
        let along = |spots: &Vec<Spot>| {
            let mut ways = [0; MOST_PIECES + 1];
            ways[0] = 1;
            for run in spots.chunk_by(|a, b| a.first == b.first) {
                for count in (0..=pieces).rev() {
                    ways[count] = ways[count.saturating_sub(run.len())..=count].iter().sum();
                }
            }
            ways.iter().sum::<usize>()
        };
        self.spots.iter().map(along).sum()
    }

    /// Finds the classes of so many pieces. Those of fewer, down to `pieces - most_leaving + 1`,
    /// must be known.
    #[inline(always)]
    pub(super) fn link(
        &mut self,
        pieces: usize,
        most_leaving: u32,
        context: &Context,
    ) -> Result<(), Stop> {
        for axis in 0..2 {
            context.check()?;
            self.classes[pieces][axis].list(&self.spots[axis], pieces, &mut self.numbers[axis]);
        }
        for axis in 0..2 {
            let mut turns = std::mem::take(&mut self.classes[pieces][axis].turns);
            let mut exits = std::mem::take(&mut self.classes[pieces][axis].exits);
            let nowhere = Successor { class: NO_CLASS, order: 0 };
            let packed = &self.classes[pieces][axis].packed;
            turns.clear();
            turns.resize(packed.len(), [nowhere; 2]);
            exits.clear();
            for (from, (packed, turns)) in (0..).zip(packed.iter().zip(&mut turns)).skip(1) {
                if from % (1 << 16) == 0 {
                    context.check()?;
                }
                for (side, own_turn) in turns.iter_mut().enumerate() {
                    let (rest, leaving) = tilt(&self.spots[axis], &packed[..pieces], side);
                    let turn = || Successor {
                        class: self.numbers[1 - axis].get(rest.codes[1]),
                        order: rest.order,
                    };
                    if leaving == 0 {
                        *own_turn = turn();
                    } else if leaving.count_ones() < most_leaving {
                        let class = self.numbers[axis].get(rest.codes[0]);
                        exits.push(Departure { from, leaving, class, turn: turn() });
                    } else if leaving.count_ones() == most_leaving {
                        exits.push(Departure { from, leaving, class: NO_CLASS, turn: nowhere });
                    }
                }
            }
            (self.classes[pieces][axis].turns, self.classes[pieces][axis].exits) = (turns, exits);
        }
        Ok(())
    }
}

/// The pieces that stay after a tilt to the low or the high side, and a bit for each that leaves.
#[inline(always)]
fn tilt(spots: &[Spot], packed: &[u8], side: usize) -> (Placing, u32) {
    let mut places = [0; MOST_PIECES];
    let mut limit = u8::MAX;
    if side == 1 {
        for slot in (0..packed.len()).rev() {
            limit = limit.min(spots[usize::from(packed[slot])].end) - 1;
            places[slot] = limit;
        }
    }
    let places = if side == 1 { &places[..packed.len()] } else { packed };
    let (mut rest, mut leaving, mut staying) = (Placing::default(), 0, 0);
    for (slot, &place) in places.iter().enumerate() {
        let spot = &spots[usize::from(place)];
        if spot.exits[side] {
            leaving |= 1 << slot;
        } else {
            rest = rest.with(spot, staying);
            staying += 1;
        }
    }
    (rest, leaving)
}

/// The spots of `cells`, which are in the order of `direction`. A code has a digit for each run.
fn runs(level: &Level, cells: &[Cell], direction: Move) -> Vec<Spot> {
    let is_exit = |cell, side| level.ahead(cell, side) != Ahead::Blocked;
    let (mut spots, mut code) = (Vec::with_capacity(cells.len()), 1u64);
    for run in cells.chunk_by(|&cell, &next| level.ahead(cell, direction) == Ahead::Cell(next)) {
        let exits = [is_exit(run[0], direction.opposite()), is_exit(run[run.len() - 1], direction)];
        let (first, end) = (spots.len() as u8, (spots.len() + run.len()) as u8);
        spots.resize(end.into(), Spot { codes: [code, 0], across: 0, first, end, exits });
        code = code.wrapping_mul(run.len() as u64 + 1);
    }
    spots
}
