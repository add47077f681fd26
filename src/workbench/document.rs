//! The editor's text: reading it, and describing its level to the page.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::edit::Edit;
use super::job::{CallError, Job, MOST_REQUEST_BYTES, parse_theme, refuse};
use super::pack::menu_entry;
use super::{advice, brushes, frames, spoken};
use crate::format::{self, ReadOptions};
use crate::level::Level;
use crate::render::{self, Board, CELL, Canvas, MARGIN, Theme};

const MOST_LISTED: usize = 5000;
/// The cells of a larger board are not named for screen readers.
const MOST_NAMED_CELLS: usize = 4096;

/// The text for the editor of a file that the user chose, which may be a picture.
pub(super) fn open(bytes: &[u8], job: &Job) -> Result<Value, CallError> {
    if let Some(text) = format::decode_text(bytes, ReadOptions::default()) {
        return Ok(json!({ "text": text }));
    }
    let level = job.first_level(bytes).map_err(|error| refuse(error.cause()))?;
    // The reader's warnings become comments above the level.
    let doubts: String =
        level.draft().doubts.0.iter().map(|doubt| format!("; {doubt}\n")).collect();
    Ok(json!({ "text": format!("{doubts}{level}") }))
}

#[derive(Deserialize)]
pub(super) struct Request {
    text: String,
    theme: Option<String>,
    edit: Option<Edit>,
}

/// Applies the edit, if there is one. The reply has the new text, its first level as a scene, its
/// first error, and a list of its levels that is cut short if it grows too long.
pub(super) fn read(request: Request, job: &Job) -> Result<Value, CallError> {
    let theme = parse_theme(request.theme.as_deref())?;
    let text = match request.edit {
        Some(edit) => edit.apply(&request.text, job)?,
        None => request.text,
    };
    let (mut scene, mut fault, mut pack) = (None, None, Vec::new());
    let (mut room, mut is_cut) = (2 * MOST_REQUEST_BYTES, false);
    for level in job.levels(text.as_bytes()) {
        is_cut = room == 0 || pack.len() == MOST_LISTED || job.context.check().is_err();
        match level {
            _ if is_cut => break,
            Ok(level) => {
                if pack.is_empty() && fault.is_none() {
                    scene = Some(describe(&level, theme)?);
                }
                pack.push(menu_entry(&level));
                room = room.saturating_sub(level.width() * level.height() * 4 + 200);
            }
            Err(error) => fault = fault.or(Some(error)),
        }
    }
    if scene.is_none() && fault.is_some() {
        scene = job.sketch(&text, None).ok().map(|it| describe_sketch(&it, theme)).transpose()?;
    }
    let fault = fault.map(
        |fault| json!({ "line": fault.line(), "column": fault.column(), "cause": fault.cause() }),
    );
    let mut answer = json!({ "text": text, "fault": fault, "isCut": is_cut });
    (answer["scene"], answer["pack"]) = (scene.into(), pack.into());
    Ok(answer)
}

/// A level whose only fault is in its portals is shown, so that the editor's tools can mend it.
fn describe_sketch(level: &Level, theme: Theme) -> Result<Value, CallError> {
    let unpaired = Vec::from_iter(brushes::unpaired(level.draft()).map(|it| level.row_column(it)));
    let mut scene = describe(level, theme)?;
    scene["sketch"] = json!({ "text": level.to_string(), "unpaired": unpaired });
    Ok(scene)
}

fn describe(level: &Level, theme: Theme) -> Result<Value, CallError> {
    let canvas = Canvas::new(theme);
    let board = Board::new(level, &canvas)?;
    let mut settings: Map<_, _> = format::settings(level)
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value.into()))
        .collect();
    let number = |number: Option<usize>| number.map(|number| number.to_string());
    let text = |text: Option<&str>| text.map(str::to_owned);
    for (key, value) in [
        ("title", text(level.title())),
        ("author", text(level.author())),
        ("par", number(level.par())),
        ("limit", number(level.limit())),
    ] {
        settings.insert(key.to_owned(), value.unwrap_or_default().into());
    }
    let mut scene = json!({
        "width": level.width(),
        "height": level.height(),
        "cell": CELL,
        "margin": MARGIN,
        "start": frames::start(level, &board),
        "goal": render::describe_goal(level),
        "rules": render::describe_rules(level),
        "settings": settings,
        "warnings": level.warnings(),
        "isSwarm": advice::is_swarm(level),
        "brushes": brushes::describe(level, &canvas),
        "cellNames": cell_names(level),
    });
    // Drawing the ground adds to the definitions, so it comes first.
    scene["ground"] = board.ground().into();
    scene["definitions"] = canvas.definitions().into();
    Ok(scene)
}

fn cell_names(level: &Level) -> Vec<String> {
    if level.width() * level.height() > MOST_NAMED_CELLS {
        return Vec::new();
    }
    let start = level.start();
    level.tiles().map(|(cell, _)| spoken::cell(level, &start, cell)).collect()
}
