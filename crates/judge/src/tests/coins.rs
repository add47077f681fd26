//! The usual entry for Two Coins, with one bug at a time.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{Grid, Order, Point, Program, shift};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bug {
    ElevenPresses,
    NinePresses,
    LimitTestedAfterWin,
    NoLimit,
    SeenHoldsFirstOnly,
    SeenHoldsEachApart,
    SeenJoinsDigits,
    TakesFromEmptyQueue,
    CountsQueuedPositions,
    NeverGoesBack,
    OneCoinInEachRow,
    BoundsSwapped,
    BoardTooSmall,
    NegativeIndexWraps,
    StepsOnDotsOnly,
    WallStopsBoth,
    MeetingWins,
    BothFallingWins,
    BothFallingEndsSearch,
    BothFallingBreaksLoop,
    OnlyFirstMayFall,
    RowWraps,
    LastRowWraps,
    CodeInBaseTen,
    CodeHasFourBits,
    CodeOverlapsBits,
    CellInAByte,
    CellTimesHundred,
    QueueDropsAfter2000,
    RingOf1024,
}

use Bug::*;

pub(super) const BUGS: [Bug; 30] = [
    ElevenPresses,
    NinePresses,
    LimitTestedAfterWin,
    NoLimit,
    SeenHoldsFirstOnly,
    SeenHoldsEachApart,
    SeenJoinsDigits,
    TakesFromEmptyQueue,
    CountsQueuedPositions,
    NeverGoesBack,
    OneCoinInEachRow,
    BoundsSwapped,
    BoardTooSmall,
    NegativeIndexWraps,
    StepsOnDotsOnly,
    WallStopsBoth,
    MeetingWins,
    BothFallingWins,
    BothFallingEndsSearch,
    BothFallingBreaksLoop,
    OnlyFirstMayFall,
    RowWraps,
    LastRowWraps,
    CodeInBaseTen,
    CodeHasFourBits,
    CodeOverlapsBits,
    CellInAByte,
    CellTimesHundred,
    QueueDropsAfter2000,
    RingOf1024,
];

pub(super) struct Coins {
    pub(super) limit: Option<usize>,
    pub(super) bug: Option<Bug>,
    pub(super) order: Order,
}

impl Coins {
    fn has(&self, bug: Bug) -> bool {
        self.bug == Some(bug)
    }

    fn is_off(&self, grid: &Grid, (row, column): Point) -> bool {
        let width = if self.has(BoundsSwapped) { grid.height } else { grid.width };
        row < 0 || column < 0 || row >= grid.height || column >= width
    }

    fn press(&self, grid: &Grid, from: [Point; 2], letter: u8) -> [Point; 2] {
        let blocked = [0, 1].map(|coin| {
            let mut ahead = shift(from[coin], letter, 1);
            if self.has(NegativeIndexWraps) && ahead.0 < grid.height && ahead.1 < grid.width {
                ahead = (ahead.0.rem_euclid(grid.height), ahead.1.rem_euclid(grid.width));
            }
            match (self.bug, ahead) {
                (Some(RowWraps), (row, 20)) => ahead = (row + 1, 0),
                (Some(LastRowWraps), (20, column)) if column < 19 => ahead = (0, column + 1),
                _ => {}
            }
            grid.at(ahead) == b'#' || grid.at(ahead) == b'o' && self.has(StepsOnDotsOnly)
        });
        let stays = |coin: usize| blocked[coin] || blocked[1 - coin] && self.has(WallStopsBoth);
        [0, 1].map(|coin| shift(from[coin], letter, i32::from(!stays(coin))))
    }

    fn is_new(&self, seen: &mut FxHashSet<[Point; 2]>, [first, second]: [Point; 2]) -> bool {
        const NOWHERE: Point = (-1, -1);
        let joined = |(row, column): Point| (row * 10 + column, 0);
        let mut code = |code: i32| seen.insert([(code, 0), NOWHERE]);
        let cell = |(row, column): Point| row * 20 + column;
        let (a, b, c, d) = (first.0, first.1, second.0, second.1);
        match self.bug {
            Some(CodeInBaseTen) => code(a * 1000 + b * 100 + c * 10 + d),
            Some(CodeHasFourBits) => code(a % 16 * 4096 + b % 16 * 256 + c % 16 * 16 + d % 16),
            Some(CodeOverlapsBits) => code(a << 12 | b << 8 | c << 4 | d),
            Some(CellInAByte) => code(cell(first) % 256 * 256 + cell(second) % 256),
            Some(CellTimesHundred) => code(cell(first) * 100 + cell(second)),
            Some(SeenHoldsFirstOnly) => seen.insert([first, NOWHERE]),
            Some(SeenHoldsEachApart) => {
                seen.insert([first, NOWHERE]) | seen.insert([NOWHERE, second])
            }
            Some(SeenJoinsDigits) => seen.insert([joined(first), joined(second)]),
            _ => seen.insert([first, second]),
        }
    }

    /// `None` is a crash.
    fn search(&self, grid: &Grid, start: [Point; 2]) -> Option<i32> {
        let limit = self.limit.map_or(i32::MAX, |limit| limit as i32);
        let limit = match self.bug {
            Some(ElevenPresses) => limit + 1,
            Some(NinePresses) => limit - 1,
            Some(NoLimit) => i32::MAX,
            _ => limit,
        };
        let (mut seen, mut queue) = (FxHashSet::default(), VecDeque::from([(start, 0, start)]));
        self.is_new(&mut seen, start);
        let mut taken = 0;
        while let Some((from, depth, before)) = queue.pop_front() {
            let depth = if self.has(CountsQueuedPositions) { taken } else { depth };
            taken += 1;
            if depth >= limit && !self.has(LimitTestedAfterWin) {
                return Some(-1);
            }
            for letter in self.order {
                if self.has(NeverGoesBack) && (0..2).any(|n| shift(from[n], letter, 1) == before[n])
                {
                    continue;
                }
                let to = self.press(grid, from, letter);
                match (to.map(|coin| self.is_off(grid, coin)), self.bug) {
                    ([true, true], Some(BothFallingWins)) => return Some(depth + 1),
                    ([true, true], Some(BothFallingEndsSearch)) => return Some(-1),
                    ([true, true], Some(BothFallingBreaksLoop)) => break,
                    ([true, true], _) | ([false, true], Some(OnlyFirstMayFall)) => {}
                    ([false, false], _) if to[0] != to[1] || !self.has(MeetingWins) => {
                        let is_full = self.has(QueueDropsAfter2000) && seen.len() >= 2000;
                        if self.has(RingOf1024) && queue.len() == 1023 {
                            queue.clear();
                        }
                        if !is_full && self.is_new(&mut seen, to) {
                            queue.push_back((to, depth + 1, from));
                        }
                    }
                    _ => return Some(depth + 1),
                }
            }
            if depth >= limit {
                return Some(-1);
            }
        }
        (!self.has(TakesFromEmptyQueue)).then_some(-1)
    }
}

impl Program for Coins {
    fn output(&self, input: &str) -> Option<String> {
        let grid = Grid::read(input);
        let coins: Vec<Point> = grid.find(b'o').collect();
        if self.has(OneCoinInEachRow) && coins[0].0 == coins[1].0
            || self.has(BoardTooSmall) && grid.height.max(grid.width) == 20
        {
            return None;
        }
        Some(format!("{}\n", self.search(&grid, [coins[0], coins[1]])?))
    }
}
