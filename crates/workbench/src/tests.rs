//! The calls without a server. `tests/ui` tries them over HTTP.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use super::calls::Queue;
use super::calls::{CALLS, JSON_LINES, Reply, call};
use super::host::Host;
use super::job::{CallError, Job};
use tiltwise_core::format::read_levels;
use tiltwise_core::level::{Colour, Move, PiecePath, Rules, Tile};
use tiltwise_core::runtime::{Context, Options};
use tiltwise_core::testing::catalogues;
use tiltwise_core::text::Locale;

/// The result of a call, and the lines that it sent first.
fn ask(name: &str, request: &Value, context: Context) -> (Result<Reply, CallError>, Vec<u8>) {
    let lines = RefCell::new(Vec::new());
    let job = Job {
        context,
        most_cells: 400,
        locale: Locale::En,
        notify: &|line| lines.borrow_mut().extend(line),
    };
    (call(name, request.to_string().as_bytes(), &job), lines.take())
}

fn whole_budget() -> Context {
    Context::new(&Options::new().threads(1))
}

/// The reply to a call that succeeds.
fn answer(name: &str, request: &Value) -> Value {
    serde_json::from_slice(&ask(name, request, whole_budget()).0.unwrap().bytes).unwrap()
}

#[test]
fn the_catalogues_have_just_the_words_that_the_page_and_the_engine_use() {
    let folders = ["src", "../render/src", "../../web/page"];
    catalogues::check(&tiltwise_render::MESSAGES, &folders, &["tile", "colour", "kind"]);
}

#[test]
fn every_listed_call_is_answered_and_no_other() {
    let request = json!({
        "text": "goal: cover\nR.r", "moves": "", "from": 1, "type": "svg",
        "template": "thinkfun", "shortest": 1, "longest": 9, "unique": false, "seed": 0,
        "tight": false, "curve": false, "count": 1, "levels": [], "cell": [0, 0], "rows": [],
    });
    for (name, effort) in CALLS {
        let reply = ask(name, &request, whole_budget()).0.unwrap();
        assert_eq!(reply.content_type == JSON_LINES, effort == Queue::FirstTry, "{name}");
    }
    assert!(ask("opened", &request, whole_budget()).0.is_err());
    let (_, lines) = ask("study", &request, whole_budget());
    let lines = serde_json::Deserializer::from_slice(&lines).into_iter().map(Result::unwrap);
    let par =
        json!({ "status": "solved", "length": 1, "moves": "R", "optimal": true, "lower_bound": 1 });
    assert_eq!(Vec::from_iter(lines.map(|line: Value| line["par"].clone())), [par]);
}

#[test]
fn a_study_that_outgrows_the_memory_keeps_the_par_and_the_count() {
    let text = "motion: step\ngoal: cover\nR.#...\n.B..#.\n#..G..\n..#..#\n.Y..r.";
    let (request, small) = (json!({ "text": text }), whole_budget().with_memory(1 << 20));
    let reply = ask("study", &request, small).0.unwrap().bytes;
    let study = &serde_json::from_slice::<Value>(&reply).unwrap()["answer"];
    let whole = &answer("study", &request)["answer"];
    assert!(study["unfinished"].is_string() && study["analysis"].is_null(), "{study}");
    assert!(["par", "solutions", "count"].iter().all(|&it| study[it] == whole[it]), "{study}");
}

#[test]
fn a_first_try_replies_only_as_the_whole_budget_would() {
    let host = Host::new(Options::new().threads(1).memory(1 << 30));
    let ample = host.options(Queue::FirstTry).timeout(Duration::from_secs(60));
    let tried = |name, request: &Value, options| {
        let reply = host.first_try(name, request.to_string().as_bytes(), options)?;
        Some(serde_json::from_slice::<Value>(&reply.unwrap().bytes).unwrap())
    };
    let request = json!({ "text": "goal: cover\nR..\n..r", "moves": "R" });
    let no_time = ample.clone().timeout(Duration::ZERO);
    for name in ["study", "rate", "advice"] {
        assert_eq!(tried(name, &request, &ample), Some(answer(name, &request)), "{name}");
        assert_eq!(tried(name, &request, &no_time), None, "{name}");
    }
    let refusal = ask("advice", &request, Context::new(&no_time)).0.err().unwrap();
    assert_eq!(refusal.to_string(), "the time ran out");
    // No budget would be enough to study this one, so it does not wait for a larger one.
    let rows = "ooo#ooooo#oo\no#ooo#ooooo#\n".repeat(6);
    let study = tried("study", &json!({ "text": format!("rules: gather\n{rows}") }), &ample);
    assert!(study.unwrap()["answer"]["unfinished"].is_string());
    // A swarm's plan improves with time.
    let swarm = json!({ "text": format!("rules: gather\n{}", "o".repeat(14)) });
    assert_eq!([tried("solve", &swarm, &ample), tried("advice", &swarm, &ample)], [None, None]);
}

#[test]
fn a_swarm_with_a_hole_is_gathered_whole_and_its_par_is_not_claimed() {
    // Thirteen moves to the right drop all but one, which the goal accepts.
    let request = json!({ "text": format!("rules: gather\n......{}O", "o".repeat(14)) });
    let scene = &answer("read", &request)["scene"];
    assert!(scene["isSwarm"] == true && scene["mayLoseParticles"] == true);
    assert_eq!(answer("solve", &request)["answer"]["moves"], "L".repeat(19));
    let hint = &answer("advice", &request)["answer"]["text"];
    assert_eq!(hint, "Hint: Left. You can win in 19 moves or fewer.");

    let request = json!({ "text": format!("rules: gather\nedge: fall\n{}", "o".repeat(14)) });
    let cause = answer("solve", &request)["answer"]["obstacle"]["text"].to_string();
    assert!(cause.contains("every move takes a particle off the board"), "{cause}");
    let advice = ask("advice", &request, whole_budget()).0.unwrap().bytes;
    assert!(String::from_utf8(advice).unwrap().contains("You can win in 13 moves."));
}

/// A file's heading and its levels.
fn opened(bytes: &[u8]) -> Result<(String, Vec<String>), CallError> {
    let job = Job { context: whole_budget(), most_cells: 400, locale: Locale::En, notify: &drop };
    let reply: Value = serde_json::from_slice(&call("open", bytes, &job)?.bytes).unwrap();
    Ok(serde_json::from_value(json!([reply["heading"], reply["levels"]])).unwrap())
}

#[test]
fn a_pack_opens_as_the_texts_that_its_author_wrote() {
    let levels = [
        "; One\ngoal: cover\nR.r\n; Below\n",
        "title: Faulty\ngoal: cover\nR?r\n",
        "3 5\n#####\n#ORB#\n#####\n",
    ];
    let file = format!("\u{feff}; The pack\n---\n{}\n---\n\n", levels.join("\n---\n"));
    let (heading, texts) = opened(file.replace('\n', "\r\n").as_bytes()).unwrap();
    assert_eq!(heading, "; The pack\n---\n");
    assert_eq!(texts, levels);
    let (_, short) = opened(format!("3\n{0}{0}", levels[2]).as_bytes()).unwrap();
    assert!(short.len() == 3 && short[2].starts_with("; this line promises 3 boards"), "{short:?}");
}

#[test]
fn comments_at_the_top_are_the_heading_unless_they_belong_to_the_first_level() {
    let (bare, noted) = ("goal: cover\nR.r\n", "; Note\ngoal: cover\nR.r\n");
    for (heading, levels) in [
        ("; Licence\n\n", [noted, noted].as_slice()),
        ("; Licence\n\n; Thanks\n---\n", &[noted]),
        ("; Licence\n", &[bare, bare]),
        ("", &[noted, noted]),
        ("", &[noted]),
    ] {
        let file = format!("{heading}{}", levels.join("---\n"));
        let (found, texts) = opened(file.as_bytes()).unwrap();
        assert!(found == heading && texts == levels, "{file}");
    }
}

#[test]
fn marks_come_from_a_replay_and_a_pupils_name_is_no_formula() {
    let wins =
        |moves| answer("verify", &json!({ "text": "goal: cover\nR..\n..r", "moves": moves }));
    assert_eq!(["RD", "R", ""].map(wins), [true, false, false]);
    let table = answer("csv", &json!({ "rows": [["=1+1", "Kim, \"J\"", 3, null]] }));
    assert_eq!(table, "\u{feff}\"'=1+1\",\"Kim, \"\"J\"\"\",3,\r\n");
}

#[test]
fn a_lesson_opens_with_its_rule_at_work() {
    let levels = read_levels(super::pack::BUILT_IN_PACK.as_bytes()).map(Result::unwrap);
    let lessons = Vec::from_iter(levels.skip(64));
    assert_eq!(lessons.len(), 26);
    for lesson in lessons {
        let (title, text) = (lesson.title().unwrap(), lesson.to_string());
        let solution = &answer("solve", &json!({ "text": text }))["answer"]["moves"];
        let first =
            Move::ALL.into_iter().find(|it| solution.as_str().unwrap().starts_with(it.letter()));
        let turn = lesson.turn(&lesson.start(), first.unwrap());
        let plain = Rules::default().with_motion(lesson.rules().motion());
        let plain =
            plain.with_edge(lesson.rules().edge()).with_goal(lesson.rules().goal().to_vec());
        if plain != *lesson.rules() {
            let ordinary = lesson.edit().rules(plain).build().unwrap();
            let (after, _) = ordinary.play(&lesson.start(), first.unwrap());
            let is_pushed =
                |path: &PiecePath| path.colour() == Colour::YELLOW && path.cells().len() > 1;
            assert!(after != *turn.position() || turn.paths().iter().any(is_pushed), "{title}");
            continue;
        }
        let tile = |&(row, column): &(usize, usize)| lesson.tile_at(row, column).unwrap();
        let is_taught = |cell: &_| !matches!(tile(cell), Tile::Floor | Tile::Target(_));
        let jumps = |pair: &[(usize, usize)]| {
            pair[0].0.abs_diff(pair[1].0) + pair[0].1.abs_diff(pair[1].1) > 1
        };
        let shows_it = |path: &PiecePath| {
            path.cells().iter().any(is_taught) || path.cells().windows(2).any(jumps)
        };
        // A spike is at work when it stops a piece, which then does not enter its cell.
        assert!(title.starts_with("Spikes") || turn.paths().iter().any(shows_it), "{title}");
    }
}

/// Every sample of every format, and every input that a release got wrong.
fn sample_files() -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
    let folder = |name| {
        std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name)).unwrap()
    };
    let files = ["tests/formats/samples", "tests/faults/input"].into_iter().flat_map(folder);
    files.map(|file| file.unwrap().path()).map(|path| (path.clone(), std::fs::read(path).unwrap()))
}

#[test]
fn an_opened_file_has_the_same_levels_and_keeps_them_when_saved() {
    let canonical = |bytes: &[u8]| {
        Vec::from_iter(read_levels(bytes).map(|level| level.ok().map(|it| it.to_string())))
    };
    let mut compared = 0;
    for (path, bytes) in sample_files() {
        let Ok((_, texts)) = opened(&bytes) else { continue };
        let each = Vec::from_iter(texts.iter().flat_map(|text| canonical(text.as_bytes())));
        assert_eq!(each, canonical(&bytes), "{path:?}");
        let saved = [texts.join("---\n"), texts.join("---\n")].join("---\n");
        assert_eq!(canonical(saved.as_bytes()), [each.clone(), each].concat(), "{path:?}");
        compared += 1;
    }
    assert!(compared > 30);
}

#[test]
fn no_message_names_a_flag_of_the_command() {
    let squares = [&b"P5 4 2 255\n"[..], &[0, 0, 255, 255].repeat(2)].concat();
    let large = [&b"P5 30 30 255\n"[..], &[255; 900]].concat();
    let typed = ["..#\n#..", "R.r", "R.B\n...", "title: x\nR.r", "0 0 0\n0 0 0", "\0\0R\0"];
    let inputs = typed.into_iter().map(Vec::from).chain([squares, large]);
    for bytes in inputs.chain(sample_files().map(|file| file.1)) {
        let message = |text: &String| {
            let reply = answer("read", &json!({ "text": text }));
            format!("{text}{}{}", reply["fault"], reply["scene"]["warnings"])
        };
        let said = match opened(&bytes) {
            Ok((_, texts)) => texts.iter().map(message).collect(),
            Err(refusal) => refusal.to_string(),
        };
        assert!(!said.contains("`--"), "{said}");
    }
}
