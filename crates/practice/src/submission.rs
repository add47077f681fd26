//! Judges a program, a pass at a time.

use serde::Deserialize;
use serde_json::json;

use super::replay::{Outcome, Record, Task, limits};
use super::request::Request;
use super::{Reply, verdicts};
use tiltwise_contest::Problem;
use tiltwise_core::runtime::Options;
use tiltwise_judge::{Plan, Report, Suite, judge};

/// The command's usual one.
const SEED: u64 = 0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Update {
    /// It starts a new submission.
    source: Option<String>,
    /// Those that the page has made since the last pass.
    runs: Vec<(Task, Outcome)>,
    is_thorough: bool,
}

#[derive(Default)]
pub(crate) struct Submissions {
    /// Making a suite takes longer than judging a quick program.
    suites: Vec<Suite>,
    record: Option<Record>,
}

impl Submissions {
    pub(crate) fn suite(&mut self, problem: Problem) -> &Suite {
        let known = self.suites.iter().position(|suite| suite.variant().problem == problem);
        let index = known.unwrap_or_else(|| {
            self.suites.push(Suite::new(problem.into(), SEED, &[]));
            self.suites.len() - 1
        });
        &self.suites[index]
    }

    /// Replies with the verdict, or else with the runs that are `wanted` next.
    pub(crate) fn judge(&mut self, request: &Request, update: Update) -> Reply {
        let record = update.source.map(Record::new).or(self.record.take());
        let mut record = record.ok_or("no program was submitted")?;
        update.runs.into_iter().for_each(|(task, outcome)| record.add(task, outcome));
        let (suite, pass) = (self.suite(request.problem()?), record.pass());
        // Brute force takes longer here than in the command, and the page has a button to stop it.
        let plan = Plan { thorough: update.is_thorough, whole_core: true, marks: false };
        let options = Options::new().threads(1);
        let locale = request.language;
        if let Ok(judgement) = judge(suite, &pass, plan, &options, &|stage| pass.note(stage)) {
            let report = Report { suite, judgement, limits: limits(), seed: SEED, locale };
            return Ok(json!({ "verdict": verdicts::of_report(report) }));
        }
        let reply = {
            let state = pass.state();
            json!({ "wanted": state.wanted, "stage": state.stage.map(|stage| stage.text(locale)) })
        };
        self.record = Some(record);
        Ok(reply)
    }
}
