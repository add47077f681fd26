//! Takes rows, columns and walls from a failing board for as long as the verdict stays.

use std::io;
use std::time::Duration;

use super::board::Board;
use super::case::{JudgedRun, Verdict};
use super::diagnosis::mistakes::suspects;
use super::examiner::{Examiner, Stage};
use super::simulator::Simulator;

/// How many suspected mistakes each propose a smallest board.
const PROPOSALS: usize = 3;
/// A short limit above this would save too little, and is not used.
const LONGEST_SHORT_LIMIT: Duration = Duration::from_secs(2);

pub(crate) struct Shrunk {
    /// The smallest failing run that was found.
    pub(crate) judged: JudgedRun,
    /// Whether every reduction of it was tried.
    pub(crate) minimal: bool,
}

pub(crate) fn shrink(examiner: &mut Examiner, failure: &JudgedRun) -> io::Result<Shrunk> {
    let mut shortcuts = shortcuts(failure, &examiner.history);
    let (verdict, limit) = (failure.verdict, examiner.pace.times().short_limit());
    // Each failing run would last until the real limit. So the board is shrunk under a short limit
    // first, and only the result is checked under the real one.
    if matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit) && limit <= LONGEST_SHORT_LIMIT
    {
        let (hurried, kept) = (&mut examiner.with_time_limit(limit), [verdict, Verdict::TimeLimit]);
        let end = descend(hurried, failure.clone(), &kept, shortcuts)?.judged;
        shortcuts = Vec::from_iter(Some(end.case.board).filter(|&end| end != failure.case.board));
    }
    descend(examiner, failure.clone(), &[verdict], shortcuts)
}

/// Tries the `candidates` first, and then one reduction after another, while the verdict is `kept`.
fn descend(
    examiner: &mut Examiner,
    mut failure: JudgedRun,
    kept: &[Verdict],
    mut candidates: Vec<Board>,
) -> io::Result<Shrunk> {
    let (mut resume, is_in_time) = (0, examiner.is_in_time());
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
            |_| is_in_time(),
            |judged| kept.contains(&judged.verdict),
        )?;
        let Some((index, smaller)) = batch.found else {
            return Ok(Shrunk { judged: failure, minimal: batch.cleared == candidates.len() });
        };
        resume = index.checked_sub(shortcuts).map_or(0, |index| (start + index) % count);
        failure = smaller;
        candidates.clear();
    }
}

/// Much smaller boards that may well fail too, the smallest first. A run of the entry costs
/// thousands of times as much as one of the simulator, so the simulator shrinks first.
fn shortcuts(failure: &JudgedRun, runs: &[JudgedRun]) -> Vec<Board> {
    let (start, simulator) = (failure.case.board, &mut Simulator::new(failure.case.variant));
    let mut suspects = suspects(simulator, runs, failure);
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
