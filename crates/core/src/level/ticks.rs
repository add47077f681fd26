//! A leg of a move in *ticks*, in each of which every moving piece advances by one cell. This is the
//! definition of the rules, and its steps are those of "Kinds of piece" in `docs/levels.md`.

use rustc_hash::FxHashMap;

use super::play::Tilt;
use super::{Cell, Collision, Fate, Move, Piece, PieceKind, Tile, Travel};

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// A box that nothing has struck.
    Waiting,
    Moving,
    /// It has halted or is gone.
    Done,
}

struct Runner {
    travel: Travel,
    state: State,
    is_box: bool,
    /// Its index in `bodies`, if it sticks.
    body: Option<usize>,
    /// The cell that it would enter in this tick.
    next: Cell,
    has_shut_a_gate: bool,
    /// The `halts` when it was last on its first cell.
    halts_before_lap: usize,
}

/// Pieces are named by their index in `runners`.
struct Ticks<'t, 'a, IsOpen, Observe> {
    tilt: &'t mut Tilt<'a, IsOpen, Observe>,
    /// From 0.
    tick: u32,
    runners: Vec<Runner>,
    /// Those that have moved in this tick, if only to halt.
    moving: Vec<usize>,
    /// In the order in which their ways ended.
    done: Vec<usize>,
    /// How many have halted so far.
    halts: usize,
    /// The pieces that wait or have halted, by their cells.
    standing: FxHashMap<Cell, usize>,
    /// The pieces that would advance in this tick, by the cell ahead: those that go with the move, and
    /// those that go against it.
    entering: [FxHashMap<Cell, usize>; 2],
    /// Those of them that may have a standing piece ahead.
    held_up: Vec<usize>,
    /// The pieces of each body. A list is emptied when its body halts.
    bodies: Vec<Vec<usize>>,
    /// The pieces that are to halt because another of their body has.
    held_back: Vec<usize>,
    /// Some piece goes against the move.
    is_opposed: bool,
    direction: Move,
}

impl<IsOpen: Fn(Cell) -> bool, Observe: FnMut(Travel)> Tilt<'_, IsOpen, Observe> {
    pub(super) fn in_ticks(&mut self, pieces: &[Piece], direction: Move) {
        let mut ticks = Ticks::new(self, pieces, direction);
        while !ticks.moving.is_empty() {
            ticks.look_ahead();
            if ticks.is_opposed {
                ticks.meet();
            }
            ticks.collide();
            ticks.advance();
        }
        let Ticks { runners, done, .. } = ticks;
        let waiting = runners.iter().filter(|runner| runner.state == State::Waiting);
        for runner in done.iter().map(|&piece| &runners[piece]).chain(waiting) {
            self.end(runner.travel);
        }
    }
}

impl<'t, 'a, IsOpen: Fn(Cell) -> bool, Observe: FnMut(Travel)> Ticks<'t, 'a, IsOpen, Observe> {
    fn new(tilt: &'t mut Tilt<'a, IsOpen, Observe>, pieces: &[Piece], direction: Move) -> Self {
        let rules = tilt.level.rules();
        let runner = |&piece: &Piece| {
            let is_box = rules.is_kind(piece.colour, PieceKind::Box);
            Runner {
                travel: Travel::of(piece, rules.heading(piece.colour, direction)),
                state: if is_box { State::Waiting } else { State::Moving },
                is_box,
                body: None,
                next: piece.cell,
                has_shut_a_gate: false,
                halts_before_lap: 0,
            }
        };
        let mut runners = Vec::from_iter(pieces.iter().map(runner));
        let bodies = tilt.level.groups(pieces, |colour| rules.is_kind(colour, PieceKind::Stick));
        for (body, members) in bodies.iter().enumerate() {
            members.iter().for_each(|&piece| runners[piece].body = Some(body));
        }
        let boxes = (0..pieces.len()).filter(|&piece| runners[piece].is_box);
        let mut standing = FxHashMap::with_capacity_and_hasher(pieces.len(), Default::default());
        standing.extend(boxes.map(|piece| (pieces[piece].cell, piece)));
        Ticks {
            tilt,
            tick: 0,
            moving: (0..pieces.len()).filter(|&piece| !runners[piece].is_box).collect(),
            done: Vec::with_capacity(pieces.len()),
            halts: 0,
            standing,
            entering: [
                FxHashMap::with_capacity_and_hasher(pieces.len(), Default::default()),
                FxHashMap::default(),
            ],
            held_up: Vec::new(),
            bodies,
            held_back: Vec::new(),
            is_opposed: runners.iter().any(|runner| runner.travel.heading != direction),
            direction,
            runners,
        }
    }

    /// Halts each piece whose way is blocked, and sets off the boxes that the others strike.
    fn look_ahead(&mut self) {
        let mut turn = 0;
        while let Some(&piece) = self.moving.get(turn) {
            turn += 1;
            let Runner { travel, is_box, .. } = self.runners[piece];
            let admits =
                |next| !is_box || self.tilt.level.tile_in(&self.tilt.after, next).admits_a_box();
            match self.tilt.way_on(&travel) {
                Err(fate) => self.end(piece, fate),
                Ok(next) if !admits(next) => self.end(piece, Fate::Halted),
                Ok(next) => {
                    self.runners[piece].next = next;
                    self.entering[usize::from(travel.heading != self.direction)]
                        .insert(next, piece);
                    let Some(&other) = self.standing.get(&next) else { continue };
                    let ahead = &mut self.runners[other];
                    // A box of its own colour would merge or cancel with it instead.
                    if ahead.state == State::Waiting
                        && self.tilt.collision(travel.colour, ahead.travel.colour).stays()
                    {
                        (ahead.state, ahead.travel.waits) = (State::Moving, self.tick);
                        self.standing.remove(&next);
                        self.moving.push(other);
                    } else {
                        self.held_up.push(piece);
                    }
                }
            }
        }
    }

    /// Halts the pieces that would enter the same cell, or each other's, from opposite sides.
    fn meet(&mut self) {
        let collision = self.tilt.level.rules().collision;
        let fate = if collision == Collision::Crash { Fate::Crashed } else { Fate::Halted };
        let meets = |&piece: &usize| {
            let Runner { travel, next, state, .. } = self.runners[piece];
            let oncoming = &self.entering[usize::from(travel.heading == self.direction)];
            let comes_to = |cell| oncoming.contains_key(&cell);
            state == State::Moving
                && (comes_to(next) || collision != Collision::Swap && comes_to(travel.to))
        };
        for piece in Vec::from_iter(self.moving.iter().copied().filter(meets)) {
            self.end(piece, fate);
        }
    }

    /// Deals with each piece that runs into a standing one. If it halts, so does its body, and so
    /// may the piece behind it.
    fn collide(&mut self) {
        loop {
            while let Some(piece) = self.held_back.pop() {
                if self.runners[piece].state == State::Moving {
                    self.end(piece, Fate::Halted);
                }
            }
            let Some(piece) = self.held_up.pop() else { return };
            let Runner { next: cell, state: State::Moving, .. } = self.runners[piece] else {
                continue;
            };
            let Some(&other) = self.standing.get(&cell) else { continue };
            let colour = self.runners[other].travel.colour;
            let fate = self.tilt.collide(&mut self.runners[piece].travel, Piece { cell, colour });
            self.end(piece, fate);
            if fate == Fate::Cancelled {
                self.standing.remove(&cell);
                let travel = &mut self.runners[other].travel;
                travel.lingers = self.tick + 1 - travel.waits - travel.steps;
                self.end(other, fate);
            }
        }
    }

    /// Advances every piece that still moves, and lets its new tile act on it.
    fn advance(&mut self) {
        for entering in &mut self.entering {
            entering.clear();
            entering.shrink_to(2 * self.moving.len());
        }
        let mut moving = std::mem::take(&mut self.moving);
        moving.retain(|&piece| {
            let runner = &mut self.runners[piece];
            if runner.state == State::Moving {
                runner.has_shut_a_gate |= self.tilt.level.tile(runner.next) == Tile::Gate;
                match self.tilt.enter(&mut runner.travel, runner.next) {
                    Err(fate) => self.end(piece, fate),
                    Ok(()) if runner.next == runner.travel.from => self.end_lap(piece),
                    Ok(()) => {}
                }
            }
            self.runners[piece].state == State::Moving
        });
        (self.moving, self.tick) = (moving, self.tick + 1);
    }

    /// What has let a piece go round once will do so for ever, unless that was a gate. Where pieces go
    /// both ways, one may also have halted behind it, so it takes a lap in which none has.
    fn end_lap(&mut self, piece: usize) {
        let runner = &mut self.runners[piece];
        let before = std::mem::replace(&mut runner.halts_before_lap, self.halts);
        let is_disturbed = self.is_opposed && before < self.halts;
        if !runner.has_shut_a_gate && !is_disturbed {
            self.end(piece, Fate::Endless);
        }
    }

    #[inline(always)]
    fn end(&mut self, piece: usize, fate: Fate) {
        let runner = &mut self.runners[piece];
        runner.travel.fate = fate;
        if std::mem::replace(&mut runner.state, State::Done) != State::Done {
            self.done.push(piece);
        }
        if fate.stays() {
            let cell = runner.travel.to;
            if let Some(body) = runner.body {
                self.held_back.append(&mut self.bodies[body]);
            }
            self.halts += 1;
            self.standing.insert(cell, piece);
            for entering in &self.entering {
                self.held_up.extend(entering.get(&cell));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Tilt;
    use crate::level::{Move, Status};
    use crate::testing::random;

    #[test]
    fn every_leg_gives_what_the_ticks_do() {
        let mut compared = 0;
        for seed in 0..1500 {
            let level = random::level(seed, 1..=7, 1..=14);
            let mut position = level.start();
            for turn in (0..12).filter(|_| !level.has_jumps()) {
                let direction = Move::ALL[((seed * 2_654_435_761) >> (2 * turn)) as usize % 4];
                let (mut ways, mut plain_ways) = (Vec::new(), Vec::new());
                let is_open = level.open_doors(&position);
                let mut tilt = Tilt::new(&level, &position, is_open, |it| ways.push(it));
                tilt.in_ticks(&position.pieces, direction);
                let after = tilt.finish();
                let plain = level.leg(&position, direction, |it| plain_ways.push(it));
                ways.sort_by_key(|way| way.from);
                plain_ways.sort_by_key(|way| way.from);
                assert_eq!((ways, &after.spent), (plain_ways, &plain.spent), "{level}");
                assert_eq!(level.status(&after), level.status(&plain), "{level}");
                compared += 1;
                if level.status(&plain) != Status::Lost {
                    position = plain;
                }
            }
        }
        assert!(compared > 5000, "{compared}");
    }
}
