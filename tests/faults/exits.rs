//! Only a run that answered everything, and whose checks all passed, exits 0.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Output};

use crate::budget;
use crate::common::{command, run};

const RIGHT: &str = "par: 1\nrules: thinkfun\nG.O\n";
const WRONG: &str = "par: 2\nrules: thinkfun\nG.O\n";

/// The output's reader is gone before the command has its input.
fn into_closed_pipe(arguments: &[&str], input: &str) -> i32 {
    let mut child = command(arguments).spawn().unwrap();
    drop(child.stdout.take());
    // The command may rightly stop reading early.
    drop(child.stdin.take().unwrap().write_all(input.as_bytes()));
    let done = child.wait_with_output().unwrap();
    assert_eq!(String::from_utf8_lossy(&done.stderr), "");
    done.status.code().unwrap()
}

#[test]
fn a_closed_pipe_hides_no_failure() {
    let many = [RIGHT; 5000].join("---\n");
    assert_eq!(into_closed_pipe(&["solve", "--check"], RIGHT), 0);
    assert_eq!(into_closed_pipe(&["solve", "--check"], WRONG), 1);
    assert_eq!(into_closed_pipe(&["solve", "--check"], &format!("{WRONG}---\n{many}")), 1);
    assert_eq!(into_closed_pipe(&["solve", "--check"], &format!("{many}---\n{WRONG}")), 3);
    assert_eq!(into_closed_pipe(&["verify", "-", "R"], RIGHT), 0);
    assert_eq!(into_closed_pipe(&["verify", "-", "L"], RIGHT), 1);
    assert_eq!(into_closed_pipe(&["convert"], RIGHT), 0);
    assert_eq!(into_closed_pipe(&["convert"], &many), 3);
    assert_eq!(into_closed_pipe(&["judge", "13460", "--", "echo", "0"], ""), 1);
}

#[test]
fn a_par_that_is_proved_wrong_fails_the_check_even_without_an_answer() {
    let file = budget("par-unknown.tilt");
    let done = run(&["solve", "--check", "--json", "--memory", "12M", "--disk", "0", &file], "");
    assert_eq!((done.exit, &done.json()[0]["status"]), (1, &"unknown".into()));
}

/// Sends SIGTERM once the first level is answered, while the second is under way or about to be.
fn terminated(arguments: &[&str], pack: &str) -> Output {
    let mut child = command(arguments).spawn().unwrap();
    child.stdin.take().unwrap().write_all(pack.as_bytes()).unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert!(lines.count() <= 1);
    child.wait_with_output().unwrap()
}

#[test]
fn a_signal_before_the_last_answer_is_no_success() {
    let maze = std::fs::read_to_string("levels/mazes/rooms.tilt").unwrap();
    let pack = ["rules: gather\no.o\n", &maze, &maze].join("---\n");
    let flags = ["gather", "--timeout", "600", "--threads", "2", "--memory", "64M", "--json"];
    assert_eq!(terminated(&flags, &pack).status.code(), Some(3));
    let pack = format!("goal: ?\nR\n---\n{maze}---\n{maze}");
    assert_eq!(terminated(&flags, &pack).status.code(), Some(2));
}

#[test]
fn a_count_that_is_cut_short_keeps_its_finished_depths() {
    let level =
        "goal: none\nR..#..B.\n.G..R...\n#..B..G.\n..R..#..\n.B..G..R\n...#....\nG..R.B..\n";
    let count = |flags: &[&str]| run(&[&["count", "--json", "--disk", "0"], flags].concat(), level);
    let (less, more) = (count(&["--memory", "3M"]), count(&["--memory", "16M"]));
    assert_eq!((less.exit, more.exit), (3, 3));
    let (less, more) = (less.json()[0]["by_depth"].clone(), more.json()[0]["by_depth"].clone());
    let (less, more) = (less.as_array().unwrap(), more.as_array().unwrap());
    assert!(less.len() > 3 && more.len() > less.len() && more.starts_with(less), "{less:?}");
}

#[test]
fn the_cluster_script_leaves_the_budgets_that_the_user_gave() {
    let folder = tempfile::tempdir().unwrap();
    let submit = |program: &str, flags: &[&str]| {
        let slurm = [
            ("SLURM_ARRAY_TASK_ID", "0"),
            ("SHARDS", "1"),
            ("SLURM_CPUS_ON_NODE", "4"),
            ("SLURM_MEM_PER_CPU", "25"),
        ];
        let mut script = Command::new("sh");
        script
            .args(["scripts/census.sbatch", "thinkfun", "--kit", "G=1", "--out"])
            .arg(folder.path());
        script.args(flags).envs(slurm).env("TILTWISE", program).output().unwrap()
    };
    let given = String::from_utf8(submit("echo", &[]).stdout).unwrap();
    assert!(given.ends_with("--threads 4 --memory 100M\n"), "{given}");
    for flags in [&["--threads", "2"][..], &["--memory=64M"], &["--threads=2", "--memory", "64M"]] {
        assert!(submit(env!("CARGO_BIN_EXE_tiltwise"), flags).status.success(), "{flags:?}");
    }
}
