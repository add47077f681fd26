//! What the `tests` command writes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

use super::{common, refusal, saved, text};

fn written(arguments: &[&str]) -> TempDir {
    // Kattis allows only small letters and digits in a package's name.
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("problem");
    let run = common::run(&[&["tests", "--out", text(&out)], arguments].concat(), "");
    assert_eq!(run.exit, 0, "{}", run.stderr);
    folder
}

pub(super) fn inputs(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut inputs: Vec<_> = paths.filter(|path| text(path).ends_with(".in")).collect();
    inputs.sort();
    inputs
}

fn joined(inputs: &[PathBuf], extension: &str) -> String {
    inputs.iter().map(|path| fs::read_to_string(path.with_extension(extension)).unwrap()).collect()
}

#[test]
fn the_files_are_the_judges_tests_with_their_answers() {
    let folder = written(&["16197", "--seed", "5"]);
    let inputs = inputs(&folder.path().join("problem"));
    let all = joined(&inputs, "in");
    assert_eq!(common::run(&["answer", "16197"], &all).stdout, joined(&inputs, "out"));

    let (_log_folder, log) = saved("log", "");
    let entry = ["sh", "-c", "tee -a \"$1\" | \"$0\" answer 16197", env!("CARGO_BIN_EXE_tiltwise")];
    let flags = ["16197", "--seed", "5", "--threads", "1", "--thorough", "--"];
    super::judged(&[&flags[..], &entry, &[&log]].concat());
    assert_eq!(fs::read_to_string(log).unwrap(), all);
}

#[test]
fn other_tests_are_replaced_only_by_force_and_other_files_stay() {
    let folder = written(&["13460"]);
    let out = folder.path().join("problem");
    fs::write(out.join("sample-1.in"), "mine").unwrap();
    let before = inputs(&out);
    let again = ["tests", "16197", "--out", text(&out), "--force"];
    assert!(refusal(&again[..4]).contains("--force"));
    assert_eq!(inputs(&out), before);
    assert_eq!(common::run(&again, "").exit, 0);
    let after = inputs(&out);
    assert_eq!((after.len(), after.last()), (before.len(), before.last()));
    assert!(!joined(&after, "in").contains('R'));
}

#[test]
fn a_package_has_every_part() {
    let folder = written(&["15644", "--package"]);
    let package = folder.path().join("problem");
    let read = |part| fs::read_to_string(package.join(part)).unwrap();
    assert!(read("problem.yaml").contains("validation: custom"));
    assert_eq!(read(".timelimit"), "2\n");
    assert!(read("problem_statement/problem.en.tex").contains("Any shortest sequence"));
    assert!(read("input_validators/validate.cpp").contains("int PROBLEM = 15644"));
    assert!(read("submissions/accepted/solution.cpp").contains("int PROBLEM = 15644"));
    assert!(read("output_validators/check/check.cpp").contains("replay"));
    for part in ["data/sample", "data/secret"] {
        let inputs = inputs(&package.join(part));
        assert!(inputs.len() >= 3);
        let answers = common::run(&["answer", "15644"], joined(&inputs, "in")).stdout;
        assert_eq!(answers, joined(&inputs, "ans"));
    }
}

fn tool(folder: &TempDir, name: &str, arguments: &[&str]) -> Output {
    Command::new(name).args(arguments).current_dir(folder).output().unwrap()
}

/// The package's solution for 15644, trying its moves from `R` to `U` and naming them by `letters`.
fn entry(letters: &str) -> String {
    let solution =
        include_str!("../../crates/cli/src/tests/kit/marbles.cpp").replace("13460", "15644");
    let own = ["{-width, width, -1, 1}", "UDLR"];
    assert!(own.iter().all(|part| solution.contains(part)));
    solution.replace(own[0], "{1, -1, width, -width}").replace(own[1], letters)
}

#[test]
#[ignore = "needs oj and g++"]
fn oj_accepts_other_shortest_ways_and_refuses_wrong_ones() {
    let folder = tempfile::tempdir().unwrap();
    let mut write = common::command(&["tests", "15644", "--out", "my tests"]);
    let printed = write.current_dir(&folder).env("SHELL", "sh").output().unwrap().stdout;
    let printed = String::from_utf8(printed).unwrap().replace("COMMAND\n", "./a.out \"$@\"");
    let command = printed.split_once("To run them: ").unwrap().1;
    let oj = |letters: &str, tests: &[&str]| {
        fs::write(folder.path().join("mine.cpp"), entry(letters)).unwrap();
        assert!(tool(&folder, "g++", &["mine.cpp"]).status.success());
        tool(&folder, "sh", &[&["-c", command, "sh"], tests].concat())
    };
    let right = oj("RLDU", &["-j", "2"]);
    assert!(right.status.success(), "{right:?}");
    let wrong = oj("LRDU", &["my tests/001-smallest.in", "my tests/001-smallest.out"]);
    assert!(String::from_utf8_lossy(&wrong.stdout).contains("WA"), "{wrong:?}");
}

#[test]
#[ignore = "needs python3"]
fn the_python_checker_takes_paths_that_are_cut_at_spaces() {
    let folder = tempfile::tempdir().unwrap();
    let (tests, scratch) = (folder.path().join("my  tests"), folder.path().join("a b"));
    assert_eq!(common::run(&["tests", "15644", "--out", text(&tests)], "").exit, 0);
    fs::create_dir(&scratch).unwrap();
    let paths =
        [tests.join("001-smallest.in"), scratch.join("actual.out"), tests.join("001-smallest.out")];
    for (output, is_right) in [("1\nR\n", true), ("1\nL\n", false)] {
        fs::write(&paths[1], output).unwrap();
        let pieces = paths.iter().flat_map(|path| text(path).split_whitespace());
        let checked =
            Command::new("python3").arg(tests.join("check")).args(pieces).output().unwrap();
        assert_eq!(checked.status.success(), is_right, "{checked:?}");
    }
}

#[test]
#[ignore = "needs verifyproblem, g++ and pypy3"]
fn verifyproblem_finds_no_fault_in_a_package() {
    for (problem, limit) in [("15644", "10"), ("16197", "10"), ("16197", "none")] {
        let folder = written(&[problem, "--limit", limit, "--package"]);
        if (problem, limit) == ("16197", "10") {
            let entry = include_str!("entries/opens-a-file.py")
                .replace("sys.stdin = open(\"input.txt\")", "sys.setrecursionlimit(10**6)");
            fs::write(folder.path().join("problem/submissions/accepted/deep.py"), entry).unwrap();
        }
        let others = [("accepted", "RLDU"), ("wrong_answer", "LRDU")];
        for (verdict, letters) in others.into_iter().filter(|_| problem == "15644") {
            let submissions = folder.path().join("problem/submissions").join(verdict);
            fs::create_dir_all(&submissions).unwrap();
            fs::write(submissions.join("other.cpp"), entry(letters)).unwrap();
        }
        // The statement is left out, since checking it takes LaTeX.
        let parts = ["problem", "-p", "config", "data", "validators", "submissions"];
        let output = tool(&folder, "verifyproblem", &parts);
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && said.contains("timelim to 2 secs"), "{output:?}");
    }
}
