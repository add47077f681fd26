//! The editor's text: reading it, and describing its level to the page.

use serde::Deserialize;
use serde_json::{Value, json};

use super::edit::Edit;
use super::job::{CallError, Job, MOST_REQUEST_BYTES, parse_theme, refuse};
use super::texts::{level_texts, warnings};
use super::wording::without_flags;
use super::{advice, brushes, frames, spoken};
use tiltwise_core::format::{self, ReadError};
use tiltwise_core::level::{Level, Preset};
use tiltwise_render::{self as render, Board, CELL, Canvas, FileType, MARGIN, Picture, Theme};

/// A small file may stand for large boards.
const MOST_OPENED_BYTES: usize = 4 * MOST_REQUEST_BYTES;
/// The cells of a larger board are not named for screen readers.
const MOST_NAMED_CELLS: usize = 4096;

/// The text of each level in a file or a paste, which may be a picture.
pub(crate) fn open(bytes: &[u8], job: &Job) -> Result<Value, CallError> {
    let (mut levels, mut size) = (Vec::new(), 0);
    for level in level_texts(bytes, job.reading()) {
        job.context.check()?;
        let text = level.map_err(|fault| refuse(without_flags(fault.cause())))?.text;
        size += text.len();
        if size > MOST_OPENED_BYTES {
            return Err(refuse("these levels are too large for the workbench: open fewer at once"));
        }
        levels.push(text);
    }
    Ok(json!({ "levels": levels }))
}

#[derive(Deserialize)]
pub(crate) struct Request {
    text: String,
    theme: Option<String>,
    edit: Option<Edit>,
}

/// Applies the edit, if there is one. The reply has the new text, and its first level as a scene or
/// a fault. `isSeveral` says that more levels follow, so that the page should `open` the text.
pub(crate) fn read(request: Request, job: &Job) -> Result<Value, CallError> {
    let theme = parse_theme(request.theme.as_deref())?;
    let text = match request.edit {
        Some(edit) => edit.apply(&request.text, job)?,
        None => request.text,
    };
    let mut chunks = format::split(text.as_bytes(), job.reading(), 0);
    let level = chunks.next().expect("every input gives a level or an error").parse(job.reading());
    let mut answer = json!({ "text": text, "isSeveral": chunks.next().is_some() });
    (answer["scene"], answer["fault"]) = match level {
        Ok(level) => (describe(&level, &text, theme)?, Value::Null),
        Err(fault) => {
            let sketch = job.sketch(&text, None).ok().map(|it| describe_sketch(&it, &text, theme));
            (sketch.transpose()?.into(), describe_fault(&fault, &text, job))
        }
    };
    Ok(answer)
}

fn describe_fault(fault: &ReadError, text: &str, job: &Job) -> Value {
    let has_only_walls_and_floor = text.contains('.') && !text.contains(char::is_alphabetic);
    let is_maze = has_only_walls_and_floor && job.sketch(text, Some(Preset::Gather)).is_ok();
    let cause = match is_maze {
        true => "this maze has no pieces or rules yet: choose a preset under Rules".to_owned(),
        false => without_flags(fault.cause()),
    };
    json!({ "line": fault.line(), "column": fault.column(), "cause": cause, "isMaze": is_maze })
}

/// A level whose only fault is in its portals is shown, so that the editor's tools can mend it.
fn describe_sketch(level: &Level, text: &str, theme: Theme) -> Result<Value, CallError> {
    let unpaired = Vec::from_iter(brushes::unpaired(level.draft()).map(|it| level.row_column(it)));
    let mut scene = describe(level, text, theme)?;
    scene["sketch"] = json!({ "unpaired": unpaired });
    Ok(scene)
}

fn describe(level: &Level, written: &str, theme: Theme) -> Result<Value, CallError> {
    let canvas = Canvas::new(theme);
    let board = Board::new(level, &canvas)?;
    let number = |number: Option<usize>| number.map(|it| it.to_string()).unwrap_or_default();
    let mut settings = format::settings(level);
    settings.extend([
        ("title", level.title().unwrap_or_default().to_owned()),
        ("author", level.author().unwrap_or_default().to_owned()),
        ("par", number(level.par())),
        ("limit", number(level.limit())),
    ]);
    let mut scene = json!({
        "level": level.to_string(),
        "width": level.width(),
        "height": level.height(),
        "cell": CELL,
        "margin": MARGIN,
        "start": frames::start(level, &board),
        "goal": render::describe_goal(level),
        "rules": render::describe_rules(level),
        "settings": Value::from_iter(settings),
        "warnings": warnings(written, level),
        "isSwarm": advice::is_swarm(level),
        "mayLoseParticles": advice::may_lose_particles(level),
        "pixelWarnings": Picture::start(level).warnings(FileType::Png),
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
