use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use super::replay::{Outcome, limits};
use super::{Practice, verdicts};
use tiltwise_contest::{Problem, answer};
use tiltwise_core::runtime::Options;
use tiltwise_core::testing::catalogues;
use tiltwise_core::text::Messages;
use tiltwise_judge::{Entry, Locale, Plan, Report, Run, Suite, judge};

const BOARD: &str = "4 5\n#####\n#R.B#\n##O##\n#####\n";

/// Gives the output for an input.
struct Program<'a>(&'a (dyn Fn(&str) -> String + Sync));

impl Program<'_> {
    fn outcome(&self, input: &str) -> Value {
        let stdout = self.0(input);
        let ending = json!({ "exit": 0 });
        json!({ "ending": ending, "milliseconds": 0, "stdout": stdout, "stderr": "", "hasRead": true })
    }
}

impl Entry for Program<'_> {
    fn run(&self, input: &str, _: Duration, _: &dyn Fn() -> bool) -> io::Result<Option<Run>> {
        Ok(Some(serde_json::from_value::<Outcome>(self.outcome(input))?.into()))
    }

    fn reads(&self, _: &str, _: &dyn Fn() -> bool) -> io::Result<bool> {
        Ok(true)
    }
}

fn ask(practice: &mut Practice, name: &str, request: &Value) -> Result<Value, String> {
    practice.call(name, request.to_string().as_bytes()).map_err(|error| error.to_string())
}

/// The verdict, and how many passes it took with at most `batch` runs after each.
fn submit(
    practice: &mut Practice,
    problem: u32,
    program: &Program,
    batch: usize,
) -> (Value, usize) {
    let mut request = json!({ "problem": problem, "source": "x", "runs": [], "isThorough": false });
    for passes in 1.. {
        let mut reply = ask(practice, "judge", &request).unwrap();
        let Some(wanted) = reply["wanted"].as_array() else {
            return (reply["verdict"].take(), passes);
        };
        let run = |task: &Value| json!([task, program.outcome(task["input"].as_str().unwrap())]);
        (request["source"], request["runs"]) =
            (Value::Null, wanted.iter().take(batch).map(run).collect());
    }
    unreachable!()
}

/// It prints nothing for an input that the judge has rewritten.
fn answers(problem: Problem) -> impl Fn(&str) -> String {
    move |input| answer(problem, input, &Options::new().threads(1)).unwrap_or_default()
}

#[test]
fn passes_of_any_length_give_the_verdict_of_a_judge_that_waits() {
    let (right, limited) = (answers(Problem::MarbleEscape4), answers(Problem::MarbleEscape2));
    let noisy = |input: &str| format!("answer: {}", limited(input));
    let too_small = |input: &str| if input.len() > 60 { "-1".to_owned() } else { right(input) };
    let (suite, practice) =
        (&Suite::new(Problem::MarbleEscape4.into(), 0, &[]), &mut Practice::default());
    for (program, kind) in [
        (Program(&right), "accepted"),
        (Program(&limited), "wrong-answer"),
        (Program(&noisy), "wrong-answer"),
        (Program(&too_small), "wrong-answer"),
    ] {
        let judgement = judge(suite, &program, Plan::default(), &Options::new(), &|_| {}).unwrap();
        let report = Report { suite, judgement, limits: limits(), seed: 0, locale: Locale::En };
        let expected = verdicts::of_report(report);
        assert_eq!(expected["kind"], kind);
        for batch in [7, usize::MAX] {
            assert_eq!(submit(practice, 15653, &program, batch).0, expected);
        }
    }
    // The first pass asks for all the tests.
    assert_eq!(submit(practice, 15653, &Program(&right), usize::MAX).1, 2);
}

#[test]
fn a_run_that_the_judge_repeats_is_made_again() {
    let runs = AtomicUsize::new(0);
    let counts = |_: &str| (runs.fetch_add(1, Ordering::Relaxed) + 100).to_string();
    let (verdict, _) = submit(&mut Practice::default(), 16197, &Program(&counts), usize::MAX);
    assert_eq!(verdict["clues"], json!(["clue.varies"]));
}

#[test]
fn the_printed_tilt_in_which_blue_drops_is_named() {
    let right = answers(Problem::MarbleEscape3);
    let backwards = |input: &str| right(input).replace("\nR\n", "\nL\n");
    let (verdict, _) = submit(&mut Practice::default(), 15644, &Program(&backwards), usize::MAX);
    assert_eq!(verdict["failure"]["input"], "3 5\n#####\n#ROB#\n#####\n");
    assert_eq!(verdict["failure"]["losing"], json!({ "moves": "L", "at": 1 }));
}

#[test]
fn a_typed_board_is_tidied_or_refused_with_its_place() {
    let board = |problem: u32, input: &str| {
        let request = json!({ "problem": problem, "input": input, "theme": "light" });
        ask(&mut Practice::default(), "board", &request)
    };
    for typed in [BOARD.replace('\n', " \r\n"), format!("\u{feff}\n{BOARD}\n"), BOARD[4..].into()] {
        let reply = board(15653, &typed).unwrap();
        assert_eq!([&reply["input"], &reply["solution"]], [BOARD, "RD"]);
    }
    assert!(board(16197, BOARD).unwrap_err().starts_with("3:2: unknown character `R`"));
    assert_eq!(board(15653, &BOARD.repeat(2)).unwrap_err(), "there is more than one board");
    assert!(board(15653, "").is_err() && board(1, BOARD).is_err());
}

#[test]
fn the_trace_is_in_the_language_of_the_page() {
    let request = json!({ "problem": 15653, "input": BOARD, "order": "RLDU", "language": "ko" });
    let trace = ask(&mut Practice::default(), "trace", &request).unwrap();
    let trace = trace.as_str().unwrap();
    assert!(trace.contains("  R  빨간색 (1, 2) 파란색 (1, 3), 큐에 넣음 #1"), "{trace}");
    assert!(!trace.contains(|letter: char| letter.is_ascii_lowercase()), "{trace}");
}

#[test]
fn the_catalogues_have_just_the_words_that_the_page_uses() {
    static MESSAGES: Messages = Messages::new(
        include_str!("../../../web/practice/messages/en.json"),
        include_str!("../../../web/practice/messages/ko.json"),
    );
    catalogues::check(&MESSAGES, &["../../web/practice"], &[]);
}
