//! The editor's text: reading it, and describing its level to the page.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::edit::{Brush, Edit};
use super::frames;
use super::mail::{MOST_REQUEST_BYTES, Refusal};
use crate::cli::advice;
use crate::cli::shelf::Shelf;
use crate::design::{GRADED_PACK, Template};
use crate::format::{self, ReadOptions};
use crate::level::{Colour, Level, Preset};
use crate::render::{self, Board, CELL, Canvas, Ink, MARGIN, Shade, words};
use crate::{Options, ReadError, read_levels};

const SAMPLES: &str = include_str!("../../../web/samples.tilt");
const MAZES: [&str; 3] = [
    include_str!("../../../levels/mazes/rooms.tilt"),
    include_str!("../../../levels/mazes/tree.tilt"),
    include_str!("../../../levels/mazes/network.tilt"),
];
const MOST_LISTED: usize = 5000;
const MOST_BRUSH_COLOURS: usize = 24;
/// The cells of a larger board are not named for screen readers.
const MOST_NAMED_CELLS: usize = 4096;

/// What the work for one request may use.
pub(super) struct Job {
    pub(super) options: Options,
    pub(super) most_cells: usize,
    /// Sends news to the page ahead of the answer.
    pub(super) tell: Arc<dyn Fn(Value) + Send + Sync>,
}

impl Job {
    pub(super) fn levels<'a>(
        &self,
        bytes: &'a [u8],
        rules: Option<Preset>,
    ) -> impl Iterator<Item = Result<Level, ReadError>> + use<'a> {
        let (most_cells, memory) = (Some(self.most_cells), self.options.memory_budget() as usize);
        let memory = Some(memory / 2);
        format::read_pack(bytes, ReadOptions { rules, most_cells, memory, ..Default::default() })
    }

    pub(super) fn first(&self, text: &str, rules: Option<Preset>) -> Result<Level, ReadError> {
        self.levels(text.as_bytes(), rules).next().expect("every text gives a level or an error")
    }

    pub(super) fn level(&self, text: &str) -> Result<Level, Refusal> {
        self.first(text, None).map_err(Refusal::bad)
    }
}

fn listed(level: &Level) -> Value {
    json!({ "title": level.title(), "text": level.to_string() })
}

/// What the page starts with.
pub(super) fn opening(file: Option<&Path>, shelf: &Shelf) -> Value {
    let built_in = |text: &str| -> Vec<Value> {
        read_levels(text.as_bytes()).flatten().map(|level| listed(&level)).collect()
    };
    let mut shelves = vec![
        json!({ "name": "Graded pack", "levels": built_in(GRADED_PACK) }),
        json!({ "name": "Other rules", "levels": built_in(SAMPLES) }),
        json!({ "name": "Swarms", "levels": built_in(&MAZES.join("---\n")) }),
    ];
    if let Some(file) = file {
        let name =
            file.file_name().filter(|name| *name != "-").unwrap_or("Standard input".as_ref());
        let mut levels: Vec<_> = shelf.levels.iter().map(listed).collect();
        if let Some(text) = shelf.text.as_deref().filter(|text| text.len() < MOST_REQUEST_BYTES / 2)
        {
            levels[0]["text"] = text.into();
        }
        shelves.insert(0, json!({ "name": name.to_string_lossy(), "levels": levels }));
    }
    json!({
        "shelves": shelves,
        "first": shelf.first,
        "presets": Preset::ALL.map(Preset::name),
        "templates": Template::NAMES,
    })
}

/// The text for the editor of a file that the user chose, which may be a picture.
pub(super) fn open(bytes: &[u8], job: &Job) -> Result<Value, Refusal> {
    if let Some(text) = format::decode_text(bytes, ReadOptions::default()) {
        return Ok(json!({ "text": text }));
    }
    let level = job.levels(bytes, None).next().expect("every file gives a level or an error");
    let level = level.map_err(|error| Refusal::bad(error.cause()))?;
    // The editor shows what is in doubt as comments, above the level.
    let doubts: String =
        level.draft().doubts.0.iter().map(|doubt| format!("; {doubt}\n")).collect();
    Ok(json!({ "text": format!("{doubts}{level}") }))
}

#[derive(Deserialize)]
pub(super) struct Reading {
    text: String,
    #[serde(default)]
    theme: Shade,
    edit: Option<Edit>,
}

/// The text after the edit, if there is one, with its first level and its first fault.
pub(super) fn read(request: Reading, job: &Job) -> Result<Value, Refusal> {
    let text = match request.edit {
        Some(edit) => edit.apply(&request.text, job)?,
        None => request.text,
    };
    let (mut scene, mut fault, mut pack) = (None, None, Vec::new());
    let (deadline, mut room, mut is_cut) = (job.options.deadline(), 2 * MOST_REQUEST_BYTES, false);
    for level in job.levels(text.as_bytes(), None) {
        is_cut = room == 0 || pack.len() == MOST_LISTED || deadline.check().is_err();
        match level {
            _ if is_cut => break,
            Ok(level) => {
                if pack.is_empty() && fault.is_none() {
                    scene = Some(describe(&level, request.theme)?);
                }
                pack.push(listed(&level));
                room = room.saturating_sub(level.width() * level.height() * 4 + 200);
            }
            Err(error) => fault = fault.or(Some(error)),
        }
    }
    let fault = fault.map(
        |fault| json!({ "line": fault.line(), "column": fault.column(), "cause": fault.cause() }),
    );
    let mut answer = json!({ "text": text, "fault": fault, "isCut": is_cut });
    (answer["scene"], answer["pack"]) = (scene.into(), pack.into());
    Ok(answer)
}

fn describe(level: &Level, shade: Shade) -> Result<Value, Refusal> {
    let canvas = Canvas::new(shade.theme());
    let board = Board::new(level, &canvas).map_err(Refusal::bad)?;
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
        "goal": words::goal(level),
        "rules": words::rules(level),
        "settings": settings,
        "warnings": level.warnings(),
        "isSwarm": advice::is_swarm(level),
        "brushes": brushes(level, &canvas),
        "cellNames": cell_names(level),
    });
    // The ground defines shapes, so it comes first.
    scene["ground"] = board.ground().into();
    scene["definitions"] = canvas.definitions().into();
    Ok(scene)
}

fn brushes(level: &Level, canvas: &Canvas) -> Vec<Value> {
    let inks = Ink::all(level);
    let colours = (0..inks.len().min(MOST_BRUSH_COLOURS)).map(Colour::new);
    let brush = |(kind, colour): (Brush, Option<Colour>)| {
        let icon = render::icon(canvas, &inks, kind.symbol(colour)?);
        Some(
            json!({ "kind": kind, "colour": colour.map(|colour| level.colour_name(colour)), "icon": icon }),
        )
    };
    let colours = || [None].into_iter().chain(colours.clone().map(Some));
    Brush::ALL
        .into_iter()
        .flat_map(|kind| colours().map(move |colour| (kind, colour)))
        .filter_map(brush)
        .collect()
}

fn cell_names(level: &Level) -> Vec<String> {
    if level.width() * level.height() > MOST_NAMED_CELLS {
        return Vec::new();
    }
    let start = level.start();
    level.tiles().map(|(cell, _)| words::cell(level, &start, cell)).collect()
}
