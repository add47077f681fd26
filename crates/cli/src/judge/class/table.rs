//! The results of a class as a table: for a terminal, and as CSV.

use std::fmt::Display;

use unicode_width::UnicodeWidthStr;

use super::row::Row;
use crate::output::{Paint, padded};
use tiltwise_core::text::csv_cell;
use tiltwise_judge::{Locale, say};

/// Excel reads a file as UTF-8 only if it has a byte order mark.
const CSV_START: &str = "\u{feff}pupil,id,score,failed_groups,\
    file,verdict,passed,ran,tests,percent,seconds,mistake,board,expected,got\r\n";

fn or_empty(figure: Option<impl Display>) -> String {
    figure.map_or_else(String::new, |figure| figure.to_string())
}

fn seconds(row: &Row) -> String {
    or_empty(row.seconds.map(|seconds| format!("{seconds:.3}")))
}

pub(super) fn csv(rows: &[Row]) -> String {
    let line = |row: &Row| {
        let mark =
            [csv_cell(&row.pupil), csv_cell(&row.id), or_empty(row.score()), row.failed_groups()];
        let entry = [csv_cell(&row.file), row.verdict().to_owned(), or_empty(row.passed())];
        let tests =
            [or_empty(row.result.ran), row.result.tests.to_string(), or_empty(row.percent())];
        let texts = [&row.mistake].into_iter().chain(&row.board).map(|text| csv_cell(text));
        let cells = mark.into_iter().chain(entry).chain(tests).chain([seconds(row)]).chain(texts);
        Vec::from_iter(cells).join(",") + "\r\n"
    };
    rows.iter().map(line).fold(CSV_START.to_owned(), |table, line| table + &line)
}

pub(super) fn text(rows: &[Row], tests: usize, locale: Locale, paint: Paint) -> String {
    let cells = |row: &Row| {
        let has_own_id = !row.id.is_empty() && row.id != row.pupil;
        let pupil =
            if has_own_id { format!("{} ({})", row.pupil, row.id) } else { row.pupil.clone() };
        let size = row.board[0].lines().next().unwrap_or_default().replace(' ', "x");
        [pupil, row.label.clone(), or_empty(row.score()), seconds(row), size]
    };
    let titles = ["class.pupil", "class.verdict", "class.score", "class.seconds", "class.board"];
    let titles = titles.map(|key| say!(locale, key));
    let lines = Vec::from_iter([titles].into_iter().chain(rows.iter().map(cells)));
    let width = |column: usize| lines.iter().map(|line| line[column].width() + 2).max();
    let widths = [0, 1, 2, 3, 4].map(|column| width(column).unwrap_or_default());
    let aligned = |line: &[String; 5]| {
        let cells = line.iter().zip(widths).map(|(text, width)| padded(text, width));
        String::from_iter(cells).trim_end().to_owned()
    };
    let mut text = paint.bold(aligned(&lines[0])) + "\n";
    for (line, row) in lines[1..].iter().zip(rows) {
        text += &format!("{}\n", aligned(line));
        text.extend((!row.mistake.is_empty()).then(|| format!("    {}\n", row.mistake)));
    }
    let accepted = rows.iter().filter(|row| row.verdict() == "accepted").count();
    let summary =
        say!(locale, "class.summary", accepted = accepted, entries = rows.len(), tests = tests);
    text += &format!("\n{summary}\n");
    let count = rows.iter().filter(|row| row.score().is_none_or(|score| score.is_bound)).count();
    text.extend((count > 0).then(|| say!(locale, "class.unmarked", count = count) + "\n"));
    text
}
