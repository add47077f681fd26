//! The editor's text: reading it, and describing its level to the page.

use serde::Deserialize;
use serde_json::{Value, json};

use super::edit::Edit;
use super::job::{CallError, Job, MOST_REQUEST_BYTES, parse_theme, refuse};
use super::texts::{heading_and_levels, rewritten, warnings, with_doubts_of};
use super::wording::without_flags;
use super::{advice, brushes, frames};
use tiltwise_core::format::{self, ReadError};
use tiltwise_core::level::{Level, Preset};
use tiltwise_core::text::Locale;
use tiltwise_render::{self as render, Canvas, FileType, Looks, Note, Picture, Theme, say};

/// A small file may stand for large boards.
const MOST_OPENED_BYTES: usize = 4 * MOST_REQUEST_BYTES;

/// The heading of a file or a paste, which may be a picture, and the text of each level.
pub(crate) fn open(bytes: &[u8], job: &Job) -> Result<Value, CallError> {
    let (heading, levels) = heading_and_levels(bytes, job.reading());
    let texts = levels.map(|level| match level {
        Ok(level) => Ok(Some(level.text)),
        Err(fault) => Err(refuse(without_flags(fault.cause()))),
    });
    Ok(json!({ "heading": heading, "levels": bounded(texts, job)? }))
}

#[derive(Deserialize)]
pub(crate) struct Texts {
    levels: Vec<String>,
}

/// Each level as the engine writes it, with its comments, or null if it has a fault.
pub(crate) fn rewrite(request: Texts, job: &Job) -> Result<Value, CallError> {
    let as_tilt = |text: &String| {
        Ok(job.level(text).ok().map(|level| with_doubts_of(&level, rewritten(text, &level))))
    };
    Ok(json!({ "levels": bounded(request.levels.iter().map(as_tilt), job)? }))
}

/// Collects texts within the job's time, and within the size of a reply.
fn bounded(
    texts: impl Iterator<Item = Result<Option<String>, CallError>>,
    job: &Job,
) -> Result<Vec<Option<String>>, CallError> {
    let mut size = 0;
    let checked = |text: Result<Option<String>, CallError>| {
        job.context.check()?;
        let text = text?;
        size += text.as_ref().map_or(0, String::len);
        if size > MOST_OPENED_BYTES { Err(job.refusal("refusal.too-large")) } else { Ok(text) }
    };
    texts.map(checked).collect()
}

#[derive(Deserialize)]
pub(crate) struct Request {
    text: String,
    theme: Option<String>,
    edit: Option<Edit>,
    /// An earlier text of the level, from before a tool removed its par. A new par takes that line.
    #[serde(default)]
    layout: String,
}

/// Applies the edit, if there is one. The reply has the new text, and its first level as a scene or
/// a fault. `isSeveral` says that more levels follow, so that the page should `open` the text.
pub(crate) fn read(request: Request, job: &Job) -> Result<Value, CallError> {
    let theme = parse_theme(request.theme.as_deref())?;
    let text = match request.edit {
        Some(edit) => edit.apply(&request.text, &request.layout, job)?,
        None => request.text,
    };
    let mut chunks = format::split(text.as_bytes(), job.reading(), 0);
    let level = chunks.next().expect("every input gives a level or an error").parse(job.reading());
    let mut answer = json!({ "text": text, "isSeveral": chunks.next().is_some() });
    (answer["scene"], answer["fault"]) = match level {
        Ok(level) => (describe(&level, &text, theme, job.locale)?, Value::Null),
        Err(fault) => {
            let sketch = job
                .sketch(&text, None)
                .ok()
                .map(|it| describe_sketch(&it, &text, theme, job.locale));
            (sketch.transpose()?.into(), describe_fault(&fault, &text, job))
        }
    };
    Ok(answer)
}

fn describe_fault(fault: &ReadError, text: &str, job: &Job) -> Value {
    let has_only_walls_and_floor = text.contains('.') && !text.contains(char::is_alphabetic);
    let is_maze = has_only_walls_and_floor && job.sketch(text, Some(Preset::Gather)).is_ok();
    let cause = match is_maze {
        true => say!(job.locale, "refusal.bare-maze"),
        false => without_flags(fault.cause()),
    };
    json!({ "line": fault.line(), "column": fault.column(), "cause": cause, "isMaze": is_maze })
}

/// A level whose only fault is in its portals is shown, so that the editor's tools can mend it.
fn describe_sketch(
    level: &Level,
    text: &str,
    theme: Theme,
    locale: Locale,
) -> Result<Value, CallError> {
    let unpaired = Vec::from_iter(brushes::unpaired(level.draft()).map(|it| level.row_column(it)));
    let mut scene = describe(level, text, theme, locale)?;
    scene["sketch"] = json!({ "unpaired": unpaired });
    Ok(scene)
}

fn describe(
    level: &Level,
    written: &str,
    theme: Theme,
    locale: Locale,
) -> Result<Value, CallError> {
    let canvas = Canvas::new(theme);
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
        "goal": render::goal_sentence(level, locale),
        "notes": notes(level, &canvas, locale),
        "rules": render::describe_rules(level, locale),
        "settings": Value::from_iter(settings),
        "warnings": warnings(written, level),
        "isSwarm": advice::is_swarm(level),
        "mayLoseParticles": advice::may_lose_particles(level),
        "pixelWarnings": Picture::start(level).warnings(FileType::Png),
        "brushes": brushes::describe(level, &canvas, locale),
    });
    if let (Value::Object(scene), Value::Object(drawing)) =
        (&mut scene, frames::drawing(level, &canvas, locale)?)
    {
        scene.extend(drawing);
    }
    Ok(scene)
}

/// Each sentence about the board, with the picture of its tile or piece.
fn notes(level: &Level, canvas: &Canvas, locale: Locale) -> Vec<Value> {
    let looks = Looks::of(level);
    let describe = |note: Note| {
        let icon = note.symbol.map(|symbol| render::icon(canvas, &looks, symbol));
        json!({ "icon": icon, "text": note.text })
    };
    render::notes(level, locale).into_iter().map(describe).collect()
}
