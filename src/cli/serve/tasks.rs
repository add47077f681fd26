//! What the page's buttons ask for: a hint, a solution, a new level, a picture.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::document::Job;
use super::frames;
use super::mail::Refusal;
use crate::Outcome;
use crate::cli::advice::{self, Advice};
use crate::design::{self, Template};
use crate::level::Status;
use crate::render::{self, FileType, Shade, Style, Subject};

/// A search for a level that may not exist gives up sooner than other searches.
const GENERATING_TIME: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
pub(super) struct Game {
    text: String,
    #[serde(default)]
    moves: String,
}

pub(super) fn advice(request: Game, job: &Job) -> Result<Option<Value>, Refusal> {
    let (level, moves) = (job.level(&request.text)?, frames::moves(&request.moves)?);
    let (mut position, deadline) = (level.start(), job.options.deadline());
    for &direction in &moves {
        let status;
        (position, status) = level.play(&position, direction);
        match deadline.check() {
            _ if status != Status::Playing => return Err(Refusal::bad("the game is over")),
            Err(_) if job.options.trial => return Ok(None),
            checked => checked?,
        }
    }
    let advice = Advice::seek(&advice::remainder(&level, &position, moves.len()), &job.options);
    let direction = match advice {
        Advice::Unknown(_) if job.options.trial => return Ok(None),
        Advice::Go { direction, .. } => Some(direction.letter()),
        _ => None,
    };
    let text = advice.sentence(&level, moves.len());
    Ok(Some(json!({ "move": direction, "isStuck": advice == Advice::Stuck, "text": text })))
}

pub(super) fn solve(request: Game, job: &Job) -> Result<Option<Value>, Refusal> {
    let level = job.level(&request.text)?;
    if job.options.trial && advice::is_swarm(&level) {
        // A plan that is made in haste is long.
        return Ok(None);
    }
    match advice::winning_moves(&level, &job.options) {
        Outcome::Solved(solution) => Ok(Some(json!({ "moves": solution.to_string() }))),
        Outcome::Unsolvable => Err(Refusal::bad(Advice::Stuck.sentence(&level, 0))),
        Outcome::Unknown(_) if job.options.trial => Ok(None),
        Outcome::Unknown(stopped) => {
            Err(Refusal::bad(format_args!("no solution was found: {stopped}")))
        }
    }
}

#[derive(Deserialize)]
pub(super) struct Wish {
    /// A built-in template's name. Without one, `text` is the template.
    template: Option<String>,
    #[serde(default)]
    text: String,
    #[serde(default)]
    kit: String,
    shortest: usize,
    longest: usize,
    unique: bool,
    seed: u64,
}

pub(super) fn generate(wish: Wish, job: &Job) -> Result<Option<Value>, Refusal> {
    if wish.shortest > wish.longest {
        return Err(Refusal::bad("the least par is above the greatest"));
    }
    let request = design::Request::new()
        .length(wish.shortest..=wish.longest)
        .unique(wish.unique)
        .count(1)
        .seed(wish.seed);
    let options = job.options.clone().timeout_at_most(GENERATING_TIME);
    let generated = design::generate(&wish.template(job)?, &request, &options);
    match (generated.levels().first(), generated.stop()) {
        (Some(level), _) => Ok(Some(json!({ "text": level.to_string() }))),
        (None, Some(_)) if job.options.trial => Ok(None),
        (None, Some(stop)) => Err(Refusal::bad(format_args!("no such level was found: {stop}"))),
        (None, None) => Err(Refusal::bad("this board and kit make no such level")),
    }
}

impl Wish {
    fn template(&self, job: &Job) -> Result<Template, Refusal> {
        let usual = match &self.template {
            Some(name) => {
                Template::built_in(name).ok_or_else(|| Refusal::bad("there is no such template"))?
            }
            None => {
                let level = job.level(&self.text)?;
                match Template::from_pieces(&level) {
                    Some(template) => template.map_err(Refusal::bad)?,
                    None => return Template::new(level, &self.kit).map_err(Refusal::bad),
                }
            }
        };
        if self.kit.trim().is_empty() {
            Ok(usual)
        } else {
            usual.with_kit(&self.kit).map_err(Refusal::bad)
        }
    }
}

#[derive(Deserialize)]
pub(super) struct Picture {
    text: String,
    #[serde(default)]
    moves: String,
    #[serde(rename = "type")]
    file_type: FileType,
    #[serde(default)]
    steps: bool,
    #[serde(default)]
    theme: Shade,
}

pub(super) fn picture(request: Picture, job: &Job) -> Result<Vec<u8>, Refusal> {
    let (level, moves) = (job.level(&request.text)?, frames::moves(&request.moves)?);
    let style = Style {
        file_type: request.file_type,
        theme: request.theme.theme(),
        scale: 1.0,
        speed: 1.0,
    };
    let subject = if request.steps { Subject::Steps } else { Subject::Animation };
    render::render(subject(&level, &moves), style, &job.options).map_err(Refusal::bad)
}
