//! Picks the answer out of an output that has the wrong form, so that it can be judged on its own.

use super::case::{Case, JudgedRun, Run, Termination, number, read_moves, tokens};
use super::clue::{Clue, clue};
use super::variant::Variant;
use tiltwise_contest::Problem;

/// A way to pick the answer is trusted if it gives the right one on one board in so many.
const TRUSTED_SHARE: usize = 5;

/// Which number of a longer output is the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pick {
    First,
    Last,
}

/// How an entry's outputs are read. The default takes them as they are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reading {
    pick: Option<Pick>,
    /// What it prints, perhaps nothing, in place of the number that says "no solution".
    for_no_solution: Option<String>,
}

/// The numbers and the words of a text, also where no space divides them, as after a prompt.
fn numbers_and_words(text: &[u8]) -> Vec<&[u8]> {
    let belong_together = |before: &u8, after: &u8| {
        (before.is_ascii_digit() || *before == b'-') && after.is_ascii_digit()
            || before.is_ascii_alphabetic() && after.is_ascii_alphabetic()
    };
    let is_kept = |part: &&[u8]| part.last().is_some_and(u8::is_ascii_alphanumeric);
    text.chunk_by(belong_together).filter(is_kept).collect()
}

impl Pick {
    /// The number, and for 15644 the letters that follow it.
    fn answer(self, output: &[u8], problem: Problem) -> Option<Vec<u8>> {
        let parts = numbers_and_words(output);
        let mut numbers = (0..parts.len()).filter(|&index| number(parts[index]).is_some());
        let index = if self == Pick::First { numbers.next() } else { numbers.next_back() }?;
        let has_letters = problem == Problem::MarbleEscape3 && parts[index] != b"-1";
        let letters = parts[index + 1..].iter().copied();
        let letters = letters.take_while(|word| has_letters && read_moves(word).is_some());
        Some([parts[index], b" "].into_iter().chain(letters).flatten().copied().collect())
    }
}

/// Whether the output has a number and something else, which is not a list of moves.
fn has_more(judged: &JudgedRun) -> bool {
    let (output, problem) = (&judged.run.stdout, judged.case.variant.problem);
    let without_spaces = |text: &[u8]| tokens(text).concat();
    let answer = Pick::First.answer(output, problem);
    answer.is_some_and(|answer| without_spaces(&answer) != without_spaces(output))
}

/// Whether a right program prints this on some board.
fn is_answer(text: &str, variant: Variant) -> bool {
    let first = tokens(text.as_bytes()).first().and_then(|word| number(word));
    first.is_some_and(|first| variant.has_answer(first))
}

impl Reading {
    /// The reading that mends the form of these outputs, and what is wrong with that form.
    pub(crate) fn find(runs: &[JudgedRun]) -> (Reading, Vec<Clue>) {
        let runs = runs.iter().filter(|judged| judged.run.termination == Termination::Finished);
        let runs = Vec::from_iter(runs);
        let (mut reading, mut clues) = (Reading::default(), Vec::new());
        let count = runs.iter().filter(|judged| has_more(judged)).count();
        if count > 0 {
            reading.pick = best_pick(&runs);
            clues.push(clue!("clue.prints-more", count = count, all = runs.len()));
        }
        let unsolvable = Vec::from_iter(runs.iter().filter(|it| it.case.solution.is_none()));
        let printed = |judged: &JudgedRun| reading.text(&judged.case, &judged.run.stdout);
        let odd = unsolvable.iter().filter(|it| !is_answer(&printed(it), it.case.variant));
        let odd = Vec::from_iter(odd.map(|judged| (printed(judged), judged.case.variant)));
        let count = |text: &String| odd.iter().filter(|other| other.0 == *text).count();
        if let Some((text, variant)) = odd.iter().max_by_key(|odd| count(&odd.0)) {
            let (count, all) = (count(text), unsolvable.len());
            // A number just past the limit may be a win that the program really claims.
            let has_digits = text.bytes().any(|byte| byte.is_ascii_digit());
            let is_for_none = !has_digits || count == all && all > 1;
            let is_everywhere = runs.iter().all(|judged| printed(judged) == *text);
            if is_for_none && !is_everywhere {
                let key = if text.is_empty() { "clue.nothing-for-none" } else { "clue.for-none" };
                let (none, output) = (variant.answer(None), crate::report::quoted(text));
                clues.push(clue!(key, count = count, all = all, none = none, output = output));
                reading.for_no_solution = Some(text.clone());
            }
        }
        (reading, clues)
    }

    /// How the answer was picked, for a report that goes on to a second mistake.
    pub(crate) fn clue(&self) -> Clue {
        clue!(match self.pick {
            Some(Pick::First) => "clue.first-number",
            Some(Pick::Last) => "clue.last-number",
            None => "clue.second-mistake",
        })
    }

    fn text(&self, case: &Case, output: &[u8]) -> String {
        let picked = self.pick.and_then(|pick| pick.answer(output, case.variant.problem));
        String::from_utf8_lossy(picked.as_deref().unwrap_or(output).trim_ascii()).into_owned()
    }

    pub(crate) fn judge(&self, case: Case, run: Run) -> JudgedRun {
        let answer = self.answer(&case, &run.stdout);
        JudgedRun::new(case, run, answer)
    }

    /// What the entry meant to answer.
    fn answer(&self, case: &Case, output: &[u8]) -> String {
        let text = self.text(case, output);
        let means_none = self.for_no_solution.as_ref() == Some(&text);
        if means_none { case.variant.answer(None).to_string() } else { text }
    }
}

/// The pick that is right most often, if that is often enough.
fn best_pick(runs: &[&JudgedRun]) -> Option<Pick> {
    let right_answers = |pick| {
        let reading = Reading { pick: Some(pick), for_no_solution: None };
        let is_right = |judged: &&&JudgedRun| {
            let answer = reading.answer(&judged.case, &judged.run.stdout);
            has_more(judged) && judged.case.accepts(&tokens(answer.as_bytes()))
        };
        runs.iter().filter(is_right).count()
    };
    let best = [Pick::First, Pick::Last].into_iter().max_by_key(|&pick| right_answers(pick))?;
    let longer = runs.iter().filter(|judged| has_more(judged)).count();
    (right_answers(best) * TRUSTED_SHARE >= longer).then_some(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_picked_from_behind_a_prompt_and_from_a_list() {
        let pick = |pick: Pick, output: &str, problem| {
            pick.answer(output.as_bytes(), problem).map(|it| String::from_utf8(it).unwrap())
        };
        let (plain, letters) = (Problem::MarbleEscape2, Problem::MarbleEscape3);
        assert_eq!(pick(Pick::Last, "row 1:row 2:-1\n", plain).unwrap(), "-1 ");
        assert_eq!(pick(Pick::First, "3\n4\n-1\n", plain).unwrap(), "3 ");
        assert_eq!(pick(Pick::Last, "#R.#\n2 ['L', 'D'] done", letters).unwrap(), "2 LD");
        assert_eq!(pick(Pick::Last, "-1\nU", letters).unwrap(), "-1 ");
        assert_eq!(pick(Pick::Last, "None - -", plain), None);
    }
}
