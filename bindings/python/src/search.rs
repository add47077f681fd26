//! The searches. Most give the fields of the command's `--json`, as a dict.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::value::RawValue;
use tiltwise::Unfinished;
use tiltwise::contest::{self, AnswerError};
use tiltwise::gather::{Request, RequestError};
use tiltwise_core::level::letters;
use tiltwise_core::runtime::Context;
use tiltwise_design::IdleEffort;
use tiltwise_results::{
    AnalysisResult, Answer, CountResult, GatherResult, Named, SolveResult, VerifyResult,
};

use crate::budget::{Arguments, Budget};
use crate::errors::{invalid, unfinished, unreadable};
use crate::level::{self, Level};
use crate::memory::{FOR_COPIES, Text};

const SHORT_TEXT_BYTES: usize = 1 << 16;

type Fields<'py> = PyResult<Bound<'py, PyDict>>;

/// A result whose `level` Python has yet to fill in.
struct Json(String);

fn json(result: impl serde::Serialize, warnings: &[String]) -> Json {
    let text = serde_json::to_string(&Named { level: "", result, warnings });
    Json(text.expect("results have text keys"))
}

/// Plain values skip Python's JSON parser, which for all fields would take as long as a small search.
fn dict<'py>(py: Python<'py>, result: &Json) -> Fields<'py> {
    let fields = PyDict::new(py);
    let values: BTreeMap<&str, &RawValue> =
        serde_json::from_str(&result.0).expect("it is an object");
    for (key, json) in values.into_iter().filter(|field| field.0 != "level") {
        let json = json.get();
        let text = json.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
        if let Some(text) = text.filter(|text| !text.contains('\\')) {
            fields.set_item(key, text)?;
        } else if let Ok(number) = json.parse::<u64>() {
            fields.set_item(key, number)?;
        } else if let Ok(truth) = json.parse::<bool>() {
            fields.set_item(key, truth)?;
        } else {
            fields
                .set_item(key, py.import("tiltwise._results")?.call_method1("decode", (json,))?)?;
        }
    }
    Ok(fields)
}

fn fields<'py>(
    py: Python<'py>,
    level: &Level,
    budget: Arguments<'py>,
    search: impl Fn(&tiltwise::Level, &Context) -> Json + Send + Sync + 'static,
) -> Fields<'py> {
    let level = level.with_room(FOR_COPIES)?.clone();
    let work = move |context: &Context| search(&level, context);
    dict(py, &Budget::new(py, budget)?.try_then_run(work)?)
}

#[pyfunction]
pub fn solve<'py>(
    py: Python<'py>,
    level: &Level,
    quick: bool,
    budget: Arguments<'py>,
) -> Fields<'py> {
    let solve = if quick { tiltwise_search::solve_quick_in } else { tiltwise_search::solve_in };
    fields(py, level, budget, move |level, context| {
        json(SolveResult::new(level, &solve(level, context)), &level.warnings())
    })
}

/// For a contest board: its moves if it is solvable, and its limit. That takes less time than the
/// fields of `solve` would, or releasing the GIL.
#[pyfunction]
pub fn solve_contest<'py>(
    py: Python<'py>,
    level: &Level,
    budget: Arguments<'py>,
) -> PyResult<Option<(Option<String>, Option<usize>)>> {
    Budget::new(py, budget)?;
    let board = level.contest.as_ref().map(|contest| &contest.0);
    Ok(board.map(|board| (board.solve().as_deref().map(letters), board.limit())))
}

#[pyfunction]
pub fn count<'py>(py: Python<'py>, level: &Level, budget: Arguments<'py>) -> Fields<'py> {
    fields(py, level, budget, |level, context| {
        json(CountResult::new(tiltwise_search::count_in(level, context)), &level.warnings())
    })
}

#[pyfunction]
pub fn analyze<'py>(
    py: Python<'py>,
    level: &Level,
    thorough: bool,
    budget: Arguments<'py>,
) -> Fields<'py> {
    let effort = if thorough { IdleEffort::Thorough } else { IdleEffort::Bounded };
    fields(py, level, budget, move |level, context| {
        let found = tiltwise_design::findings_in(level, effort, context, &|_| {});
        json(AnalysisResult::new(&found, usize::MAX), &level.warnings())
    })
}

/// The arguments `at` and `radius`.
type Place = (Option<(usize, usize)>, usize);

fn gathering((at, radius): Place) -> Request {
    let request = Request::new().radius(radius);
    at.into_iter().fold(request, |request, (row, column)| request.at(row, column))
}

/// With a place, the level is a swarm and the moves are its plan.
#[pyfunction]
pub fn verify<'py>(
    py: Python<'py>,
    level: &Level,
    moves: Text,
    place: Option<Place>,
) -> Fields<'py> {
    let (level, moves, request) =
        (level.with_room(FOR_COPIES)?.clone(), level::moves(moves)?, place.map(gathering));
    let work = move |context: &Context| -> Result<Json, RequestError> {
        let verdict = match &request {
            Some(request) => tiltwise_gather::verify_plan(&level, request, &moves, context)?,
            None => level.verify_while(&moves, || context.check()),
        };
        let result = verdict.map(|verdict| VerifyResult::new(&verdict, &moves));
        let answer = result.map_err(|cause| Unfinished { cause, lower_bound: 0 });
        Ok(json(answer.map_or_else(Answer::from, Answer::Complete), &level.warnings()))
    };
    let verified = Budget::new(py, Arguments::default())?.try_then_run(work)?;
    dict(py, &verified.map_err(invalid)?)
}

#[pyfunction]
pub fn gather<'py>(
    py: Python<'py>,
    swarm: &Level,
    place: Place,
    effort: Option<usize>,
    seed: u64,
    budget: Arguments<'py>,
) -> Fields<'py> {
    let request = effort.into_iter().fold(gathering(place).seed(seed), |it, most| it.effort(most));
    let swarm = swarm.with_room(FOR_COPIES)?.clone();
    let planned = Budget::new(py, budget)?.run(move |context, reporter| {
        let reporter = reporter.clone();
        let request =
            request.on_plan(move |plan| reporter.report(&[("length", plan.moves().len() as u64)]));
        tiltwise_gather::gather_in(&swarm, &request, context).map(|found| {
            let result = GatherResult::new(&swarm, &found, &request, context.options());
            json(result, found.warnings())
        })
    })?;
    dict(py, &planned.map_err(invalid)?)
}

#[pyfunction]
pub fn answer<'py>(
    py: Python<'py>,
    problem: &str,
    text: Text,
    budget: Arguments<'py>,
) -> PyResult<String> {
    let problem = tiltwise::cli::parse_problem(problem).map_err(invalid)?;
    let Text(text) = text;
    // Tidy boards are answered with no look at the clock, so a first try must have few of them.
    let (budget, is_short) = (Budget::new(py, budget)?, text.len() <= SHORT_TEXT_BYTES);
    let work = move |context: &Context| contest::answer(problem, &text, context.options());
    let answered = if is_short {
        budget.try_then_run(work)
    } else {
        budget.run(move |context, _| work(context))
    };
    answered?.map_err(|error| match error {
        AnswerError::Invalid(error) => unreadable(error),
        AnswerError::Unfinished(stopped) => unfinished(stopped),
        other => invalid(other),
    })
}
