//! The results of a class as a table: for a terminal, and as CSV.

use unicode_width::UnicodeWidthStr;

use super::row::Row;
use crate::output::{Paint, padded};
use tiltwise_core::text::csv_cell;
use tiltwise_judge::{Locale, say};

/// Excel reads a file as UTF-8 only if it has a byte order mark.
const CSV_START: &str =
    "\u{feff}file,verdict,passed,ran,tests,percent,seconds,mistake,board,expected,got\r\n";

/// Rounded down, so that only a full mark is 100.
fn percent(passed: usize, tests: usize) -> f64 {
    (1000 * passed / tests) as f64 / 10.0
}

fn seconds(row: &Row) -> String {
    row.slowest.map_or_else(String::new, |time| format!("{:.3}", time.as_secs_f64()))
}

pub(super) fn csv(rows: &[Row], tests: usize) -> String {
    let line = |row: &Row| {
        let mark = row.mark.map_or(format!(",,{tests},"), |(passed, ran)| {
            format!("{passed},{ran},{tests},{}", percent(passed, tests))
        });
        let texts = [&row.mistake].into_iter().chain(&row.board).map(|text| csv_cell(text));
        let texts = Vec::from_iter(texts).join(",");
        format!("{},{},{mark},{},{texts}\r\n", csv_cell(&row.name), row.verdict, seconds(row))
    };
    rows.iter().map(line).fold(CSV_START.to_owned(), |table, line| table + &line)
}

pub(super) fn text(rows: &[Row], tests: usize, locale: Locale, paint: Paint) -> String {
    let cells = |row: &Row| {
        let at_least = if row.is_partial(tests) { "+" } else { "" };
        let share = row.mark.map(|mark| format!("{}%{at_least}", percent(mark.0, tests)));
        let size = row.board[0].lines().next().unwrap_or_default().replace(' ', "x");
        [row.name.clone(), row.label.clone(), share.unwrap_or_default(), seconds(row), size]
    };
    let titles = ["class.entry", "class.verdict", "class.share", "class.seconds", "class.board"];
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
    let accepted = rows.iter().filter(|row| row.verdict == "accepted").count();
    let summary =
        say!(locale, "class.summary", accepted = accepted, entries = rows.len(), tests = tests);
    text += &format!("\n{summary}\n");
    text.extend(
        rows.iter().any(|row| row.is_partial(tests)).then(|| say!(locale, "class.partial") + "\n"),
    );
    text
}
