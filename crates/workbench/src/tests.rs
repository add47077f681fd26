//! The calls without a server. `tests/ui` tries them over HTTP.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use super::calls::Queue;
use super::calls::{CALLS, JSON_LINES, Reply, call};
use super::job::{CallError, Job};
use tiltwise_core::format::read_levels;
use tiltwise_core::runtime::{Context, Options};
use tiltwise_core::testing::catalogues;
use tiltwise_core::text::Locale;

/// The result of a call, and the lines that it sent first.
fn ask(name: &str, request: &Value, context: Context) -> (Result<Reply, CallError>, Vec<u8>) {
    let lines = RefCell::new(Vec::new());
    let job = Job { context, most_cells: 400, locale: Locale::En, notify: &|line| lines.borrow_mut().extend(line) };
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
        "tight": false, "curve": false, "count": 1,
    });
    for (name, effort) in CALLS {
        let reply = ask(name, &request, whole_budget()).0.unwrap();
        assert_eq!(reply.content_type == JSON_LINES, effort == Queue::FirstTry, "{name}");
    }
    assert!(matches!(ask("opened", &request, whole_budget()).0, Err(CallError::Refused(_))));
    let (_, lines) = ask("study", &request, whole_budget());
    let lines = serde_json::Deserializer::from_slice(&lines).into_iter().map(Result::unwrap);
    let par =
        json!({ "status": "solved", "length": 1, "moves": "R", "optimal": true, "lower_bound": 1 });
    let known = lines.map(|line: Value| [line["par"].clone(), line["count"].clone()]);
    assert_eq!(Vec::from_iter(known), [[par.clone(), Value::Null], [par, json!(2)]]);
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

#[test]
fn a_swarm_with_a_hole_is_gathered_whole_and_its_par_is_not_claimed() {
    // Thirteen moves to the right drop all but one, which the goal accepts.
    let request = json!({ "text": format!("rules: gather\n......{}O", "o".repeat(14)) });
    let answer = |name| {
        let reply = ask(name, &request, whole_budget()).0.unwrap();
        serde_json::from_slice::<Value>(&reply.bytes).unwrap()
    };
    let scene = &answer("read")["scene"];
    assert!(scene["isSwarm"] == true && scene["mayLoseParticles"] == true);
    assert_eq!(answer("solve")["answer"]["moves"], "L".repeat(19));
    assert_eq!(answer("advice")["answer"]["text"], "Hint: Left. You can win in 19 moves or fewer.");

    let request = json!({ "text": format!("rules: gather\nedge: fall\n{}", "o".repeat(14)) });
    let refusal = ask("solve", &request, whole_budget()).0.err().unwrap().to_string();
    assert!(refusal.ends_with("every move takes a particle off the board"), "{refusal}");
    let advice = ask("advice", &request, whole_budget()).0.unwrap().bytes;
    assert!(String::from_utf8(advice).unwrap().contains("You can win in 13 moves."));
}

fn opened(bytes: &[u8]) -> Result<Vec<String>, CallError> {
    let job = Job { context: whole_budget(), most_cells: 400, locale: Locale::En, notify: &drop };
    let reply: Value = serde_json::from_slice(&call("open", bytes, &job)?.bytes).unwrap();
    Ok(serde_json::from_value(reply["levels"].clone()).unwrap())
}

#[test]
fn a_pack_opens_as_the_texts_that_its_author_wrote() {
    let levels = [
        "; The pack\n---\n; One\ngoal: cover\nR.r\n; Below\n",
        "title: Faulty\ngoal: cover\nR?r\n",
        "3 5\n#####\n#ORB#\n#####\n",
    ];
    let file = format!("\u{feff}---\n{}\n---\n\n", levels.join("\n---\n")).replace('\n', "\r\n");
    assert_eq!(opened(file.as_bytes()).unwrap(), levels);
    let short = opened(format!("3\n{0}{0}", levels[2]).as_bytes()).unwrap();
    assert!(short.len() == 3 && short[2].starts_with("; this line promises 3 boards"), "{short:?}");
}

/// Every sample of every format, and every input that a release got wrong.
fn sample_files() -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
    let folder = |name| {
        std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name)).unwrap()
    };
    let files = ["tests/formats/samples", "tests/faults/input"].into_iter().flat_map(folder);
    files.map(|file| file.unwrap().path()).map(|path| (path.clone(), std::fs::read(path).unwrap()))
}

#[test]
fn an_opened_file_has_the_same_levels_and_keeps_them_when_saved() {
    let canonical = |bytes: &[u8]| {
        Vec::from_iter(read_levels(bytes).map(|level| level.ok().map(|it| it.to_string())))
    };
    let mut compared = 0;
    for (path, bytes) in sample_files() {
        let Ok(texts) = opened(&bytes) else { continue };
        let each = Vec::from_iter(texts.iter().flat_map(|text| canonical(text.as_bytes())));
        assert_eq!(each, canonical(&bytes), "{path:?}");
        let saved = [texts.join("---\n"), texts.join("---\n")].join("---\n");
        assert_eq!(canonical(saved.as_bytes()), [each.clone(), each].concat(), "{path:?}");
        compared += 1;
    }
    assert!(compared > 30);
}

#[test]
fn no_message_names_a_flag_of_the_command() {
    let squares = [&b"P5 4 2 255\n"[..], &[0, 0, 255, 255].repeat(2)].concat();
    let large = [&b"P5 30 30 255\n"[..], &[255; 900]].concat();
    let typed = ["..#\n#..", "R.r", "R.B\n...", "title: x\nR.r", "0 0 0\n0 0 0", "\0\0R\0"];
    let inputs = typed.into_iter().map(Vec::from).chain([squares, large]);
    for bytes in inputs.chain(sample_files().map(|file| file.1)) {
        let message = |text: &String| {
            let reply = ask("read", &json!({ "text": text }), whole_budget()).0.unwrap();
            let reply: Value = serde_json::from_slice(&reply.bytes).unwrap();
            format!("{text}{}{}", reply["fault"], reply["scene"]["warnings"])
        };
        let said = match opened(&bytes) {
            Ok(texts) => texts.iter().map(message).collect(),
            Err(refusal) => refusal.to_string(),
        };
        assert!(!said.contains("`--"), "{said}");
    }
}
