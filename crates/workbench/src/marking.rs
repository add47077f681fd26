//! Homework that was handed in: whether a pupil's moves win, and the marks for a spreadsheet.

use serde::Deserialize;
use serde_json::{Value, json};

use super::buttons::GameRequest;
use super::job::{CallError, Job, parse_moves};
use tiltwise_core::text::csv_cell;

/// Whether the moves win, by the plain rules.
pub(crate) fn verify(request: GameRequest, job: &Job) -> Result<Value, CallError> {
    let (level, moves) = (job.level(&request.text)?, parse_moves(&request.moves)?);
    Ok(level.verify_while(&moves, || job.context.check())?.wins().into())
}

#[derive(Deserialize)]
pub(crate) struct Table {
    /// Each cell is a text, a number or null.
    rows: Vec<Vec<Value>>,
}

pub(crate) fn csv(table: Table) -> Value {
    let cell = |value: &Value| match value {
        Value::String(text) => csv_cell(text),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    };
    let line = |row: &Vec<Value>| Vec::from_iter(row.iter().map(cell)).join(",") + "\r\n";
    // Excel reads a file as UTF-8 only if it has a byte order mark.
    json!(format!("\u{feff}{}", String::from_iter(table.rows.iter().map(line))))
}
