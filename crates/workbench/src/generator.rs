//! New levels for the open pack.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::job::{CallError, Job, describe_stop, refuse};
use tiltwise_core::level::Level;
use tiltwise_core::runtime::Stop;
use tiltwise_design::{self as design, Mechanics, Template};
use tiltwise_render::say;

/// A search for a level that may not exist gives up sooner than other searches.
const GENERATING_TIME: Duration = Duration::from_secs(10);
const MOST_GENERATED: usize = 100;

#[derive(Deserialize)]
pub(crate) struct Request {
    /// A built-in template's name. Without one, `text` is the template.
    template: Option<String>,
    #[serde(default)]
    text: String,
    #[serde(default)]
    kit: String,
    /// Words for the mechanics that must act.
    #[serde(default)]
    uses: String,
    shortest: usize,
    longest: usize,
    unique: bool,
    tight: bool,
    curve: bool,
    count: usize,
    seed: u64,
    /// The pack's levels, which are not to be made again.
    #[serde(default)]
    known: Vec<String>,
}

/// The levels that the pack does not have yet.
#[derive(Default)]
struct Found {
    levels: Vec<Level>,
    has_copies: bool,
    stop: Option<Stop>,
    warnings: Vec<String>,
}

pub(crate) fn generate(wanted: Request, job: &Job) -> Result<Value, CallError> {
    if wanted.shortest > wanted.longest {
        return Err(job.refusal("generate.bad-range"));
    }
    let Found { levels, has_copies, stop, warnings } = wanted.find(job)?;
    let stop = stop.map(|stop| describe_stop(stop, job.locale));
    // The page numbers these on from the levels that its pack already has.
    let numbered = |(level, number): (Level, usize)| {
        level.with_title(say!(job.locale, "generate.title", number = number)).to_string()
    };
    let levels = Vec::from_iter(levels.into_iter().zip(1..).map(numbered));
    match stop {
        _ if !levels.is_empty() => {
            Ok(json!({ "levels": levels, "stop": stop, "warnings": warnings }))
        }
        _ if has_copies => Err(job.refusal("generate.only-copies")),
        Some(stop) => Err(refuse(say!(job.locale, "generate.not-found", cause = stop))),
        None => Err(job.refusal("generate.impossible")),
    }
}

impl Request {
    /// Asks for more and more levels, until enough of them are new.
    fn find(&self, job: &Job) -> Result<Found, CallError> {
        let (template, count) = (self.template(job)?, self.count.clamp(1, MOST_GENERATED));
        let known = Vec::from_iter(self.known.iter().filter_map(|text| job.level(text).ok()));
        let request = design::Request::new()
            .length(self.shortest..=self.longest)
            .unique(self.unique)
            .tight(self.tight)
            .curve(self.curve && count > 1)
            .uses(Mechanics::parse(&self.uses).map_err(refuse)?.iter())
            .seed(self.seed);
        request.check(&template).map_err(refuse)?;
        let context = &job.context.with_timeout_at_most(GENERATING_TIME);
        let (mut found, mut asked) = (Found::default(), count);
        loop {
            let request = request.clone().count(asked);
            let made = design::generate_in(&template, &request, context, &|_| {});
            let new = without_copies(made.levels(), &known);
            found.has_copies |= new.len() < made.levels().len();
            found.stop = made.stop();
            if new.len() >= found.levels.len() {
                (found.levels, found.warnings) = (spread(new, count), made.warnings());
            }
            if found.levels.len() == count || found.stop.is_some() || made.levels().len() < asked {
                return Ok(found);
            }
            asked *= 2;
        }
    }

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

/// Those of `made` that are none of `known`, however turned or mirrored.
fn without_copies(made: &[Level], known: &[Level]) -> Vec<Level> {
    let copies = design::near_copies(&[known, made].concat());
    let copies = BTreeSet::from_iter(copies.iter().filter(|it| it.cells == 0).map(|it| it.level));
    let is_new = |(_, index): &(&Level, usize)| !copies.contains(index);
    made.iter().zip(known.len()..).filter(is_new).map(|(level, _)| level.clone()).collect()
}

/// At most `count` of the levels, at even steps from the first to the last, so that a curve stays one.
fn spread(levels: Vec<Level>, count: usize) -> Vec<Level> {
    if levels.len() <= count {
        return levels;
    }
    let place = |index| index * (levels.len() - 1) / (count - 1).max(1);
    (0..count).map(|index| levels[place(index)].clone()).collect()
}
