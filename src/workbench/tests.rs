//! The calls without a server. `tests/ui` tries them over HTTP.

use std::cell::RefCell;
use std::time::Duration;

use serde_json::{Value, json};

use super::calls::{CALLS, Effort, JSON_LINES, Reply, call};
use super::job::{CallError, Job};
use crate::runtime::{Context, Options};

/// The result of a call, and the lines that it sent first.
fn ask(name: &str, request: &Value, context: Context) -> (Result<Reply, CallError>, Vec<u8>) {
    let lines = RefCell::new(Vec::new());
    let job = Job { context, most_cells: 400, notify: &|line| lines.borrow_mut().extend(line) };
    (call(name, request.to_string().as_bytes(), &job), lines.take())
}

fn whole_budget() -> Context {
    Context::new(&Options::new().threads(1))
}

#[test]
fn every_listed_call_is_answered_and_no_other() {
    let request = json!({
        "text": "goal: cover\nR.r", "moves": "", "from": 1, "type": "svg",
        "template": "thinkfun", "shortest": 1, "longest": 9, "unique": false, "seed": 0,
        "count": 1,
    });
    for (name, effort) in CALLS {
        let reply = ask(name, &request, whole_budget()).0.unwrap();
        assert_eq!(reply.content_type == JSON_LINES, effort == Effort::Search, "{name}");
    }
    assert!(matches!(ask("opened", &request, whole_budget()).0, Err(CallError::Refused(_))));
    let (_, lines) = ask("study", &request, whole_budget());
    let lines = serde_json::Deserializer::from_slice(&lines).into_iter().map(Result::unwrap);
    let par = json!({ "status": "solved", "moves": "R" });
    let expected = [json!({ "par": par }), json!({ "par": par, "count": 2 })];
    assert_eq!(lines.collect::<Vec<Value>>(), expected);
}

#[test]
fn only_a_first_try_asks_for_a_larger_budget() {
    let request = json!({ "text": "goal: cover\nR..\n..r", "moves": "R" });
    let options = Options::new().threads(1).timeout(Duration::ZERO);
    let first_try = Context::first_try(&options, 1 << 20, Duration::ZERO);
    assert!(matches!(ask("advice", &request, first_try).0, Err(CallError::NeedsFullBudget)));
    let last_try = ask("advice", &request, Context::new(&options)).0;
    assert!(matches!(last_try, Err(CallError::Refused(reason)) if reason == "the time ran out"));
}
