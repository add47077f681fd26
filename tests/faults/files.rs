//! No command writes over what a user would miss, or leaves half of its work behind.

use std::fs;

use tempfile::TempDir;

use crate::common::{Run, command};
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
fn what_would_be_lost_is_kept_unless_forced() {
    for (line, name) in [
        ("analyze --graph b.tilt a.tilt", "b.tilt"),
        ("analyze --graph a.tilt a.tilt", "a.tilt"),
        ("render maze.png -o ./maze.png", "maze.png"),
        ("render a.tilt -o maze.png", "maze.png"),
        ("render a.tilt --to svg -o b.tilt", "b.tilt"),
        ("convert pack.tilt --level 2 --out pack.tilt", "pack.tilt"),
        ("convert pack.tilt --rules gather --out pack.tilt", "pack.tilt"),
        ("convert maze.png --out maze.png", "maze.png"),
        ("convert a.tilt --out pack.tilt", "pack.tilt"),
    ] {
        Folder::new().assert_kept_unless_forced(line, name);
    }
    let folder = Folder::new();
    folder.write("old.tilt", b"title: \xb1\xb8\xbd\xbd\nrules: thinkfun\nG.O\n");
    folder.assert_kept_unless_forced("convert old.tilt --out old.tilt", "old.tilt");
    folder.write("domain.pddl", "(define (domain mine))");
    folder.assert_kept_unless_forced("convert a.tilt --to pddl --out .", "domain.pddl");
}

#[test]
fn a_read_only_file_is_kept() {
    let folder = Folder::new();
    assert_eq!(folder.run("convert a.tilt --out out.tilt").exit, 0);
    let path = folder.0.path().join("out.tilt");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).unwrap();
    folder.assert_kept_unless_forced("convert pack.tilt --out out.tilt", "out.tilt");
}

#[test]
fn earlier_outputs_and_whole_packs_are_replaced() {
    let folder = Folder::new();
    folder.write("b.tilt", "rules: marble-escape\n#####\n#RBO#\n#####\n");
    folder.write("a.tilt", "rules: marble-escape\n#####\n#BRO#\n#####\n");
    for (flags, name) in [
        ("convert --out", "out.tilt"),
        ("convert --to contest --out", "out.txt"),
        ("analyze --graph", "out.dot"),
        ("render --out", "out.svg"),
        ("render --out", "out.png"),
        ("render --out", "out.gif"),
    ] {
        folder.write(name, "");
        assert_eq!(folder.run(&format!("{flags} {name} a.tilt")).exit, 0);
        let (first, again) = (folder.read(name), folder.run(&format!("{flags} {name} b.tilt")));
        assert!(again.exit == 0 && folder.read(name) != first, "{name}: {}", again.stderr);
    }
    let whole = folder.run("convert pack.tilt").stdout;
    assert_eq!(folder.run("convert pack.tilt --out pack.tilt").exit, 0);
    assert_eq!(folder.read("pack.tilt"), whole.as_bytes());
}

#[test]
fn stale_problems_are_named_or_removed() {
    let folder = Folder::new();
    assert_eq!(folder.run("convert pack.tilt --to pddl --out task").stderr, "");
    assert_eq!(folder.run("convert pack.tilt --to pddl --out task").stderr, "");
    let done = folder.run("convert a.tilt --to pddl --out task");
    assert!(done.exit == 0 && done.stderr.contains("problem-1.pddl and 1 more"), "{}", done.stderr);
    assert_eq!(folder.run("convert a.tilt --to pddl --out task --force").exit, 0);
    assert_eq!(folder.names("task"), ["domain.pddl", "problem.pddl"]);
}

#[cfg(unix)]
#[test]
fn other_names_of_the_input_are_the_input() {
    let folder = Folder::new();
    let path = |name| folder.0.path().join(name);
    std::os::unix::fs::symlink("pack.tilt", path("link.tilt")).unwrap();
    assert_eq!(folder.run("convert pack.tilt --out pack.tilt").exit, 0);
    let mut piped = command(&["convert", "--level", "1", "--out", "pack.tilt"]);
    piped.current_dir(folder.0.path()).stdin(fs::File::open(path("pack.tilt")).unwrap());
    assert_eq!(piped.output().unwrap().status.code(), Some(2));
    folder.assert_kept_unless_forced("convert link.tilt --level 1 --out pack.tilt", "pack.tilt");
}

#[cfg(unix)]
#[test]
fn a_failed_write_or_a_signal_leaves_nothing_behind() {
    use std::io::Write;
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
        let mut waiting = command(&["convert", "--out", "out.tilt"]);
        let mut child = waiting.current_dir(folder.0.path()).spawn().unwrap();
        // More than a pipe holds, so the command is at work once this is written.
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(format!("{LEVEL}---\n").repeat(20_000).as_bytes()).unwrap();
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), Some(3));
    }
    assert_eq!(folder.names("."), before);
}
