//! The usual entry for Marble Escape, with one bug at a time. Each marble rolls as if it were
//! alone, and if they end on one cell, the one that rolled further steps back.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{Grid, Order, Point, Program, shift};
use tiltwise_contest::Problem::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bug {
    ElevenTilts,
    NineTilts,
    LimitTestedAfterWin,
    NoLimit,
    LimitOfTen,
    LimitOfFifty,
    SeenHoldsRedOnly,
    SeenHoldsEachApart,
    SeenBeforeStepBack,
    SeenTooSmall,
    QueueTooSmall,
    QueueDropsAfter400,
    QueueDropsAfter1000,
    RingOf128,
    CodeOverlapsBits,
    CellHasSixBits,
    StackForQueue,
    TakesFromEmptyQueue,
    DefaultsToZero,
    SidesSwapped,
    RollsOnDotsOnly,
    BlueStartNotCleared,
    RollsOverHole,
    RollsSixCellsAtMost,
    RedTestedFirst,
    StepBackBeforeHoleTest,
    BlueOutEndsSearch,
    BlueOutBreaksLoop,
    BothOutEndsSearch,
    BlueOutGoesOn,
    BlueInLineWithHoleLoses,
    NoStepBack,
    NearerStepsBack,
    RedAlwaysStepsBack,
    StepBackWrongUpwards,
    DistanceInRowsOnly,
    RedRollsFirst,
    SkipsIfRedStays,
    SkipsIfEitherStays,
    DebugOutput,
    LastLetterMissing,
    LettersSwapped,
    PathKeepsSiblings,
    PathAfterFailure,
}

use Bug::*;

pub(super) fn bugs(problem: Problem) -> Vec<Bug> {
    let mut bugs = vec![
        SeenHoldsRedOnly,
        SeenHoldsEachApart,
        SeenBeforeStepBack,
        SeenTooSmall,
        QueueTooSmall,
        QueueDropsAfter400,
        RingOf128,
        CodeOverlapsBits,
        CellHasSixBits,
        StackForQueue,
        TakesFromEmptyQueue,
        SidesSwapped,
        RollsOnDotsOnly,
        BlueStartNotCleared,
        RollsOverHole,
        RollsSixCellsAtMost,
        RedTestedFirst,
        StepBackBeforeHoleTest,
        BlueOutEndsSearch,
        BlueOutBreaksLoop,
        BothOutEndsSearch,
        BlueOutGoesOn,
        BlueInLineWithHoleLoses,
        NoStepBack,
        NearerStepsBack,
        RedAlwaysStepsBack,
        StepBackWrongUpwards,
        DistanceInRowsOnly,
        RedRollsFirst,
        SkipsIfRedStays,
        SkipsIfEitherStays,
        DebugOutput,
    ];
    match problem {
        MarbleEscape4 => bugs.extend([LimitOfTen, LimitOfFifty, QueueDropsAfter1000]),
        _ => bugs.extend([ElevenTilts, NineTilts, LimitTestedAfterWin, NoLimit]),
    }
    if problem != MarbleEscape1 {
        bugs.push(DefaultsToZero);
    }
    if problem == MarbleEscape3 {
        bugs.extend([LastLetterMissing, LettersSwapped, PathKeepsSiblings, PathAfterFailure]);
    }
    bugs
}

pub(super) struct Marbles {
    pub(super) problem: Problem,
    pub(super) limit: Option<usize>,
    pub(super) bug: Option<Bug>,
    /// A second one, of those that [`Marbles::has`] is asked about.
    pub(super) also: Option<Bug>,
    pub(super) order: Order,
}

/// Where a marble ended, and how many cells it rolled.
type Rolled = (Point, i32);

impl Marbles {
    fn has(&self, bug: Bug) -> bool {
        self.bug == Some(bug) || self.also == Some(bug)
    }

    fn roll(&self, grid: &Grid, from: Point, letter: u8, other: Option<Point>) -> Rolled {
        let (mut at, mut cells) = (from, 0);
        loop {
            let ahead = shift(at, letter, 1);
            let blocked = match grid.at(ahead) {
                b'R' => self.has(RollsOnDotsOnly),
                b'B' => self.has(RollsOnDotsOnly) || self.has(BlueStartNotCleared),
                cell => cell == b'#',
            };
            let dropped = grid.at(at) == b'O' && !self.has(RollsOverHole);
            let tired = cells == 6 && self.has(RollsSixCellsAtMost);
            if blocked || dropped || tired || other == Some(ahead) {
                return (at, cells);
            }
            (at, cells) = (ahead, cells + 1);
        }
    }

    fn step_back(&self, (red, red_cells): Rolled, (blue, blue_cells): Rolled, letter: u8) -> Pair {
        let red_is_behind = match self.bug {
            _ if red != blue => return (red, blue),
            Some(NoStepBack) => return (red, blue),
            Some(NearerStepsBack) => red_cells < blue_cells,
            Some(StepBackWrongUpwards) if letter == b'U' => red_cells < blue_cells,
            Some(DistanceInRowsOnly) if b"LR".contains(&letter) => false,
            Some(RedAlwaysStepsBack) => true,
            _ => red_cells > blue_cells,
        };
        if red_is_behind { (shift(red, letter, -1), blue) } else { (red, shift(blue, letter, -1)) }
    }

    fn is_new(&self, seen: &mut FxHashSet<Pair>, (red, blue): Pair) -> Option<bool> {
        const NOWHERE: Point = (-1, -1);
        Some(match self.bug {
            Some(SeenHoldsRedOnly) => seen.insert((red, NOWHERE)),
            Some(SeenHoldsEachApart) => seen.insert((red, NOWHERE)) | seen.insert((NOWHERE, blue)),
            Some(CodeOverlapsBits) => {
                seen.insert(((red.0 << 9 | red.1 << 6 | blue.0 << 3 | blue.1, 0), NOWHERE))
            }
            Some(CellHasSixBits) => {
                seen.insert((((red.0 * 10 + red.1) * 64 + blue.0 * 10 + blue.1, 0), NOWHERE))
            }
            Some(SeenTooSmall) if [red.0, red.1, blue.0, blue.1].contains(&8) => return None,
            _ => seen.insert((red, blue)),
        })
    }

    fn limit(&self) -> usize {
        let limit = self.limit.unwrap_or(usize::MAX);
        match self.bug {
            _ if self.has(ElevenTilts) => limit + 1,
            Some(NineTilts) => limit - 1,
            Some(LimitOfTen) => 10,
            Some(LimitOfFifty) => 50,
            Some(NoLimit) => usize::MAX,
            _ => limit,
        }
    }

    /// The outer `None` is a crash.
    fn search(&self, grid: &Grid) -> Option<Option<Vec<u8>>> {
        let start = (grid.find(b'R').next()?, grid.find(b'B').next()?);
        let (mut seen, mut queue) = (FxHashSet::default(), VecDeque::from([(start, Vec::new())]));
        self.is_new(&mut seen, start)?;
        let mut queued = 1;
        while let Some((from, mut path)) =
            if self.has(StackForQueue) { queue.pop_back() } else { queue.pop_front() }
        {
            let (depth, is_late) = (path.len(), path.len() >= self.limit());
            if is_late && self.has(StackForQueue) {
                continue;
            } else if is_late && !self.has(LimitTestedAfterWin) {
                return Some(None);
            }
            for letter in self.order {
                let mut way = [&path[..], &[letter]].concat();
                let (to, key) = match self.tilt(grid, from, letter) {
                    Tilt::Wins => return Some(Some(way)),
                    Tilt::EndsSearch => return Some(None),
                    Tilt::BreaksLoop => break,
                    Tilt::Skipped => continue,
                    Tilt::To { to, key } => (to, key),
                };
                let is_full = self.has(QueueDropsAfter400) && queued >= 400
                    || self.has(QueueDropsAfter1000) && queued >= 1000;
                if self.has(RingOf128) && queue.len() == 127 {
                    queue.clear();
                }
                if !is_full && self.is_new(&mut seen, key)? {
                    if self.has(PathKeepsSiblings) && depth > 0 {
                        path[depth - 1] = letter;
                        way[depth - 1] = letter;
                    }
                    queue.push_back((to, way));
                    queued += 1;
                }
            }
            if queued > 100 && self.has(QueueTooSmall) {
                return None;
            } else if is_late {
                return Some(None);
            }
        }
        (!self.has(TakesFromEmptyQueue)).then_some(None)
    }

    fn tilt(&self, grid: &Grid, from: Pair, letter: u8) -> Tilt {
        let red = self.roll(grid, from.0, letter, self.has(RedRollsFirst).then_some(from.1));
        let blue = self.roll(grid, from.1, letter, None);
        let to = self.step_back(red, blue, letter);
        let tested = if self.has(StepBackBeforeHoleTest) { to } else { (red.0, blue.0) };
        let in_line =
            if b"LR".contains(&letter) { from.0.0 == from.1.0 } else { from.0.1 == from.1.1 };
        match (grid.at(tested.0) == b'O', grid.at(tested.1) == b'O', self.bug) {
            (true, false, Some(BlueInLineWithHoleLoses)) if in_line => Tilt::Skipped,
            (true, false, _) | (true, true, Some(RedTestedFirst)) => Tilt::Wins,
            (true, true, Some(BlueOutGoesOn)) if blue.1 == 0 => Tilt::Wins,
            (false, true, Some(BlueOutGoesOn)) => Tilt::To { to, key: to },
            (_, true, Some(BlueOutEndsSearch)) => Tilt::EndsSearch,
            (true, true, Some(BothOutEndsSearch)) => Tilt::EndsSearch,
            (_, true, Some(BlueOutBreaksLoop)) => Tilt::BreaksLoop,
            (_, true, _) => Tilt::Skipped,
            (.., Some(SkipsIfRedStays)) if to.0 == from.0 => Tilt::Skipped,
            (.., Some(SkipsIfEitherStays)) if to.0 == from.0 || to.1 == from.1 => Tilt::Skipped,
            (.., Some(SeenBeforeStepBack)) => Tilt::To { to, key: (red.0, blue.0) },
            _ => Tilt::To { to, key: to },
        }
    }
}

type Pair = (Point, Point);

enum Tilt {
    To { to: Pair, key: Pair },
    Wins,
    Skipped,
    BreaksLoop,
    EndsSearch,
}

impl Program for Marbles {
    fn output(&self, input: &str) -> Option<String> {
        let grid = Grid::read(input);
        if self.has(SidesSwapped) && grid.height != grid.width {
            return None;
        }
        let found = self.search(&grid)?;
        let debug = if self.has(DebugOutput) && found.is_none() { "no way\n" } else { "" };
        let answer = match (self.problem, found) {
            (MarbleEscape1, found) => u8::from(found.is_some()).to_string(),
            (_, None) if self.has(DefaultsToZero) => "0".to_owned(),
            (_, None) if self.has(PathAfterFailure) => "-1\nU".to_owned(),
            (_, None) => "-1".to_owned(),
            (MarbleEscape3, Some(way)) => {
                let shown = &way[..way.len() - usize::from(self.has(LastLetterMissing))];
                let spell = |&letter: &u8| match letter {
                    b'U' if self.has(LettersSwapped) => 'D',
                    b'D' if self.has(LettersSwapped) => 'U',
                    _ => char::from(letter),
                };
                format!("{}\n{}", way.len(), shown.iter().map(spell).collect::<String>())
            }
            (_, Some(way)) => way.len().to_string(),
        };
        Some(format!("{debug}{answer}\n"))
    }
}
