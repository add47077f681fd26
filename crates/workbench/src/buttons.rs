//! What the page's buttons ask for: a hint, a solution, a picture.

use serde::Deserialize;
use serde_json::{Value, json};

use super::advice::{self, Advice};
use super::job::{CallError, Job, describe_stop, parse_moves, parse_theme, refuse};
use super::spoken;
use tiltwise_core::level::{Level, Status};
use tiltwise_core::text::Locale;
use tiltwise_gather::Obstacle;
use tiltwise_render::{Picture, Style, say};
use tiltwise_results::SolveResult;
use tiltwise_search::{self as search, Outcome};

#[derive(Deserialize)]
pub(crate) struct GameRequest {
    pub(crate) text: String,
    #[serde(default)]
    pub(crate) moves: String,
}

pub(crate) fn advice(request: GameRequest, job: &Job) -> Result<Value, CallError> {
    let (level, moves) = (job.level(&request.text)?, parse_moves(&request.moves)?);
    let rest = level.after_while(&moves, || job.context.check())?;
    let is_playing =
        |rest: &Level| moves.is_empty() || rest.status(&rest.start()) == Status::Playing;
    let rest = rest.ok().filter(is_playing).ok_or_else(|| job.refusal("advice.over"))?;
    let advice = Advice::seek(&rest, &job.context);
    let direction = match advice {
        Advice::Go { direction, .. } => Some(direction.letter()),
        _ => None,
    };
    let text = advice.sentence(&level, moves.len(), job.locale);
    Ok(json!({ "move": direction, "isStuck": advice == Advice::Stuck, "text": text }))
}

/// A solution as in `solve --json`. For a swarm that cannot be gathered, it is the `obstacle` instead:
/// a sentence, and the two cells that are to blame.
pub(crate) fn solve(request: GameRequest, job: &Job) -> Result<Value, CallError> {
    let (level, locale) = (job.level(&request.text)?, job.locale);
    let planned = advice::plan(&level, &job.context);
    let (outcome, obstacle) =
        planned.unwrap_or_else(|| (search::solve_in(&level, &job.context), None));
    match outcome {
        Outcome::Solved(_) => Ok(json!(SolveResult::new(&level, &outcome))),
        Outcome::Unsolvable => match obstacle.or_else(|| advice::obstacle(&level, &job.context)) {
            Some(obstacle) => Ok(json!({ "obstacle": describe(&obstacle, locale) })),
            None => Err(refuse(Advice::Stuck.sentence(&level, 0, locale))),
        },
        Outcome::Unknown(stopped) => Err(refuse(say!(
            locale,
            "advice.no-solution",
            cause = describe_stop(stopped.cause(), locale),
            moves = stopped.lower_bound(),
        ))),
    }
}

fn describe(obstacle: &Obstacle, locale: Locale) -> Value {
    let text = match obstacle.cells().map(|cells| cells.map(|cell| spoken::place(cell, locale))) {
        Some([a, b]) if obstacle.is_unconnected() => {
            say!(locale, "swarm.unconnected", a = a, b = b)
        }
        Some([a, b]) => say!(locale, "swarm.never-meet", a = a, b = b),
        None => say!(locale, "swarm.no-plan", cause = obstacle),
    };
    let cells = Vec::from_iter(obstacle.cells().into_iter().flatten());
    json!({ "text": text, "cells": cells, "isUnconnected": obstacle.is_unconnected() })
}

#[derive(Deserialize)]
pub(crate) struct PictureRequest {
    text: String,
    #[serde(default)]
    moves: String,
    #[serde(rename = "type")]
    file_type: String,
    #[serde(default)]
    steps: bool,
    theme: Option<String>,
}

pub(crate) fn picture(request: PictureRequest, job: &Job) -> Result<Vec<u8>, CallError> {
    let (level, moves) = (job.level(&request.text)?, parse_moves(&request.moves)?);
    let style =
        Style::new(request.file_type.parse()?).theme(parse_theme(request.theme.as_deref())?);
    let picture = if request.steps { Picture::steps } else { Picture::animation };
    Ok(picture(&level, &moves).render(style, job.context.options())?)
}
