//! The statements.

use std::fs;

use super::{common, text};

#[test]
fn the_samples_have_the_right_answers_and_show_each_outcome() {
    for problem in ["13459", "13460", "15644", "15653", "16197"] {
        let statement = common::run(&["problem", problem, "--json"], "").json().remove(0);
        let samples = statement["samples"].as_array().unwrap();
        let all = |field| String::from_iter(samples.iter().map(|it| it[field].as_str().unwrap()));
        assert_eq!(common::run(&["answer", problem], all("input")).stdout, all("output"));
        let none = if problem == "13459" { "0" } else { "-1" };
        assert!(["1", none].iter().all(|answer| all("output").lines().any(|line| line == *answer)));
    }
}

#[test]
fn tests_writes_the_same_text_in_either_language() {
    for (language, words) in [("en", "in at most 14 tilts"), ("ko", "14번 이하로")] {
        let (folder, flags) =
            (tempfile::tempdir().unwrap(), ["15644", "--limit", "14", "--lang", language]);
        let printed = common::run(&[&["problem"], &flags[..]].concat(), "").stdout;
        assert!(printed.contains(words), "{printed}");
        let write = |more: &[&str]| {
            let words = [&["tests", "--out", text(folder.path())], &flags[..], more].concat();
            assert_eq!(common::run(&words, "").exit, 0);
        };
        let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
        write(&[]);
        assert_eq!(read("statement"), printed);
        write(&["--package"]);
        assert!(read(&format!("problem_statement/problem.{language}.tex")).contains(words));
        let samples = super::files::inputs(&folder.path().join("data/sample"));
        assert!(samples.iter().all(|path| printed.contains(&fs::read_to_string(path).unwrap())));
        assert_eq!(samples.len(), 3);
    }
}
