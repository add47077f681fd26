//! The lines that people paste along with a board: headings, and the board's answer.

use super::line::{Line, words};

const INPUT_WORDS: [&str; 13] = [
    "input", "sample", "example", "test", "case", "board", "copy", "입력", "예제", "복사", "入力",
    "例", "样例",
];
const OUTPUT_WORDS: [&str; 7] = ["output", "answer", "expected", "출력", "정답", "出力", "输出"];

/// Whether a line is a sample's heading, such as `Sample Input 1`, and nothing else. No damage turns
/// a row into these words, so such a line may be skipped where no other may.
pub(crate) fn is_label(line: &Line) -> bool {
    let text = line.bare().to_lowercase();
    let is_numbering = |c: char| c.is_ascii_digit() || " #:".contains(c);
    let numbered = text.trim_end_matches(is_numbering).trim_start_matches(['#', ' ']);
    let mut rest = numbered;
    let known = || INPUT_WORDS.iter().chain(&OUTPUT_WORDS);
    while let Some(after) = known().find_map(|word| rest.strip_prefix(word)) {
        rest = after.trim_start_matches(is_numbering);
    }
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    rest.is_empty() && !numbered.is_empty() && numbers.count() <= 1 && !text.ends_with('#')
}

/// Whether words announce an answer.
pub(crate) fn mentions_output(line: &Line) -> bool {
    let heading = line.text().to_lowercase();
    OUTPUT_WORDS.iter().any(|word| heading.contains(word))
}

/// Whether a line holds a number and nothing of a board: `-1`, `ans : 3` or `-> 3`.
pub(crate) fn is_numeric_answer(line: &Line) -> bool {
    let text = line.bare();
    text.ends_with(|last: char| last.is_ascii_digit()) && !text.contains(['.', '#', '*', '['])
}

pub(crate) fn is_move_list(line: &Line) -> bool {
    words(line.text()).all(|word| word.chars().all(|character| "UDLR".contains(character)))
}
