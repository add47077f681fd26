use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::client::{Answer, Server};
use crate::common::run;
use crate::{HARD, WINDING};

#[test]
fn it_serves_each_file_of_the_page_and_no_other() {
    let server = Server::start(&[]);
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web/page")).unwrap();
    for file in files.flatten().filter(|file| file.path().extension().unwrap() != "ts") {
        let answer = server.get(&format!("/{}", file.file_name().display()));
        assert_eq!(answer.body, std::fs::read_to_string(file.path()).unwrap());
    }
    assert!(server.get("/").head.contains("content-security-policy: default-src 'none'"));
    for path in ["/Cargo.toml", "/../package.json", "/levels/first-steps.tilt"] {
        assert_eq!(server.get(path).status, 404);
    }
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let server = Server::start(&[]);
    let own = &server.host;
    for (headers, status) in [
        (format!("Host: {own}\r\nOrigin: http://{own}\r\n"), 200),
        ("Host: localhost:9\r\nOrigin: http://localhost:9\r\n".to_owned(), 200),
        (String::new(), 403),
        ("Host: other.example\r\n".to_owned(), 403),
        ("Host: localhost.other.example:80\r\n".to_owned(), 403),
        (format!("Host: {own}\r\nOrigin: http://other.example\r\n"), 403),
        (format!("Host: {own}\r\nOrigin: http://127.0.0.1:1\r\n"), 403),
        (format!("Host: {own}\r\nOrigin: null\r\n"), 403),
    ] {
        for line in ["GET /", "POST /api/opening"] {
            assert_eq!(Answer::of(server.send(line, &headers, "")).status, status, "{headers}");
        }
    }
}

#[test]
fn it_opens_its_file_as_written_and_reports_what_it_cannot_open() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (folder.path().join("mine.tilt"), format!("; A note.\n{WINDING}"));
    std::fs::write(&path, &text).unwrap();
    let server = Server::start(&[path.to_str().unwrap()]);
    let pack = &server.post("opening", json!({})).json()["packs"][0];
    assert_eq!((&pack["name"], &pack["levels"][0]), (&json!("mine.tilt"), &json!(text)));
    let taken = server.host.rsplit(':').next().unwrap();
    for (flags, cause) in [
        (["--port", taken], "cannot listen"),
        (["--memory", "8M"], "64M"),
        (["--port=0", "-"], "stdin:2:2"),
    ] {
        let done = run(&[&["serve"], &flags[..]].concat(), "goal: cover\nR?r");
        assert!(done.exit == 2 && done.stderr.contains(cause), "{}", done.stderr);
    }
}

#[test]
fn requests_are_bounded_in_size() {
    let server = Server::start(&[]);
    assert_eq!(server.post("read", json!({ "text": "#".repeat(1 << 20) })).status, 413);
    assert_eq!(server.post("read", json!(7)).status, 422);
    let huge = server.post("read", json!({ "text": "4000 1 0\n0 0\n1 1\n0 0 0\n" })).json();
    assert!(huge["fault"]["cause"].as_str().unwrap().contains("160000"), "{huge}");
    let moves = "LR".repeat(260_000);
    assert_eq!(
        server.post("frames", json!({ "text": WINDING, "moves": moves, "from": 1 })).status,
        422
    );
}

#[test]
fn hanging_up_ends_a_search() {
    let server = Server::start(&["--threads", "1", "--timeout", "3600"]);
    // More searches than may run at once, each dropped once it has its full budget.
    for _ in 0..3 {
        let lines = BufReader::new(server.begin("study", &json!({ "text": HARD }))).lines();
        let mut news = lines.map(Result::unwrap).skip_while(|line| !line.contains("waiting"));
        assert!(news.any(|line| line.contains("positions")));
    }
    assert_eq!(server.post("picture", json!({ "text": WINDING, "type": "svg" })).status, 200);
}

#[test]
fn fifty_hard_levels_stay_in_the_memory_budget_and_easy_ones_are_answered() {
    let server = Server::start(&["--memory", "96M", "--timeout", "2", "--threads", "2"]);
    let routes = ["study", "solve", "advice"].iter().cycle().take(50);
    let hard: Vec<_> = routes.map(|route| server.begin(route, &json!({ "text": HARD }))).collect();
    assert_eq!(server.post("read", json!({ "text": WINDING })).json()["scene"]["width"], 5);
    let easy = server.post("study", json!({ "text": WINDING })).json();
    assert_eq!(easy["answer"]["par"]["moves"], "LDRDL");
    for answer in hard.into_iter().map(Answer::of) {
        let last = answer.json().to_string();
        assert!(last.contains("ran out") || last.contains("busy"), "{last}");
    }
    assert_peak_is_below(&server, 96);
}

#[test]
fn fifty_large_pictures_stay_in_the_memory_budget() {
    let server = Server::start(&["--memory", "320M", "--timeout", "2"]);
    let text = format!("rules: gather\n{}", format!("{}\n", "oooo#".repeat(60)).repeat(300));
    let ask = |&(kind, moves)| json!({ "text": text, "type": kind, "moves": moves });
    let kinds = [("png", ""), ("gif", "LURDLURD"), ("svg", "LURDLURD")].iter().cycle().take(50);
    let asked: Vec<_> = kinds.map(|kind| server.begin("picture", &ask(kind))).collect();
    for answer in asked.into_iter().map(Answer::of) {
        let is_spent = answer.body.contains("ran out") || answer.body.contains("busy");
        assert!(answer.status == 200 || is_spent, "{}", answer.body);
    }
    assert_peak_is_below(&server, 320);
}

fn assert_peak_is_below(server: &Server, mebibytes: u32) {
    if cfg!(target_os = "linux") {
        let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id()));
        let status = status.unwrap();
        let peak = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
        assert!(peak.parse::<u32>().unwrap() < mebibytes << 10, "{peak} KiB");
    }
}
