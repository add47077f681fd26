//! One move, as a program with a mistake makes it. The plain move cannot do that, so this is a
//! copy.

use super::mistake::Mistake::{self, *};
use super::mistake::{Fault, Situation, Who};
use crate::board::{Board, Coords, next_to};
use tiltwise_core::level::Move;

const NOWHERE: Coords = (i8::MIN, i8::MIN);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MoveResult {
    To([Coords; 2]),
    Wins,
    Loses { both: bool },
    Skipped,
}

/// One move from one position.
#[derive(Clone, Copy)]
pub(super) struct SimulatedMove<'a> {
    pub(super) board: &'a Board,
    pub(super) from: [Coords; 2],
    pub(super) direction: Move,
    pub(super) mistake: Option<Mistake>,
}

fn distance(one: Coords, other: Coords) -> i8 {
    (one.0 - other.0).abs() + (one.1 - other.1).abs()
}

impl Fault {
    /// The moves from a board whose result this fault changes.
    pub(crate) fn wrong_moves(&self, board: &Board) -> Vec<Move> {
        let is_changed = |&direction: &Move| {
            let result =
                |mistake| SimulatedMove { board, from: board.pieces, direction, mistake }.step();
            self.only.is_none_or(|only| only == direction)
                && result(Some(self.mistake)) != result(None)
        };
        Move::ALL.into_iter().filter(is_changed).collect()
    }
}

impl SimulatedMove<'_> {
    pub(super) fn step(&self) -> MoveResult {
        let (to, step) = match self.board.hole {
            Some(hole) => self.tilt(hole),
            None => self.press(),
        };
        match self.mistake {
            Some(Skips(situation)) if self.meets(situation, to, step) => MoveResult::Skipped,
            Some(BothOutWins) if step == (MoveResult::Loses { both: true }) => MoveResult::Wins,
            _ => step,
        }
    }

    #[inline(always)]
    fn next(&self, cell: Coords) -> Coords {
        next_to(cell, self.direction)
    }

    /// The piece that moves first: the one further along, unless the program is mistaken.
    fn leader(&self) -> usize {
        match self.mistake {
            Some(MovesFirst(who)) => who as usize,
            _ => usize::from((self.from[1] > self.from[0]) == self.direction.ascends()),
        }
    }

    /// Where a marble ends, after at most `reach` cells.
    fn roll(&self, marble: usize, hole: Coords, other: Coords, reach: i8) -> Coords {
        let (mut drops_at, mut avoided) = (hole, NOWHERE);
        match self.mistake {
            Some(RollsOverHole(who)) if who.includes(marble) => drops_at = NOWHERE,
            Some(BlueAvoidsHole) if marble == 1 => avoided = hole,
            _ => {}
        }
        let (mut at, mut left) = (self.from[marble], reach);
        while left > 0 && at != drops_at {
            let next = self.next(at);
            if self.is_blocked(next) || next == other || next == avoided {
                break;
            }
            (at, left) = (next, left - 1);
        }
        at
    }

    fn roll_both(&self, hole: Coords, reach: i8) -> [Coords; 2] {
        let leader = self.leader();
        let follower = 1 - leader;
        let unless_out = |cell: Coords| if cell == hole { NOWHERE } else { cell };
        let mut to = self.from;
        to[leader] = self.roll(leader, hole, unless_out(self.from[follower]), reach);
        let in_front = match self.mistake {
            Some(Overlap) => NOWHERE,
            Some(RedPlugsHole) if leader == 0 => to[leader],
            Some(TouchingSticks) if self.next(self.from[follower]) == self.from[leader] => {
                self.from[leader]
            }
            _ => unless_out(to[leader]),
        };
        to[follower] = self.roll(follower, hole, in_front, reach);
        let overtakes = matches!(self.mistake, Some(Overtakes(who)) if who.includes(follower));
        if overtakes && to[follower] != hole && in_front == self.next(to[follower]) {
            to.swap(0, 1);
        }
        to
    }

    #[inline(always)]
    fn is_blocked(&self, cell: Coords) -> bool {
        let is_start = |who: Who| (0..2).any(|n| who.includes(n) && self.board.pieces[n] == cell);
        self.board.is_wall(cell) || matches!(self.mistake, Some(StartIsWall(who)) if is_start(who))
    }

    fn tilt(&self, hole: Coords) -> ([Coords; 2], MoveResult) {
        let reach = if let Some(ShortRoll(reach)) = self.mistake { reach } else { i8::MAX };
        let mut to = self.roll_both(hole, reach);
        if let Some(StopsWith(who)) = self.mistake {
            let rolled = (0..2).filter(|&n| who.includes(n)).map(|n| distance(self.from[n], to[n]));
            to = self.roll_both(hole, rolled.min().unwrap_or(reach));
        }
        let step = match ([to[0] == hole, to[1] == hole], self.mistake) {
            ([false, false], _) | ([false, true], Some(BlueOutGoesOn)) => MoveResult::To(to),
            ([true, false], _) | ([false, true], Some(BlueOutWins)) => MoveResult::Wins,
            ([true, true], Some(BlueOutGoesOn)) if self.from[1] == hole => MoveResult::Wins,
            ([both, true], _) => MoveResult::Loses { both },
        };
        (to, step)
    }

    /// Where a coin ends, and whether it has fallen.
    fn push(&self, from: Coords, coin: usize) -> (Coords, bool) {
        let (board, next) = (self.board, self.next(from));
        let blocked = match self.mistake {
            Some(PassesWalls(who)) if who.includes(coin) => false,
            Some(WrapsAround) => board.is_wall((
                if next.0 < 0 { board.height - 1 } else { next.0 },
                if next.1 < 0 { board.width - 1 } else { next.1 },
            )),
            Some(RowWraps { stride }) => {
                let stride = i32::from(stride.unwrap_or(board.width));
                let index = i32::from(next.0) * stride + i32::from(next.1);
                board.is_wall((index.div_euclid(stride) as i8, index.rem_euclid(stride) as i8))
            }
            _ => self.is_blocked(next),
        };
        let to = if blocked { from } else { next };
        let falls_early =
            matches!(self.mistake, Some(FallsEarly)) && !board.contains(self.next(to));
        (to, falls_early || !board.contains(to))
    }

    fn press(&self) -> ([Coords; 2], MoveResult) {
        let (first, second) = (self.push(self.from[0], 0), self.push(self.from[1], 1));
        let to = [first.0, second.0];
        if matches!(self.mistake, Some(StopsWith(_))) && (0..2).any(|n| to[n] == self.from[n]) {
            return (self.from, MoveResult::To(self.from));
        }
        let step = match (first.1, second.1, self.mistake) {
            (true, true, _) => MoveResult::Loses { both: true },
            (false, false, Some(MeetingWins)) if to[0] == to[1] => MoveResult::Wins,
            (false, false, _) => MoveResult::To(to),
            _ => MoveResult::Wins,
        };
        (to, step)
    }

    fn meets(&self, situation: Situation, to: [Coords; 2], step: MoveResult) -> bool {
        let from = self.from;
        let any =
            |who: Who, holds: &dyn Fn(usize) -> bool| (0..2).any(|n| who.includes(n) && holds(n));
        let in_line = if self.direction.is_vertical() {
            from[0].1 == from[1].1
        } else {
            from[0].0 == from[1].0
        };
        let moved = |piece: usize| to[piece] != from[piece];
        let (leader, follower) = (self.leader(), 1 - self.leader());
        match situation {
            Situation::Always => true,
            Situation::Still(who) => step != MoveResult::Wins && any(who, &|piece| !moved(piece)),
            Situation::Follows(who) => {
                any(who, &|piece| moved(piece) && self.next(to[piece]) == to[1 - piece])
            }
            Situation::Touching => self.next(from[follower]) == from[leader] && moved(leader),
            Situation::WallBetween => {
                let ahead = std::iter::successors(Some(from[follower]), |&at| Some(self.next(at)));
                let mut between = ahead.take(distance(from[0], from[1]) as usize);
                in_line && between.any(|cell| self.board.is_wall(cell))
            }
            Situation::RestsOnStart(who) => {
                any(who, &|piece| moved(piece) && to[piece] == self.board.pieces[1 - piece])
            }
            Situation::RestsByHole(who) => any(who, &|piece| {
                moved(piece) && self.board.hole.is_some_and(|hole| distance(hole, to[piece]) == 1)
            }),
            Situation::Leaves(who) => {
                let left = |cell| !self.board.contains(cell) || self.board.hole == Some(cell);
                step == MoveResult::Wins && any(who, &|piece| left(to[piece]))
            }
            Situation::WinsInLine => step == MoveResult::Wins && in_line,
        }
    }
}
