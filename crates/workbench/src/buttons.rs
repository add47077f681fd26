//! What the page's buttons ask for: a hint, a solution, a new level, a picture.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::advice::{self, Advice};
use super::job::{CallError, Job, parse_moves, parse_theme, refuse};
use tiltwise_core::level::{Level, Status};
use tiltwise_design::{self as design, Template};
use tiltwise_render::{Picture, Style};
use tiltwise_results::SolveResult;
use tiltwise_search::{self as search, Outcome};

/// A search for a level that may not exist gives up sooner than other searches.
const GENERATING_TIME: Duration = Duration::from_secs(10);
const MOST_GENERATED: usize = 100;

#[derive(Deserialize)]
pub(crate) struct GameRequest {
    text: String,
    #[serde(default)]
    moves: String,
}

pub(crate) fn advice(request: GameRequest, job: &Job) -> Result<Value, CallError> {
    let (level, moves) = (job.level(&request.text)?, parse_moves(&request.moves)?);
    let rest = level
        .after_while(&moves, || job.context.check().map_err(|stop| job.out_of_budget(stop)))?;
    let is_playing =
        |rest: &Level| moves.is_empty() || rest.status(&rest.start()) == Status::Playing;
    let rest = rest.ok().filter(is_playing).ok_or_else(|| refuse("the game is over"))?;
    let advice = Advice::seek(&rest, &job.context);
    let direction = match advice {
        Advice::Unknown(_) if job.context.is_first_try() => return Err(CallError::NeedsFullBudget),
        Advice::Go { direction, .. } => Some(direction.letter()),
        _ => None,
    };
    let text = advice.sentence(&level, moves.len());
    Ok(json!({ "move": direction, "isStuck": advice == Advice::Stuck, "text": text }))
}

pub(crate) fn solve(request: GameRequest, job: &Job) -> Result<SolveResult, CallError> {
    let level = job.level(&request.text)?;
    if job.context.is_first_try() && advice::is_swarm(&level) {
        // A first try would find a plan, but a needlessly long one.
        return Err(CallError::NeedsFullBudget);
    }
    let planned = advice::plan(&level, job.context.options());
    let (outcome, obstacle) =
        planned.unwrap_or_else(|| (search::solve_in(&level, &job.context), None));
    match outcome {
        Outcome::Solved(_) => Ok(SolveResult::new(&level, &outcome)),
        Outcome::Unsolvable => Err(refuse(obstacle.map_or_else(
            || Advice::Stuck.sentence(&level, 0),
            |obstacle| format!("no plan gathers every particle: {obstacle}"),
        ))),
        Outcome::Unknown(stopped) => {
            Err(job.out_of_budget(format_args!("no solution was found: {stopped}")))
        }
    }
}

#[derive(Deserialize)]
pub(crate) struct GenerateRequest {
    /// A built-in template's name. Without one, `text` is the template.
    template: Option<String>,
    #[serde(default)]
    text: String,
    #[serde(default)]
    kit: String,
    shortest: usize,
    longest: usize,
    unique: bool,
    tight: bool,
    curve: bool,
    count: usize,
    seed: u64,
}

pub(crate) fn generate(wanted: GenerateRequest, job: &Job) -> Result<Value, CallError> {
    if wanted.shortest > wanted.longest {
        return Err(refuse("the least par is above the greatest"));
    }
    let request = design::Request::new()
        .length(wanted.shortest..=wanted.longest)
        .unique(wanted.unique)
        .tight(wanted.tight)
        .curve(wanted.curve && wanted.count > 1)
        .count(wanted.count.clamp(1, MOST_GENERATED))
        .seed(wanted.seed);
    let options = job.context.options().clone().timeout_at_most(GENERATING_TIME);
    let generated = design::generate(&wanted.template(job)?, &request, &options);
    // A pack that the clock has cut short may be complete, but less varied or less evenly spread.
    if job.context.is_first_try() && (generated.stop().is_some() || job.context.check().is_err()) {
        return Err(CallError::NeedsFullBudget);
    }
    // The page numbers these on from the levels that its pack already has.
    let numbered = |(level, number): (&Level, usize)| {
        level.clone().with_title(format!("Level {number}")).to_string()
    };
    let levels = Vec::from_iter(generated.levels().iter().zip(1..).map(numbered));
    match generated.stop() {
        Some(stop) if levels.is_empty() => {
            Err(refuse(format_args!("no such level was found: {stop}")))
        }
        None if levels.is_empty() => Err(refuse("this board and kit make no such level")),
        stop => Ok(json!({
            "levels": levels,
            "stop": stop.map(|stop| stop.to_string()),
            "warnings": generated.warnings(),
        })),
    }
}

impl GenerateRequest {
    fn template(&self, job: &Job) -> Result<Template, CallError> {
        let usual = match &self.template {
            Some(name) => {
                Template::built_in(name).ok_or_else(|| refuse("there is no such template"))?
            }
            None => {
                let level = job.level(&self.text)?;
                match Template::from_pieces(&level) {
                    Some(template) => template.map_err(refuse)?,
                    None => return Template::new(level, &self.kit).map_err(refuse),
                }
            }
        };
        if self.kit.trim().is_empty() {
            Ok(usual)
        } else {
            usual.with_kit(&self.kit).map_err(refuse)
        }
    }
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
