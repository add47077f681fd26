//! The clues for real programs whose mistakes are known.

use tempfile::TempDir;

use super::{RIGHT_CPP, judged, saved};

/// The kinds of an entry's clues, and all their text.
fn clues(problem: &str, path: &str) -> (String, String) {
    let result = judged(&[problem, path]);
    let all = |field| {
        let clues = result["clues"].as_array().unwrap().iter();
        Vec::from_iter(clues.map(|clue| clue[field].as_str().unwrap())).join(" ")
    };
    (all("kind"), all("text"))
}

/// `last` is the kind of the entry's last clue, and `words` are some that its clues must have.
fn assert_clue(problem: &str, path: &str, last: &str, words: &str) {
    let (kinds, text) = clues(problem, path);
    assert!(kinds.ends_with(last) && text.contains(words), "{path}: {kinds}: {text}");
}

fn assert_clues(problem: &str, entries: &[(&str, &str, &str)]) {
    for (name, last, words) in entries {
        assert_clue(problem, &format!("tests/judge/entries/{name}"), last, words);
    }
}

/// A piece of `right.cpp`, and what takes its place.
type Change = (&'static str, &'static str);

fn changed(changes: &[Change]) -> (TempDir, String) {
    let apply = |source: String, (old, new): &Change| {
        assert!(source.contains(old), "{old}");
        source.replace(old, new)
    };
    saved("a.cpp", &changes.iter().fold(RIGHT_CPP.to_owned(), apply))
}

const NEXT: &str = "S t=c; t.k++;";
const STEP_BACK: &str = "{if(a>b){t.ry-=dy[d];t.rx-=dx[d];}else{t.by-=dy[d];t.bx-=dx[d];}}";
const SLIPS: [(&[Change], &str, &str); 7] = [
    (&[("d<4", "d<3")], "guess.skips-a-direction", "only when that move is to the right"),
    (&[(NEXT, "static S t; if(d==0)t=c; t.k=c.k+1;")], "move.or-kept", "finds no win"),
    (&[(NEXT, "c.k++; S t=c;")], "move.by-direction", "1 when that move is up, 2"),
    (&[(STEP_BACK, "continue;")], "guess.loses-meeting", "it drops that tilt"),
    (&[("'O'", "'0'")], "clue.other-letter", "always prints `-1`"),
    (
        &[
            ("c=0;while(", "c=0;if("),
            ("queue<S> q;", "for(int i=0;i<n;i++)puts(g[i]); queue<S> q;"),
        ],
        "guess.one-cell",
        "prints more than the answer",
    ),
    (&[("a>b", "true"), (r#"puts("-1");"#, "")], "guess.overtakes", "nothing where -1 is due"),
];

#[test]
#[ignore = "needs g++"]
fn c_and_cpp_slips_get_what_is_true_of_them() {
    for (changes, last, words) in SLIPS {
        assert_clue("13460", &changed(changes).1, last, words);
    }
    assert_clues("13460", &[("fills-disk.cpp", "error.large-file", "grew too large")]);
    let entries = [
        ("row-wrap.cpp", "guess.row-wraps", "the end of a row"),
        ("freopen.cpp", "clue.opens-a-file", "input.txt"),
    ];
    assert_clues("16197", &entries);
    assert_clues("13459", &[("win-before-limit.cpp", "scope.one-too-many", "lets that move win")]);
    let by_cell = r#"for (int j = 0; j < m; j++) scanf("%c", &b[i][j])"#;
    let source =
        include_str!("entries/win-before-limit.cpp").replace("> 10) break", "> 9) continue");
    let (_folder, path) = saved("a.cpp", &source.replace(r#"scanf("%s", b[i])"#, by_cell));
    assert!(clues("13459", &path).0.ends_with("clue.line-breaks"));
    let (_folder, path) =
        saved("a.c", &include_str!("slips/in-turn.c").replace("at += step;", ";"));
    let mistake = &judged(&["15653", "--time-limit", "0.5", &path])["mistake"];
    assert!(mistake.as_str().unwrap().contains("of a.c each time"), "{mistake}");
    // It gives up if its folder is there already.
    let makes_a_folder = "#include <sys/stat.h>\nint main(){if(mkdir(\"log\",0777))return 1;";
    let (_folder, path) = changed(&[("int main(){", makes_a_folder)]);
    assert_eq!(judged(&["13460", &path])["verdict"], "accepted");
}

#[test]
#[ignore = "needs python3"]
fn python_errors_are_read() {
    let entries = [
        ("name-error.py", "error.own-at", "line 2 of name-error.py, with this error: NameError"),
        ("rows-columns.py", "scope.wide", "EOFError"),
        ("empty.py", "hint.no-code", "no code"),
    ];
    assert_clues("13460", &entries);
    assert_clues("16197", &[("slow-and-wrong.py", "scope.large-boards", "IndexError")]);
    for (source, words) in [
        ("input()\ndef f(): f()\nf()", "setrecursionlimit"),
        ("input()\n[].pop(0)", "an empty queue"),
        ("input()\nwhile True: pass", "at line 2 of a.py each time"),
    ] {
        let (_folder, path) = saved("a.py", source);
        let mistake = &judged(&["13460", "--time-limit", "1", &path])["mistake"];
        assert!(mistake.as_str().unwrap().contains(words), "{mistake}");
    }
}
