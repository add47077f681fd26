//! Source files.

use std::fs;
use std::process::Command;

use super::{common, judged, refusal, saved, text, write_script};

/// Each source prints the input's second word, which on the first test is 5 and wrong.
fn assert_runs_and_shows_errors(name: &str, source: &str) {
    #[cfg(target_os = "linux")]
    {
        let ending = name.rsplit('.').next().unwrap().replace("cpp", "c");
        let escape = fs::read_to_string(format!("tests/judge/escapes/escape.{ending}")).unwrap();
        super::confinement::assert_confined(name, &escape);
    }
    let (folder, path) = saved(name, source);
    fs::write(folder.path().join("package.json"), r#"{"type": "module"}"#).unwrap();
    fs::write(folder.path().join("queue.py"), "raise SystemExit").unwrap();
    let result = judged(&["13460", &path]);
    assert_eq!(result["got"].as_str().unwrap().trim(), "5", "{result}");
    assert_eq!((&result["verdict"], &result["stderr"]), (&"wrong-answer".into(), &"".into()));
    let (_folder, path) = saved(name, &format!("{source}\n) oops ("));
    let message = refusal(&["judge", "13460", &path]);
    assert!(message.contains("does not compile") && message.matches(name).count() > 1, "{message}");
}

#[test]
fn rust() {
    let source = "fn main() { let stack = std::hint::black_box([1u8; 20 << 20]); \
         print!(\"{}\", &std::io::stdin().lines().next().unwrap().unwrap()[1 + stack[0] as usize..]) }";
    assert_runs_and_shows_errors("13460 mine.rs", source);
}

#[test]
#[ignore = "needs python3"]
fn python() {
    assert_runs_and_shows_errors("-mine.py", "import queue\nprint(open(0).read().split()[1])");
}

fn faulty(name: &str) -> String {
    format!("tests/judge/entries/{name}")
}

#[test]
#[ignore = "needs python3"]
fn python_failures_get_their_cause() {
    assert!(refusal(&["judge", "16197", &faulty("cp949.py")]).contains("save the file as UTF-8"));
    assert_eq!(judged(&["16197", &faulty("opens-a-file.py")])["ignored_input"], "unread");
}

#[test]
#[ignore = "needs python3"]
fn a_python_that_is_only_a_stub_is_passed_over() {
    let (folder, path) = saved("mine.py", "print(input())");
    write_script(&folder.path().join("python3"), "echo Python was not found");
    let search_path = format!("{}:{}", text(folder.path()), std::env::var("PATH").unwrap());
    let mut judge = common::command(&["judge", "13460", "--json", &path]);
    let run = common::Run::from(judge.env("PATH", search_path).output().unwrap());
    assert_eq!(run.json()[0]["got"], "3 5\n");
}

#[test]
#[ignore = "needs node"]
fn javascript() {
    let source = r"const deep = (n) => n && 1 + deep(n - 1); deep(200000);
        console.log(require('fs').readFileSync('./dev/stdin', 'utf8').split(/\s/)[1]);";
    assert_runs_and_shows_errors("mine.js", source);
}

#[test]
#[ignore = "needs gcc and g++"]
fn c_and_cpp() {
    let source = "#include <stdio.h>\n#ifdef ONLINE_JUDGE\n\
                  int main() { int n, m; scanf(\"%d %d\", &n, &m); printf(\"%d\", m); }\n#endif";
    assert_runs_and_shows_errors("mine.c", source);
    assert_runs_and_shows_errors("mine.cpp", source);
    let old = "main() { int n, m; char *p = 1; scanf(\"%d %d\", &n, &m); printf(\"%d\", m); }";
    assert_runs_and_shows_errors("old.c", old);
    let (_folder, new) =
        saved("new.cpp", "int main() { auto size = 0uz; if consteval { return 1; } }");
    let knows_23 = Command::new("g++").args(["-std=gnu++2b", "-fsyntax-only", &new]).status();
    if knows_23.unwrap().success() {
        assert_eq!(judged(&["13460", &new])["verdict"], "wrong-answer");
    }
}

#[test]
#[ignore = "needs gcc and g++"]
fn c_and_cpp_failures_get_their_cause() {
    let (_folder, path) = saved("a.cpp", "std::bad_alloc is what I fear\n");
    assert!(!refusal(&["judge", "13460", &path]).contains("ran out"));
    let causes =
        [("pch.cpp", "remove that"), ("scanf_s.cpp", "use scanf"), ("cpp-named.c", ".cpp")];
    for (name, cause) in causes {
        assert!(refusal(&["judge", "16197", &faulty(name)]).contains(cause), "{name}");
    }
    assert_ne!(judged(&["15653", &faulty("short-queue.c")])["verdict"], "accepted");
}

#[test]
#[ignore = "needs go"]
fn go() {
    let source = "package main\nimport \"fmt\"\nfunc main() { var n, m int; fmt.Scan(&n, &m); fmt.Print(m) }";
    assert_runs_and_shows_errors("mine.go", source);
}

#[test]
#[ignore = "needs kotlinc"]
fn kotlin() {
    assert_runs_and_shows_errors("mine.kt", "fun main() = println(readLine()!!.split(' ')[1])");
}

#[test]
#[ignore = "needs dotnet or mcs"]
fn c_sharp() {
    let source = "using static System.Console; \
                  class A { static void Main() { Write(ReadLine().Split()[1]); } }";
    assert_runs_and_shows_errors("mine.cs", source);
}

#[test]
#[ignore = "needs javac"]
fn java() {
    let source = "package boj.gold; public class Marbles { public static void main(String[] a) {
        if (System.getProperty(\"ONLINE_JUDGE\") == null || deep(1000000) == 0) return;
        var in = new java.util.Scanner(System.in); in.next(); System.out.println(in.next()); }
        static int deep(int n) { return n == 0 ? 0 : 1 + deep(n - 1); } }";
    assert_runs_and_shows_errors("13460.java", source);
}

#[test]
#[ignore = "needs javac"]
fn a_main_method_may_stand_alone_where_java_is_new_enough() {
    let source =
        "public void main() { System.out.print(new Five(5).value()); } record Five(int value) {}";
    let (_folder, path) = saved("13460.java", source);
    let version = String::from_utf8(Command::new("javac").arg("-version").output().unwrap().stdout);
    if version.unwrap().as_str() < "javac 21" {
        assert!(refusal(&["judge", "13460", &path]).contains("needs Java 25"));
    } else {
        assert_eq!(judged(&["13460", &path])["got"], "5");
    }
}
