//! The course of a move on a board with jumps, one-way tiles, gates or doors.
//!
//! The steps of one direction are grouped by how far they rotate a bit: one group for the plain steps,
//! one for all that wrap around a rectangle, and one for each portal. Shut doors and gates differ from
//! one position to the next, so each lane has its own open cells.

use std::collections::BTreeMap;

use super::course::{Course, Moved};
use super::{Bitboard, Boards, Heading, set_of};
use crate::lanes::{self, Lanes};
use crate::successors::Mark;
use tiltwise_core::level::{Ahead, Cell, Level, Motion, Move, Name, Tile};
use tiltwise_core::model::rings;

pub(super) struct Winding {
    ways: [Way; 4],
    doors: Vec<Doors>,
    all_doors: u64,
    gates: u64,
    /// The cells to which a piece cannot come back by the opposite move.
    no_return: u64,
}

/// One direction.
struct Way {
    heading: Heading,
    /// How far a step rotates a bit, and the cells from which it does.
    steps: Vec<(u32, u64)>,
    /// The rings on which pieces slide for ever, unless a shut door or an empty pit is in the way.
    endless: Vec<u64>,
    can_jam: bool,
}

/// The cells of one name.
#[derive(Clone, Copy, Default)]
struct Doors {
    doors: u64,
    buttons: u64,
    keys: u64,
}

impl Winding {
    /// `cells` has the level's cell for each bit.
    pub(super) fn new(level: &Level, cells: &[Cell], headings: [Heading; 4]) -> Self {
        let bit = |cell: Cell| cells.partition_point(|&other| other < cell) as u32;
        let tiles = |wanted: fn(Tile) -> bool| set_of(cells, |cell| wanted(level.tile(cell)));
        let gates = tiles(|tile| tile == Tile::Gate);
        let pits = tiles(|tile| matches!(tile, Tile::Pit(_)));
        let way = |direction: Move| {
            let mut steps = BTreeMap::<u32, u64>::new();
            for &cell in cells.iter().filter(|&&cell| level.tile(cell).is_ground()) {
                if let Ahead::Cell(next) = level.ahead(cell, direction) {
                    *steps.entry((64 + bit(next) - bit(cell)) % 64).or_default() |= 1 << bit(cell);
                }
            }
            let (mut endless, mut can_jam) = (Vec::new(), false);
            for ring in rings(level, direction).filter(|_| level.rules().motion == Motion::Slide) {
                let set = ring.cells.iter().fold(0, |set, &cell| set | 1 << bit(cell));
                endless.extend((ring.is_endless && set & gates == 0).then_some(set));
                can_jam |= !ring.is_endless || set & (gates | pits) != 0;
            }
            let (heading, steps) = (headings[direction.index()], Vec::from_iter(steps));
            Way { heading, steps, endless, can_jam }
        };
        let mut doors = BTreeMap::<Name, Doors>::new();
        for (bit, &cell) in cells.iter().enumerate() {
            match level.tile(cell) {
                Tile::Door(name) => doors.entry(name).or_default().doors |= 1 << bit,
                Tile::Button(name) => doors.entry(name).or_default().buttons |= 1 << bit,
                Tile::Key(name) => doors.entry(name).or_default().keys |= 1 << bit,
                _ => {}
            }
        }
        Winding {
            ways: Move::ALL.map(way),
            doors: doors.into_values().collect(),
            all_doors: tiles(|tile| matches!(tile, Tile::Door(_))),
            gates,
            no_return: tiles(Tile::has_no_way_back),
        }
    }

    #[inline(always)]
    fn shut_doors<const PLANES: usize>(&self, boards: &Boards<PLANES>) -> Lanes<u64> {
        let mut shut = !boards.pieces & self.all_doors;
        for &Doors { doors, buttons, keys } in &self.doors {
            let is_open = (boards.pieces & buttons | boards.spent & keys).nonzero();
            shut = (shut & !(is_open & doors)).stored();
        }
        shut
    }

    #[inline(always)]
    fn run(&self, direction: Move, shut_doors: Lanes<u64>) -> Run<'_> {
        let way = &self.ways[direction.index()];
        let open = Lanes::splat(way.heading.open);
        Run { winding: self, way, shut_doors, open, left: Lanes::zero() }
    }

    /// Makes a move, and gives its marks.
    #[inline(always)]
    pub(super) fn shift<const PLANES: usize>(
        &self,
        board: &Bitboard,
        before: Boards<PLANES>,
        direction: Move,
    ) -> (Boards<PLANES>, Lanes<u64>) {
        let mut run = self.run(direction, self.shut_doors(&before));
        let moved = board.shift::<PLANES, false, _>(before, &mut run);
        let mut marks = board.judge(
            &moved,
            before.spent,
            #[inline(always)]
            |pieces| {
                let [back, forth] = direction.across().map(|it| self.run(it, Lanes::zero()));
                back.movers(pieces, pieces).nonzero() & forth.movers(pieces, pieces).nonzero()
            },
        );
        if board.traits.crosses {
            let touched = (run.left | moved.boards.pieces ^ before.pieces) & self.no_return;
            let swung = run.shut_doors ^ self.shut_doors(&moved.boards);
            marks |= (touched | swung).nonzero() & u64::from(Mark::CROSSING);
        }
        (moved.boards, marks)
    }
}

/// One move under way.
#[derive(Clone, Copy)]
struct Run<'a> {
    winding: &'a Winding,
    way: &'a Way,
    shut_doors: Lanes<u64>,
    open: Lanes<u64>,
    /// The cells that pieces have left.
    left: Lanes<u64>,
}

impl Course for Run<'_> {
    const WINDS: bool = true;

    #[inline(always)]
    fn forward(&self, cells: Lanes<u64>) -> Lanes<u64> {
        let mut entered = Lanes::zero();
        for &(bits, from) in &self.way.steps {
            lanes::keep_loop();
            entered |= (cells & from).map(|cells| cells.rotate_left(bits));
        }
        entered
    }

    #[inline(always)]
    fn back(&self, cells: Lanes<u64>) -> Lanes<u64> {
        let mut behind = Lanes::zero();
        for &(bits, from) in &self.way.steps {
            lanes::keep_loop();
            behind |= cells.map(|cells| cells.rotate_right(bits)) & from;
        }
        behind
    }

    #[inline(always)]
    fn open(&self) -> Lanes<u64> {
        self.open
    }

    #[inline(always)]
    fn off(&self) -> u64 {
        self.way.heading.off
    }

    #[inline(always)]
    fn slide<const PLANES: usize>(&mut self, boards: Boards<PLANES>) -> Boards<PLANES> {
        let mut on_floor = Run { open: self.open & self.way.heading.clear, ..*self };
        let boards = on_floor.advance_to_rest(boards);
        self.left = on_floor.left;
        boards
    }

    #[inline(always)]
    fn can_jam(&self) -> bool {
        self.way.can_jam
    }

    /// Shuts the gates, and empties each ring on which nothing is in the way any more. Every other ring
    /// has a cell that is not clear, so sliding over bare floor comes to an end.
    #[inline(always)]
    fn update<const PLANES: usize>(&mut self, board: &Bitboard, moved: &mut Moved<PLANES>) {
        let Winding { gates, all_doors, .. } = *self.winding;
        if gates | all_doors != 0 {
            let shut = self.shut_doors | moved.boards.spent & gates;
            self.open = !self.back(shut) & self.way.heading.open;
        }
        if self.way.endless.is_empty() {
            return;
        }
        let in_the_way = self.shut_doors | !moved.boards.spent & board.pits;
        let mut swept = Lanes::zero();
        for &ring in &self.way.endless {
            lanes::keep_loop();
            swept |= (moved.boards.pieces & ring).nonzero() & !(in_the_way & ring).nonzero() & ring;
        }
        let leaving = moved.boards.pieces & swept;
        moved.lost |= leaving & moved.boards.on(&board.kept);
        moved.remove(leaving);
        moved.boards.spent |= swept & board.spendable;
    }

    #[inline(always)]
    fn note(&mut self, movers: Lanes<u64>) {
        self.left |= movers;
    }
}
