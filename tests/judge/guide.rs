//! The learner's guide, in both languages.

use super::common::{self, blocks};
use super::saved;

/// A report without its time, which differs from run to run.
fn timeless(report: &str) -> String {
    let is_time = |word: &&str| {
        word.starts_with(|it: char| it.is_ascii_digit())
            && word.contains('.')
            && !word.ends_with('.')
    };
    let is_accepted = report.lines().count() == 1;
    report.split(' ').filter(|word| !is_accepted || !is_time(word)).collect()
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
