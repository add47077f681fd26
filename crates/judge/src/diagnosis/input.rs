//! Finds out whether an entry expects another form of input, by giving it that form.

use std::io;

use crate::board::Game;
use crate::case::JudgedRun;
use crate::clue::{Clue, clue};
use crate::examiner::Examiner;

/// The entry must be right on so many boards that it failed, and then on as many others.
const LEAST_FAILURES: usize = 3;
const FAILURES: usize = 8;

/// Makes another input from the line of the sizes and the rows.
type Rewrite = fn(&str, &str) -> String;

const SIDES_SWAPPED: Rewrite = |sizes, rows| {
    let (height, width) = sizes.split_once(' ').expect("an input starts with two numbers");
    format!("{width} {height}\n{rows}")
};
const COLOURS_SWAPPED: Rewrite = |sizes, rows| {
    format!("{sizes}\n{}", rows.replace('R', "?").replace('B', "R").replace('?', "B"))
};
const SPACED: Rewrite = |sizes, rows| {
    let spaced = |row: &str| Vec::from_iter(row.chars().map(String::from)).join(" ") + "\n";
    format!("{sizes}\n{}", String::from_iter(rows.lines().map(spaced)))
};

fn joined(rows: &str) -> String {
    rows.replace('\n', "") + "\n"
}

fn rewrites(game: Game) -> Vec<(Clue, Rewrite)> {
    let (letter, other_case) = if game == Game::Marbles { ("O", "o") } else { ("o", "O") };
    let for_letter = |written: &str| clue!("clue.other-letter", letter = letter, written = written);
    let mut all: Vec<(Clue, Rewrite)> = vec![
        (clue!("clue.sides-swapped"), SIDES_SWAPPED),
        (for_letter("0"), |sizes, rows| format!("{sizes}\n{}", rows.replace(['O', 'o'], "0"))),
        (for_letter(other_case), |sizes, rows| {
            let (from, to) = if rows.contains('O') { ("O", "o") } else { ("o", "O") };
            format!("{sizes}\n{}", rows.replace(from, to))
        }),
        (clue!("clue.spaced-cells"), SPACED),
        (clue!("clue.line-breaks"), |sizes, rows| format!("{sizes}{}", joined(rows))),
        (clue!("clue.line-breaks"), |sizes, rows| format!("{sizes}\n{}", joined(rows))),
        (clue!("clue.count-of-cases"), |sizes, rows| format!("1\n{sizes}\n{rows}")),
    ];
    all.extend((game == Game::Marbles).then(|| (clue!("clue.colours-swapped"), COLOURS_SWAPPED)));
    all
}

/// The other form of input on which the entry is right, if there is one.
pub(super) fn misreading(examiner: &Examiner, failure: &JudgedRun) -> io::Result<Option<Clue>> {
    let (failed, passed): (Vec<_>, Vec<_>) =
        examiner.history.iter().partition(|it| it.is_failure());
    // An entry that makes nothing of a rewritten input may still print one answer that is right.
    let has_other_answer = |judged: &&JudgedRun| judged.case.expected != failure.case.expected;
    let others = examiner.history.iter().filter(has_other_answer).take(FAILURES);
    let sample = failed.iter().take(FAILURES).chain(passed.iter().take(FAILURES)).copied();
    let sample = Vec::from_iter([failure].into_iter().chain(others).chain(sample));
    if failed.len() < LEAST_FAILURES {
        return Ok(None);
    }
    'rewrites: for (clue, rewrite) in rewrites(failure.case.board.game()) {
        for JudgedRun { case, .. } in &sample {
            let (sizes, rows) = case.input.split_once('\n').expect("an input has rows");
            if !examiner.is_right_on(case, &rewrite(sizes, rows))? {
                continue 'rewrites;
            }
        }
        return Ok(Some(clue));
    }
    Ok(None)
}
