//! No command writes over what a user would miss, or leaves half of its work behind.

use std::fs;
use std::io::Write;
use std::process::{Child, ChildStdin};

use tempfile::TempDir;

use crate::common::{Run, command, run};
use crate::input;

const LEVEL: &str = "; Mine.\nrules: thinkfun\nG.O\n";
const PACK: &str = "; Mine.\nrules: thinkfun\nG.O\n---\nrules: thinkfun\nO.G\n";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Folder(tempfile::tempdir().unwrap());
        for (name, text) in [("a.tilt", LEVEL), ("b.tilt", LEVEL), ("pack.tilt", PACK)] {
            folder.write(name, text);
        }
        folder.write("maze.png", fs::read(input("sixteen-bit.png")).unwrap());
        folder
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn names(&self, within: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.path().join(within)).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    fn run(&self, line: &str) -> Run {
        let arguments = Vec::from_iter(line.split(' '));
        command(&arguments).current_dir(self.0.path()).output().unwrap().into()
    }

    /// `convert` at work on `out.tilt`, and its input, which is still open.
    fn start_converting(&self) -> (Child, ChildStdin) {
        let mut waiting = command(&["convert", "--out", "out.tilt"]);
        let mut child = waiting.current_dir(self.0.path()).spawn().unwrap();
        // More than a pipe holds, so the command is at work once this is written.
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(format!("{LEVEL}---\n").repeat(20_000).as_bytes()).unwrap();
        (child, stdin)
    }

    #[track_caller]
    fn assert_kept_unless_forced(&self, line: &str, name: &str) {
        let (before, done) = (self.read(name), self.run(line));
        assert!(done.exit == 2 && done.stderr.contains("`--force`"), "{line}: {}", done.stderr);
        assert!(self.read(name) == before, "{line}");
        assert_eq!(self.run(&format!("{line} --force")).exit, 0, "{line}");
        assert!(self.read(name) != before, "{line}");
    }
}

#[test]
fn a_file_that_is_not_empty_is_kept_unless_forced() {
    let folder = Folder::new();
    folder.write("b.tilt", "rules: marble-escape\n#####\n#RBO#\n#####\n");
    folder.write("a.tilt", "rules: marble-escape\n#####\n#BRO#\n#####\n");
    for (flags, name) in [
        ("convert --out", "out.tilt"),
        ("convert --to json --out", "out.json"),
        ("convert --to contest --out", "out.txt"),
        ("analyze --graph", "out.dot"),
        ("render --out", "out.svg"),
        ("render --out", "out.png"),
        ("render --out", "out.gif"),
    ] {
        folder.write(name, "");
        assert_eq!(folder.run(&format!("{flags} {name} a.tilt")).exit, 0);
        // The refusal comes first, so the input is never looked for.
        assert!(folder.run(&format!("{flags} {name} missing")).stderr.contains("`--force`"));
        folder.assert_kept_unless_forced(&format!("{flags} {name} b.tilt"), name);
    }
    folder.assert_kept_unless_forced("convert pack.tilt --out pack.tilt", "pack.tilt");
    folder.assert_kept_unless_forced("render maze.png -o ./maze.png", "maze.png");
}

#[test]
fn a_set_of_files_is_replaced_whole_and_only_if_forced() {
    let folder = Folder::new();
    assert_eq!(folder.run("convert pack.tilt --to pddl --out task").exit, 0);
    fs::remove_file(folder.0.path().join("task/domain.pddl")).unwrap();
    assert_eq!(folder.run("convert a.tilt --to pddl --out task").exit, 2);
    assert_eq!(folder.names("task"), ["problem-1.pddl", "problem-2.pddl"]);
    assert_eq!(folder.run("convert a.tilt --to pddl --out task --force").exit, 0);
    assert_eq!(folder.names("task"), ["domain.pddl", "problem.pddl"]);
    folder.write("statement", "Mine.");
    folder.assert_kept_unless_forced("tests 13460 --out .", "statement");
}

#[test]
fn a_file_that_appears_during_the_work_is_kept() {
    let folder = Folder::new();
    let (child, stdin) = folder.start_converting();
    folder.write("out.tilt", "Mine.");
    drop(stdin);
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(2));
    assert_eq!(folder.read("out.tilt"), b"Mine.");
}

#[test]
fn converting_keeps_each_comment_above_its_line() {
    let typed = "; Licence\n---\n; One\nrules: thinkfun\n; Said\nmotion: slide\n  ; Name\ntitle: A\n\
        ; Key\nW = wall\nG . O\n;\u{1b}\nW . .\n; Below\n---\n; Two\nrules: thinkfun\nO.G\n---\n; End\n";
    let clean = "; Licence\n; One\n; Said\n; Name\ntitle: A\nrules: thinkfun\n; Key\nW = wall\n\n\
        G.O\n;\\u{1b}\nW..\n; Below\n---\n; Two\nrules: thinkfun\n\nO.G\n; End\n";
    assert_eq!(run(&["convert"], typed.replace('\n', "\r\n")).stdout, clean);
    assert_eq!(run(&["convert"], clean).stdout, clean);
    assert_eq!(run(&["convert", "--to", "json"], typed).json().len(), 2);
    assert_eq!(run(&["convert"], "; Nothing else\n").exit, 2);
}

#[test]
fn converting_loses_no_letter_of_a_title_or_a_comment() {
    let folder = Folder::new();
    for start in ["title: ", "; "] {
        let text = [start.as_bytes(), b"\xb1\xb8\xbd\xbd\nrules: thinkfun\nG.O\n"].concat();
        folder.write("old.tilt", &text);
        let done = folder.run("convert old.tilt --out old.tilt --force");
        assert!(done.exit == 2 && done.stderr.contains("`--encoding`"), "{}", done.stderr);
        assert_eq!(folder.read("old.tilt"), text);
        assert!(folder.run("convert old.tilt --encoding euc-kr").stdout.contains("구슬"));
    }
}

#[cfg(unix)]
#[test]
fn a_failed_write_or_a_signal_leaves_nothing_behind() {
    use std::process::Command;

    let folder = Folder::new();
    let before = folder.names(".");
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        "ulimit -f 1; exec \"$0\" render a.tilt -o a.png",
        env!("CARGO_BIN_EXE_tiltwise"),
    ]);
    assert_eq!(limited.current_dir(folder.0.path()).output().unwrap().status.code(), Some(2));

    for signal in ["TERM", "INT"] {
        let (child, _stdin) = folder.start_converting();
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let done = Run::from(child.wait_with_output().unwrap());
        assert!(done.exit == 3 && done.stderr.contains("interrupted"), "{}", done.stderr);
    }
    assert_eq!(folder.names("."), before);
}
