//! Takes rows, columns and walls from a failing board for as long as the verdict stays.

use std::io;
use std::time::{Duration, Instant};

use super::board::Board;
use super::case::{JudgedRun, Run, Termination};
use super::examiner::{Entry, Examiner, Stage};
use super::simulator::Simulator;
use super::{guess, is_before};

/// How many suspected mistakes each propose a smallest board.
const PROPOSALS: usize = 3;
/// The short time limit is this, plus three times the slowest accepted run.
const SHORT_LIMIT_BASE: Duration = Duration::from_millis(250);
/// A short limit above this would save too little, and is not used.
const LONGEST_SHORT_LIMIT: Duration = Duration::from_secs(2);

/// The smallest failing run found, and whether every reduction of it was tried.
pub(super) fn shrink(
    examiner: &mut Examiner,
    failure: JudgedRun,
    deadline: Option<Instant>,
) -> io::Result<(JudgedRun, bool)> {
    let mut shortcuts = shortcuts(examiner, &failure);
    let (termination, limit) =
        (failure.run.termination.clone(), SHORT_LIMIT_BASE + 3 * examiner.pace.slowest());
    // Each failing run would last until the real limit. So the board is shrunk under a short limit
    // first, and only the result is checked under the real one.
    if matches!(termination, Termination::OutOfTime | Termination::OutOfMemory)
        && limit <= LONGEST_SHORT_LIMIT
    {
        let short_limit = ShortLimit { entry: examiner.entry, limit, termination };
        let (end, _) =
            descend(&mut examiner.of(&short_limit), failure.clone(), shortcuts, deadline)?;
        shortcuts = Vec::from_iter(Some(end.case.board).filter(|&end| end != failure.case.board));
    }
    descend(examiner, failure, shortcuts, deadline)
}

/// An entry whose runs are stopped after `limit`, and then count as having ended by `termination`.
struct ShortLimit<'a> {
    entry: &'a dyn Entry,
    limit: Duration,
    termination: Termination,
}

impl Entry for ShortLimit<'_> {
    fn run(&self, input: &str, abandon: &dyn Fn() -> bool) -> io::Result<Option<Run>> {
        let started = Instant::now();
        let run = self.entry.run(input, &|| abandon() || started.elapsed() > self.limit)?;
        Ok(run.or_else(|| (!abandon()).then(|| Run::silent(self.termination.clone()))))
    }
}

/// Tries the `candidates` first, and then one reduction after another.
fn descend(
    examiner: &mut Examiner,
    mut failure: JudgedRun,
    mut candidates: Vec<Board>,
    deadline: Option<Instant>,
) -> io::Result<(JudgedRun, bool)> {
    let verdict = failure.verdict;
    let mut resume = 0;
    loop {
        let shortcuts = candidates.len();
        // Resume after the last reduction that worked: those before it have just been tried in
        // vain.
        let mut reductions: Vec<Board> = failure.case.board.reductions().collect();
        let count = reductions.len().max(1);
        let start = resume % count;
        reductions.rotate_left(start);
        candidates.append(&mut reductions);
        let (rows, columns) = failure.case.board.size();
        let batch = examiner.run(
            &candidates,
            |_| Stage::Shrinking { rows, columns },
            |_| is_before(deadline),
            |judged| judged.verdict == verdict,
        )?;
        let Some((index, smaller)) = batch.found else {
            return Ok((failure, batch.cleared == candidates.len()));
        };
        resume = index.checked_sub(shortcuts).map_or(0, |index| (start + index) % count);
        failure = smaller;
        candidates.clear();
    }
}

/// Much smaller boards that may well fail too, the smallest first. A run of the entry costs
/// thousands of times as much as one of the simulator, so the simulator shrinks first.
fn shortcuts(examiner: &Examiner, failure: &JudgedRun) -> Vec<Board> {
    let (start, simulator) = (failure.case.board, &mut Simulator::new(examiner.problem));
    let mut suspects = guess::suspects(simulator, examiner.history(), failure);
    suspects.dedup_by_key(|fault| fault.mistake);
    let mut boards: Vec<Board> = (suspects.iter().take(PROPOSALS))
        .map(|fault| minimise(start, |board| simulator.exposes(board, fault)))
        .collect();
    let baseline = simulator.baseline(&start);
    boards.push(minimise(start, |board| simulator.baseline(board).length == baseline.length));
    boards.sort_by_key(Board::area);
    boards.push(minimise(start, |board| simulator.baseline(board) == baseline));
    let mut distinct = vec![start];
    for board in boards {
        if !distinct.contains(&board) {
            distinct.push(board);
        }
    }
    distinct.split_off(1)
}

fn minimise(mut board: Board, mut holds: impl FnMut(&Board) -> bool) -> Board {
    while let Some(smaller) = board.reductions().find(&mut holds) {
        board = smaller;
    }
    board
}
