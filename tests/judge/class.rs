//! Many pupils in one run.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{RIGHT_CPP, common, refusal, text, write_script};

const RIGHT: &str = include_str!("entries/right.rs");
const RIGHT_PYTHON: &str = include_str!("entries/marble.py");

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

fn folder_of(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    folder
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(contents).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn marked(path: &Path, flags: &[&str]) -> common::Run {
    common::run(&[&["judge", "13460", "--json", "--trust", text(path)], flags].concat(), "")
}

/// Some fields of each row, with a space between them.
fn fields(run: &common::Run, names: &[&str]) -> Vec<String> {
    let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let line = |row: &Value| Vec::from_iter(names.iter().map(|name| word(&row[name]))).join(" ");
    run.json().iter().map(line).collect()
}

#[test]
fn each_pupil_gets_a_row_a_score_and_a_report() {
    let hangs = RIGHT.replace("let cell =", "while width == 7 && words[0] == \"3\" {} let cell =");
    let folder = folder_of(&[
        ("=김철수.rs", RIGHT.replace("= 10", "= 11").as_bytes()),
        ("formula.rs", RIGHT.replace("{tilts}", "={tilts},\\\"").as_bytes()),
        ("hangs.rs", hangs.as_bytes()),
        ("lee/main.rs", b"fn main( {"),
        ("lee/._main.rs", b""),
        ("notes.txt", b"Due on Friday."),
        ("right/src/main.rs", b"mod search; fn main() { search::run() }"),
        ("right/src/search.rs", RIGHT.replace("fn main", "pub fn run").as_bytes()),
    ]);
    let csv = folder.path().join("marks.csv");
    let run = marked(folder.path(), &["--time-limit", "0.5", "--csv", text(&csv)]);
    assert_eq!(run.exit, 1, "{}", run.stderr);
    assert!(run.stderr.contains("notes.txt") && run.stderr.lines().count() == 1, "{}", run.stderr);
    let rows = [
        "=김철수 wrong-answer 80.0",
        "formula wrong-answer 0.0",
        "hangs time-limit 80.0",
        "lee compile-error 0.0",
        "right accepted 100.0",
    ];
    assert_eq!(fields(&run, &["pupil", "verdict", "score"]), rows);
    assert_eq!(fields(&run, &["share"])[2..], ["null", "0.0", "1.0"]);
    assert_eq!(run.json()[3]["file"], text(&folder.path().join("lee/main.rs")));

    let table = read(&csv);
    let parts =
        ["\n\"'=김철수\",\"\",80,limit,", ",\"'=1,\"\"\"\r\n", "time-limit,>=", ",200,100,"];
    assert!(table.starts_with('\u{feff}') && parts.iter().all(|it| table.contains(it)), "{table}");
    let reports = folder.path().join("marks-reports");
    let report = read(reports.join("=김철수.rs.txt"));
    assert!(
        report.contains("failed   limit") && report.contains("The likely mistake:"),
        "{report}"
    );
    assert!(read(reports.join("lee.txt")).contains("does not compile"));
}

#[test]
fn marks_and_reports_are_replaced_only_by_force_and_a_folder_needs_entries() {
    let folder = tempfile::tempdir().unwrap();
    let (entry, csv) = (folder.path().join("entry"), folder.path().join("marks.csv"));
    write_script(&entry, "echo 1");
    fs::write(&csv, "name,mark\n").unwrap();
    let words = ["judge", "13459", "--trust", text(&entry), "--csv", text(&csv), "--force"];
    assert!(refusal(&words[..6]).contains("--force"));
    assert_eq!(read(&csv), "name,mark\n");
    let run = common::run(&words, "");
    assert!(run.exit == 1 && run.stdout.contains("did not read standard"), "{}", run.stderr);
    assert!(read(&csv).contains("\n\"entry\",\"\",0,"), "a constant output earns nothing");
    assert!(refusal(&words[..6]).contains("marks.csv already exists"));
    fs::remove_file(&csv).unwrap();
    assert!(refusal(&words[..6]).contains("entry.txt already exists") && !csv.exists());
    fs::remove_file(&entry).unwrap();
    assert!(refusal(&["judge", "13460", text(folder.path())]).contains("no entry"));
}

#[test]
fn a_pupil_with_nothing_to_run_gets_the_reason() {
    let deep = zipped(&[("b.zip", &zipped(&[("c.zip", &zipped(&[("main.rs", b"")]))]))]);
    let large = zipped(&[("main.rs", &vec![0; (128 << 20) + 1])]);
    let folder = folder_of(&[
        ("broken/work.zip", b"PK"),
        ("deep/a.zip", &deep),
        ("empty/.git/HEAD", b""),
        ("essay.pdf", b"%PDF"),
        ("large.zip", &large),
        ("link/.keep", b""),
        ("twice/a.rs", b"fn main() {}"),
        ("twice/b.rs", b"fn main() { }"),
    ]);
    std::os::unix::fs::symlink("../twice/a.rs", folder.path().join("link/main.rs")).unwrap();
    let run = marked(folder.path(), &[]);
    let reasons =
        ["cannot read", "2 deep", "Nothing was", "essay.pdf", "128 MiB", "link", "a.rs, b.rs"];
    let rows = fields(&run, &["status", "score", "error"]);
    assert_eq!((run.exit, rows.len()), (2, reasons.len()));
    for (row, reason) in rows.iter().zip(reasons) {
        assert!(row.starts_with("invalid null") && row.contains(reason), "{row}");
    }
}

#[test]
fn files_beside_the_programs_are_no_pupils_and_a_second_program_is_named() {
    let folder = folder_of(&[
        ("README.md", b"Use input()."),
        ("marks.csv", b"pupil"),
        ("kim.pdf", b"%PDF"),
        ("kim.rs", b"("),
        ("lee/main.rs", b"fn main() { stdin }"),
        ("lee/other.rs", b"fn main() { stdin() }"),
    ]);
    let rows = fields(&marked(folder.path(), &[]), &["pupil", "mistake"]);
    assert!(rows.len() == 2 && rows[0].starts_with("kim "), "{rows:?}");
    assert!(rows[1].starts_with("lee main.rs was judged, but the program could also be other.rs"));
}

#[test]
fn an_archive_may_have_any_names_and_writes_nothing() {
    let mut archive = zipped(&[
        ("../../out.rs", b"("),
        ("/hw\\kim.rs", b"("),
        ("1234_7_assignsubmission_file/a.pdf", b""),
    ]);
    // The writer takes only UTF-8, so the name is changed in place.
    while let Some(place) = archive.windows(5).position(|bytes| bytes == b"1234_") {
        archive[place..place + 4].copy_from_slice(&encoding_rs::EUC_KR.encode("철수").0);
    }
    let folder = folder_of(&[("a/b/class.zip", &archive)]);
    let (path, reports) = (folder.path().join("a/b/class.zip"), folder.path().join("a/b/reports"));
    assert!(refusal(&["judge", "13460", text(&path)]).contains("--encoding cp949"));
    let run = marked(&path, &["--encoding", "cp949", "--reports", text(&reports)]);
    assert_eq!(fields(&run, &["pupil", "id"]), ["hw null", "out null", "철수 7"]);
    let count = |folder: &Path| fs::read_dir(folder).unwrap().count();
    assert_eq!([folder.path(), &folder.path().join("a"), &reports].map(count), [1, 1, 3]);
}

#[test]
#[ignore = "needs python3 and g++"]
fn python_and_cpp_are_found_in_the_exports_of_moodle_canvas_and_github_classroom() {
    let (module, main) = (RIGHT_PYTHON.as_bytes(), b"import marble\nprint(marble.solve())");
    let unpacked = folder_of(&[
        ("A_1_assignsubmission_file_/main.cpp", RIGHT_CPP.as_bytes()),
        ("B_2_assignsubmission_file_/main.cpp.txt", RIGHT_CPP.as_bytes()),
        ("C_3_assignsubmission_file_/hw.ipynb", include_bytes!("entries/hw.ipynb")),
        ("D_4_assignsubmission_file_/main.py", b"from marble import solve\nprint(solve())"),
        ("D_4_assignsubmission_file_/marble.py", module),
    ]);
    let run = marked(unpacked.path(), &[]);
    assert_eq!(
        fields(&run, &["pupil", "id", "score"]),
        ["A 1 100.0", "B 2 100.0", "C 3 100.0", "D 4 100.0"]
    );

    let typed =
        format!("{RIGHT_PYTHON}print(solve())").replace('<', "&lt;").replace("  ", "&nbsp; ");
    let typed = format!("<html><body><p>{}</p></body></html>", typed.replace('\n', "</p><p>"));
    let project =
        zipped(&[("hw/run.py", main), ("hw/marble.py", module), ("hw/setup.py", b"input()")]);
    let search = RIGHT_CPP.replace("int main", "void run").replace("return 0", "return");
    let moodle = zipped(&[
        ("Ann Lee_11_assignsubmission_onlinetext/onlinetext.html", typed.as_bytes()),
        ("Bo Kim_12_assignsubmission_file_hw.zip", &project),
        ("Bo Kim_12_assignsubmission_onlinetext_onlinetext.html", b"<p>I use input().</p>"),
        ("Bo Kim_13_assignsubmission_file/main.cpp", b"#include \"a.h\"\nint main() { run(); }"),
        ("Bo Kim_13_assignsubmission_file/include/a.h", b"void run();"),
        ("Bo Kim_13_assignsubmission_file/search.cpp", search.as_bytes()),
    ]);
    let canvas = zipped(&[
        ("kimbo_LATE_22_901_main-1.py", main),
        ("kimbo_LATE_22_902_marble-1.py", module),
        ("leeann_21_text.html", typed.as_bytes()),
    ]);
    let folder = folder_of(&[
        ("moodle.zip", &moodle),
        ("submissions.zip", &canvas),
        ("hw-submissions/hw-ann-lee/solve.py", main),
        ("hw-submissions/hw-ann-lee/marble.py", module),
        ("hw-submissions/hw-ann-lee/test_solve.py", b"import solve"),
        ("hw-submissions/hw-bo/hw/__main__.py", b"from . import marble\nprint(marble.solve())"),
        ("hw-submissions/hw-bo/hw/marble.py", module),
        ("hw-submissions/hw-ann-lee/env/pyvenv.cfg", b""),
        ("hw-submissions/hw-ann-lee/env/bin/main.py", b"input()"),
    ]);
    for (export, pupils) in [
        ("moodle.zip", &["Ann Lee 11", "Bo Kim 12", "Bo Kim 13"][..]),
        ("submissions.zip", &["kimbo 22", "leeann 21"]),
        ("hw-submissions", &["ann-lee ann-lee", "bo bo"]),
    ] {
        let run = marked(&folder.path().join(export), &[]);
        assert_eq!(fields(&run, &["pupil", "id"]), pupils);
        assert_eq!(run.exit, 0, "{}", run.stdout);
    }
}
