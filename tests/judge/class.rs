//! Many entries in one run.

use std::fs;
use std::path::Path;

use super::{TILTWISE, common, refusal, text, write_script};

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn each_entry_gets_its_own_row_and_report() {
    let folder = tempfile::tempdir().unwrap();
    let scripts = [
        ("right", format!("exec '{TILTWISE}' answer 13460")),
        ("=김철수", format!("exec '{TILTWISE}' answer 15653")),
        (
            "hangs",
            format!(
                "read a b; [ $a$b = 45 ] && sleep 60; (echo $a $b; cat) | '{TILTWISE}' answer 13460"
            ),
        ),
        ("floods", "exec yes".to_owned()),
        ("formula", "read size; echo \"=1+$size,\\\"\"".to_owned()),
    ];
    let mut words = vec!["judge".to_owned(), "13460".to_owned(), "--json".to_owned()];
    for (name, script) in &scripts {
        write_script(&folder.path().join(name), script);
        words.push(text(&folder.path().join(name)).to_owned());
    }
    let (pupil, csv) = (folder.path().join("entries/lee"), folder.path().join("marks.csv"));
    fs::create_dir_all(&pupil).unwrap();
    for name in ["main.rs", "notes.txt", "._main.rs"] {
        fs::write(pupil.join(name), "fn main( {").unwrap();
    }
    let entries = folder.path().join("entries");
    let flags = [text(&entries), "--time-limit", "1", "--csv", text(&csv)];
    let words = Vec::from_iter(words.iter().map(String::as_str).chain(flags));
    let run = common::run(&words, "");
    assert_eq!(run.exit, 1, "{}", run.stderr);
    assert!(run.stderr.contains("notes.txt") && run.stderr.lines().count() == 1, "{}", run.stderr);

    let rows = run.json();
    let verdicts = Vec::from_iter(rows.iter().map(|row| row["verdict"].as_str().unwrap()));
    let expected = "accepted wrong-answer time-limit output-limit wrong-answer compile-error";
    assert_eq!(verdicts.join(" "), expected);
    assert_eq!(rows[5]["file"], text(&pupil.join("main.rs")));
    let share = |row: usize| rows[row]["share"].as_f64().unwrap();
    assert_eq!([0, 3, 4, 5].map(share), [1.0, 0.0, 0.0, 0.0]);
    assert!([1, 2].map(share).iter().all(|share| (0.5..1.0).contains(share)), "{rows:?}");

    let table = read(&csv);
    let parts = ["\n\"'=김철수\",wrong-answer,", ",\"'-1\",", ",\"'=1+3 5,\"\"\"\r\n", "200,100,"];
    assert!(table.starts_with('\u{feff}') && parts.iter().all(|it| table.contains(it)), "{table}");
    let reports = folder.path().join("marks-reports");
    assert!(read(reports.join("=김철수.txt")).contains("The likely mistake:"));
    assert!(read(reports.join("entries/lee/main.rs.txt")).contains("does not compile"));
}

#[test]
fn marks_and_reports_are_replaced_only_by_force_and_a_folder_needs_entries() {
    let folder = tempfile::tempdir().unwrap();
    let (entry, csv) = (folder.path().join("entry"), folder.path().join("marks.csv"));
    write_script(&entry, "echo 1");
    fs::write(&csv, "name,mark\n").unwrap();
    let words = ["judge", "13460", text(&entry), "--csv", text(&csv), "--force"];
    assert!(refusal(&words[..5]).contains("--force"));
    assert_eq!(read(&csv), "name,mark\n");
    let run = common::run(&words, "");
    assert!(run.exit == 1 && run.stdout.contains("did not read standard"), "{}", run.stderr);
    assert!(refusal(&words[..5]).contains("marks.csv already exists"));
    fs::remove_file(&csv).unwrap();
    assert!(refusal(&words[..5]).contains("entry.txt already exists") && !csv.exists());
    assert!(refusal(&["judge", "13460", text(folder.path())]).contains("no entry"));
}
