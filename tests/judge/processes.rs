//! Programs that misbehave.

use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::{TILTWISE, common, judged, refusal, saved};

fn script(flags: &[&str], script: &str) -> Value {
    judged(&[&["13460"], flags, &["--", "sh", "-c", script]].concat())
}

fn assert_all_ended(list: &str) {
    let ids = fs::read_to_string(list).unwrap();
    assert!(!ids.is_empty());
    for id in ids.lines() {
        let probe = Command::new("sh").args(["-c", "kill -0 $0", id]).output().unwrap();
        assert!(!probe.status.success(), "process {id} is still there");
    }
}

#[test]
fn a_right_program_is_accepted() {
    let result = judged(&["15644", "--seed", "7", "--thorough", "--", TILTWISE, "answer", "15644"]);
    assert_eq!(result["verdict"], "accepted");
    assert_eq!(result["passed"], result["tests"]);
    assert!(result["input"].is_null());
}

#[test]
fn a_crash_is_a_runtime_error_even_after_the_right_answer() {
    for entry in ["echo 1; exit 3", "echo 1; kill -SEGV $$"] {
        let result = script(&[], entry);
        assert_eq!((&result["verdict"], &result["passed"]), (&"runtime-error".into(), &0.into()));
    }
}

#[test]
fn looping_and_sleeping_pass_the_time_limit() {
    for entry in ["while :; do :; done", "exec >&- 2>&-; trap '' TERM; sleep 60"] {
        assert_eq!(script(&["--time-limit", "0.2"], entry)["verdict"], "time-limit");
    }
}

#[test]
fn a_board_that_takes_too_long_is_shrunk() {
    let entry = "read rows columns; [ $columns -ge 8 ] && sleep 60; \
                 { echo $rows $columns; cat; } | \"$0\" answer 13460";
    let result = judged(&["13460", "--time-limit", "0.6", "--", "sh", "-c", entry, TILTWISE]);
    assert_eq!((&result["verdict"], &result["minimal"]), (&"time-limit".into(), &true.into()));
    assert_eq!(result["input"].as_str().unwrap().split_whitespace().nth(1), Some("8"));
}

#[test]
fn a_flood_on_either_stream_passes_the_output_limit() {
    for entry in ["yes", "yes >&2"] {
        assert_eq!(script(&["--threads", "1"], entry)["verdict"], "output-limit");
    }
    assert_eq!(script(&["--output-limit", "3"], "echo '1   '")["verdict"], "output-limit");
}

#[test]
fn growing_passes_the_memory_limit() {
    let entry = "text=x; while :; do text=$text$text; done";
    assert_eq!(script(&["--memory-limit", "32M"], entry)["verdict"], "memory-limit");
}

#[test]
fn any_bytes_are_shown_as_text() {
    let entry = r"printf '\377\033[2J'; printf '\033]0;title\007' >&2";
    assert_eq!(script(&[], entry)["got"], "\u{fffd}\u{1b}[2J");
    let run = common::run(&["judge", "13460", "--", "sh", "-c", entry], "");
    assert!(run.stdout.contains(r"\xff") && !run.stdout.contains(['\u{1b}', '\u{7}']));
}

#[test]
fn arguments_meet_no_shell() {
    let result = judged(&["13460", "--", "echo", "$HOME", "a;b", "*", "--seed"]);
    assert_eq!(result["got"], "$HOME a;b * --seed\n");
}

#[test]
#[cfg(target_os = "linux")]
fn no_child_is_left_even_in_a_session_of_its_own() {
    let (_folder, list) = saved("ids", "");
    let entry = "sleep 60 & echo $! >> \"$0\"; setsid sleep 60 & echo $! >> \"$0\"; sleep 0.05";
    assert_eq!(judged(&["13460", "--", "sh", "-c", entry, &list])["verdict"], "wrong-answer");
    assert_all_ended(&list);
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_is_left_after_an_interrupt() {
    for signal in ["INT", "TERM"] {
        let (_folder, list) = saved("ids", "");
        let entry = "setsid sleep 60 & printf '%s\n' $! $$ >> \"$0\"; wait";
        let arguments = ["judge", "13460", "--json", "--", "sh", "-c", entry, &list];
        let judge = common::command(&arguments).spawn().unwrap();
        let started = Instant::now();
        while fs::read(&list).unwrap().is_empty() && started.elapsed().as_secs() < 60 {
            std::thread::sleep(Duration::from_millis(10));
        }
        let id = judge.id().to_string();
        Command::new("sh").args(["-c", "kill -s $0 $1", signal, &id]).status().unwrap();
        let output = judge.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(3));
        assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["status"], "unknown");
        assert_all_ended(&list);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_hang_up_is_ignored_under_nohup() {
    // The entry's parent is the judge.
    let entry = "kill -s HUP $PPID; exec \"$0\" answer 13460";
    let mut nohup = Command::new("nohup");
    nohup.args([TILTWISE, "judge", "13460", "--", "sh", "-c", entry, TILTWISE]);
    assert_eq!(nohup.output().unwrap().status.code(), Some(0));
}

#[test]
fn a_command_that_cannot_start_is_bad_usage() {
    let (_folder, source) = saved("mine.py", "print(1)");
    assert!(refusal(&["judge", "13460", "--", "./no-such-program"]).contains("cannot start"));
    assert!(refusal(&["judge", "13460", "--", &source]).contains("leave out the `--`"));
    assert!(refusal(&["judge", "13460", "--", "sh", "gone.py"]).contains("gone.py"));
    assert!(refusal(&["judge", "13460", "gone.py"]).contains("cannot read"));
    assert!(refusal(&["judge", "1000", "--", "true"]).contains("15653"));
    assert!(refusal(&["judge", "13460"]).contains("required"));
}
