//! What a learner is told.

use super::{TILTWISE, common, judged};

/// The report on a shell script, in which `$0` is tiltwise.
fn report(flags: &[&str], script: &str) -> String {
    common::run(&[&["judge"], flags, &["--", "sh", "-c", script, TILTWISE]].concat(), "").stdout
}

#[test]
fn the_report_has_the_board_both_outputs_the_steps_and_a_guess() {
    let entry = "echo thinking >&2; exec \"$0\" answer 13460";
    let run = common::run(&["judge", "15653", "--", "sh", "-c", entry, TILTWISE], "");
    assert_eq!(run.exit, 1);
    let parts = ["Wrong answer", "Got:\n-1\n", "error:\nthinking\n", "11. ", "stop after 10 moves"];
    assert!(parts.iter().all(|part| run.stdout.contains(part)), "{}", run.stdout);
    let section = |title| run.stdout.split(title).nth(1).unwrap().split("\n\n").next().unwrap();
    let answer = common::run(&["answer", "15653"], section("Input:\n"));
    assert_eq!(answer.stdout.trim(), section("Expected:\n"));
}

#[test]
fn the_likely_mistake_comes_before_the_board_in_the_language_that_is_asked_for() {
    let entry = "exec \"$0\" answer 15653";
    let english = report(&["13460"], entry);
    assert!(english.find("Does it print -1 where").unwrap() < english.find("Input:").unwrap());
    let korean = report(&["13460", "--lang", "ko"], entry);
    assert!(korean.starts_with("틀렸습니다") && korean.contains("출력하나요?"), "{korean}");
    assert!(!korean.replace('x', "").contains(|it: char| it.is_ascii_lowercase()), "{korean}");
    #[cfg(target_os = "linux")]
    {
        let mut judge = common::command(&["judge", "13460", "--", "sh", "-c", entry, TILTWISE]);
        judge.env_remove("LANGUAGE").env("LC_ALL", "ko_KR.UTF-8");
        assert_eq!(String::from_utf8(judge.output().unwrap().stdout).unwrap(), korean);
    }
}

#[test]
fn a_program_that_ignores_its_input_is_told_so_and_shown_a_board_only_if_it_read_one() {
    for (entry, fact) in [
        ("echo $$", "did not read standard input"),
        ("\"$0\" answer 13460 levels/marbles.txt", "did not read standard input"),
        ("cat >/dev/null; echo -1", "reads its input, but always prints `-1`"),
        ("cat /dev/stdin >/dev/null", "reads its input, but prints nothing"),
        ("read line; exit 4", "crashes in the same way"),
    ] {
        let text = report(&["13460"], entry);
        assert!(text.contains(&format!("Your program {fact}")) && !text.contains(".txt"), "{text}");
        assert_eq!(text.contains('#'), !fact.starts_with("did not"), "{text}");
    }
    let result = judged(&["13460", "--", "echo", "1"]);
    assert_eq!((&result["verdict"], &result["got"]), (&"wrong-answer".into(), &"1\n".into()));
    assert_eq!((&result["expected"], &result["ignored_input"]), (&"-1\n".into(), &"unread".into()));
    assert!(result["guess"].is_null());
}

#[test]
fn reading_by_the_name_of_standard_input_counts() {
    let result = judged(&["13460", "--", "head", "-c", "1", "/dev/stdin"]);
    assert!(result["ignored_input"].is_null(), "{result}");
}

#[test]
fn a_board_with_no_solution_shows_each_move_and_why_the_search_ends() {
    let text = report(&["13460"], "\"$0\" answer 13460 | sed s/-1/0/");
    let parts =
        ["prints `0` where -1", "U: nothing moves", "D: red drops, but so does blue", "is empty"];
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn an_accepted_program_that_only_waits_is_not_called_slow() {
    let entry = "read rows columns; [ $rows$columns = 35 ] && mkdir \"$1\" 2>&- && sleep 2.2; \
                 { echo $rows $columns; cat; } | \"$0\" answer 13460";
    let folder = tempfile::tempdir().unwrap();
    let once = folder.path().join("once");
    let words = ["judge", "13460", "--", "sh", "-c", entry, TILTWISE, super::text(&once)];
    let text = common::run(&words, "").stdout;
    assert!(text.contains("The slowest run took") && !text.contains("is slow"), "{text}");
}

#[test]
fn a_trace_keeps_the_coins_apart_and_follows_the_order_of_moves() {
    let board = "3 4\n####\n#oo#\n#..#\n";
    let trace = common::run(&["solve", "--trace=dlru"], board).stdout;
    let parts = ["#0, depth 0: (1, 1) (1, 2)\n  D  (2, 1) (2, 2), queued as #1", "queue is empty"];
    assert!(parts.iter().all(|part| trace.contains(part)), "{trace}");
    let limited = common::run(&["solve", "--trace", "--limit", "1"], board).stdout;
    assert!(limited.contains("#1 took 1 move, which is the limit"), "{limited}");
    assert!(common::refusal(&["solve", "--trace=UDLL"], board).contains("once each"));
}
