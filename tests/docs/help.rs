//! What `-h`, `--help` and the manual page show of each command.

use super::common::run;

const BUDGETS: [&str; 6] =
    ["--threads", "--memory", "--timeout", "--kernel", "--scratch", "--disk"];
const INPUT: [&str; 7] =
    ["--format", "--encoding", "--rules", "--invert", "--cell-pixels", "--threshold", "--level"];

fn commands() -> Vec<String> {
    let help = run(&["-h"], "").stdout;
    let list = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let list = list.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names = list.flat_map(|line| line.split_whitespace().next());
    names.filter(|&name| name != "help").map(str::to_owned).collect()
}

/// Each flag that a help lists, in order, with the heading that it stands under.
fn flags(help: &str) -> Vec<(&str, &str)> {
    let (mut heading, mut flags) = ("", Vec::new());
    for line in help.lines() {
        if !line.starts_with(' ') {
            heading = line.strip_suffix(':').unwrap_or(heading);
        } else if line.starts_with("  -") || line.starts_with("      --") {
            flags.push((heading, line[6..].split([' ', '[']).next().unwrap()));
        }
    }
    flags
}

#[test]
fn own_flags_come_first_and_only_the_long_help_has_the_budgets() {
    let mut with_budgets = 0;
    for command in commands() {
        let [short, long] = ["-h", "--help"].map(|flag| run(&[&command, flag], "").stdout);
        let mut listed = flags(&long);
        for (heading, flag) in &listed {
            assert_eq!(*heading == "Input", INPUT.contains(flag), "{command} {flag}");
            assert_eq!(*heading == "Budgets", BUDGETS.contains(flag), "{command} {flag}");
        }
        let rank = |heading| ["Input", "Budgets"].iter().position(|&shared| shared == heading);
        assert!(listed.is_sorted_by_key(|&(heading, _)| rank(heading)), "{long}");

        let has_budgets = listed.iter().any(|&(heading, _)| heading == "Budgets");
        with_budgets += usize::from(has_budgets);
        listed.retain(|&(heading, _)| heading != "Budgets");
        assert_eq!(flags(&short), listed, "{command}");
        assert_eq!(short.contains("only --help shows the budgets"), has_budgets, "{short}");
    }
    assert!(with_budgets >= 13);
}

#[test]
fn the_manual_page_describes_the_budgets() {
    let page = run(&["man"], "").stdout;
    assert!(page.contains("The most threads to use") && page.contains("The most space to use"));
}
