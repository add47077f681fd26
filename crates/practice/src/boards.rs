//! The problems, and a board to show, play and trace.

use serde_json::{Value, json};

use super::Reply;
use super::replay::limits;
use super::request::Request;
use tiltwise_contest::Problem;
use tiltwise_core::level::letters;
use tiltwise_core::runtime::{Context, Options};
use tiltwise_judge::{ENDINGS, Statement, Trace, parse_order};
use tiltwise_render::{Canvas, Ending, colour_name, describe_ending};
use tiltwise_workbench::{WantedFrames, drawing, frames_of};

fn context() -> Context {
    Context::new(&Options::new().threads(1))
}

pub(crate) fn opening(request: &Request) -> Value {
    let describe = |problem: Problem| {
        let statement = Statement::new(problem.into(), request.language);
        let samples = (1..).zip(&statement.samples).map(|(number, sample)| {
            let titles = statement.sample_titles(number);
            json!({ "titles": titles, "input": sample.input, "output": sample.output })
        });
        json!({
            "number": problem.number(),
            "limit": problem.limit(),
            "title": statement.title,
            "rules": statement.rules,
            "sections": statement.sections(),
            "samples": Value::from_iter(samples),
        })
    };
    let limits = limits();
    json!({
        "problems": Problem::ALL.map(describe),
        "endings": Vec::from_iter(ENDINGS.split(", ")),
        "limits": {
            "milliseconds": limits.time.as_millis(),
            "memory": limits.memory,
            "stdout": limits.stdout,
            "stderr": limits.stderr,
        },
    })
}

/// A board is played without the problem's limit, so that a solution beyond it can be seen too.
pub(crate) fn board(request: &Request) -> Reply {
    let (case, canvas) = (request.case()?, Canvas::new(request.theme.parse()?));
    Ok(json!({
        "input": case.input,
        "solution": case.solution_without_limit().as_deref().map(letters),
        "drawing": drawing(&case.level().with_limit(None), &canvas, request.language)?,
    }))
}

pub(crate) fn frames(request: &Request, wanted: &WantedFrames) -> Reply {
    let level = request.case()?.level().with_limit(None);
    Ok(frames_of(&level, wanted, request.language, &context())?)
}

pub(crate) fn trace(request: &Request) -> Reply {
    let (level, locale) = (&request.case()?.level(), request.language);
    let trace = Trace {
        level,
        order: parse_order(&request.order)?,
        locale,
        colour: &|colour| colour_name(level, colour, locale),
        loss: &|loss| describe_ending(level, Ending::Lost(loss), 0, locale),
    };
    let mut text = String::new();
    // The text itself says so if it is cut short.
    let _ = trace.add_to(&mut text, &context());
    Ok(text.trim_start().into())
}
