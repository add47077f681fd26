//! The reports of `judge` in the manual: the learner's guide, in both languages, and the first steps.

use std::fs;

use super::common::{self, blocks};
use super::saved;

/// A report without its times, which differ from run to run. Only they have three decimals.
fn timeless(report: &str) -> String {
    let is_time = |word: &str| {
        let decimals = word.split_once('.').and_then(|(_, rest)| rest.get(..3));
        decimals.is_some_and(|digits| digits.bytes().all(|it| it.is_ascii_digit()))
    };
    report.split_inclusive([' ', '\n']).filter(|word| !is_time(word)).collect()
}

/// Saves each program, applies each diff to it, and compares each report with the page's.
fn follow(guide: &str, language: &str) {
    let (mut entry, mut problem, mut last) = (String::new(), "", "");
    for (kind, block) in guide.split("```").skip(1).step_by(2).flat_map(|it| it.split_once('\n')) {
        match kind {
            "python" => entry = block.to_owned(),
            "sh" if block.starts_with("tiltwise judge") => problem = &block[15..20],
            "diff" => {
                let side = |left_out: char| -> String {
                    let kept = block.lines().filter(|line| !line.starts_with(left_out));
                    kept.flat_map(|line| [&line[1..], "\n"]).collect()
                };
                assert!(entry.contains(&side('+')), "{block}");
                entry = entry.replace(&side('+'), &side('-'));
            }
            "text" => {
                let (_folder, path) = saved("mine.py", &entry);
                let words = ["judge", problem, "--thorough", "--lang", language, &path];
                assert_eq!(timeless(&common::run(&words, "").stdout), timeless(block));
                last = block;
            }
            _ => {}
        }
    }
    assert_eq!(last.lines().count(), 1, "the guide ends before the entry is accepted");
}

const GUIDES: [&str; 2] =
    [include_str!("../../docs/learning.md"), include_str!("../../docs/learning.ko.md")];

#[test]
#[ignore = "needs python3"]
fn the_guide_leads_from_its_wrong_entries_to_accepted_ones() {
    follow(GUIDES[0], "en");
}

#[test]
#[ignore = "needs python3"]
fn the_guide_does_so_in_korean_too() {
    follow(GUIDES[1], "ko");
}

#[test]
fn both_guides_make_the_same_changes() {
    assert_eq!(blocks(GUIDES[0], "diff"), blocks(GUIDES[1], "diff"));
}

#[test]
#[ignore = "needs python3"]
fn the_guide_to_first_steps_shows_what_the_judge_prints() {
    let page = include_str!("../../docs/first-steps.md");
    let (folder, _) = saved("mine.py", include_str!("../../docs/examples/entries/pupil2.py"));
    let entries = folder.path().join("entries");
    fs::create_dir(&entries).unwrap();
    for entry in fs::read_dir("docs/examples/entries").unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), entries.join(entry.file_name())).unwrap();
    }
    let commands = blocks(page, "sh").into_iter().filter(|it| it.starts_with("tiltwise judge"));
    let reports = commands.map(|command| {
        let mut judge = common::command(&Vec::from_iter(command.split_whitespace().skip(1)));
        timeless(&common::Run::from(judge.current_dir(&folder).output().unwrap()).stdout)
    });
    let shown = Vec::from_iter(blocks(page, "text").into_iter().map(timeless));
    assert!(!shown.is_empty());
    assert_eq!(Vec::from_iter(reports), shown);
}
