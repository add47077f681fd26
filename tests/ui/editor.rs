//! The editor's tools, as the page calls them.

use serde_json::{Value, json};

use crate::client::Server;

fn edited(server: &Server, text: &str, edit: Value) -> String {
    let answer = server.post("read", json!({ "text": text, "edit": edit })).json();
    answer.get("text").unwrap_or_else(|| &answer["error"]).as_str().unwrap().to_owned()
}

#[test]
fn tools_change_the_grid_and_keep_the_comments() {
    let server = Server::start(&[]);
    let paint = |brush, variant: Option<&str>, columns: &[usize]| {
        let cells: Vec<_> = columns.iter().map(|column| [0, *column]).collect();
        json!({ "paint": { "brush": brush, "variant": variant, "cells": cells } })
    };
    let resize = |width, height| json!({ "resize": { "width": width, "height": height } });
    for (before, edit, after) in [
        ("R.r", paint("wall", None, &[1, 2]), "R##"),
        ("#R#", paint("wall", None, &[0, 1, 2]), ".R."),
        ("R.r", paint("piece", Some("blue"), &[2]), "A = piece blue + target red\nR.A"),
        ("R.r", paint("pit", None, &[0]), "U.r"),
        ("R.r", paint("spike", Some("left"), &[1]), "w = spike left\nRwr"),
        ("R.r", paint("button", Some("b"), &[0]), "A = piece red + button b\nA.r"),
        ("R..r", paint("portal", None, &[1, 2]), "1 = portal 1\nR11r"),
        ("P = portal\nP..r", paint("portal", None, &[1, 2]), "P = portal\nP.Pr"),
        ("P = portal\nPPPr", paint("portal", None, &[1]), "P = portal\nP.Pr"),
        ("P = portal\nPRr", json!("mirror"), "P = portal\nrRP"),
        ("P = portal\nPrP", resize(2, 1), "P = portal\nPr"),
        ("R.r", paint("floor", None, &[1, 0]), "..r"),
        ("R.r", json!({ "carry": { "from": [0, 2], "to": [0, 1] } }), "Rr."),
        ("R#r", json!({ "carry": { "from": [0, 0], "to": [0, 1] } }), "R#r"),
        (
            "Rr",
            json!({ "fence": { "sides": [[[0, 0], 3]], "erase": false } }),
            "+ + +\n R|r\n+ + +",
        ),
        ("R.r\n#..", json!("turn"), "#R\n..\n.r"),
        ("R.r", json!("mirror"), "r.R"),
        ("R.#r", json!("invert"), "##.r"),
        ("par: 1\nR.r", paint("wall", None, &[1]), "R#r"),
        ("par: 1\nR.r", paint("floor", None, &[1]), "par: 1\nR.r"),
        ("par: 1\nR.r", json!("mirror"), "par: 1\nr.R"),
        ("R.r", json!({ "resize": { "height": 2 } }), "R.r\n..."),
        ("R.r", resize(2, 2), "R.\n.."),
        ("####\n#Rr#\n####", resize(5, 4), "#####\n#Rr.#\n#...#\n#####"),
        ("#####\n#R.r#\n#####", resize(4, 3), "####\n#R.#\n####"),
        ("+-+-+\n|R|r|\n+-+-+", resize(3, 1), "+-+-+-+\n|R|r .|\n+-+-+-+"),
    ] {
        let text = edited(&server, &format!("; Mine\ngoal: cover\n{before}\n; Below\n"), edit);
        assert_eq!(text, format!("; Mine\ngoal: cover\n{after}\n; Below\n"));
    }
    for edit in [
        paint("wall", None, &[3]),
        paint("door", Some("a\nb"), &[1]),
        resize(0, 1),
        resize(usize::MAX, 2),
    ] {
        assert_eq!(
            server.post("read", json!({ "text": "goal: cover\nR.r", "edit": edit })).status,
            422
        );
    }
}

#[test]
fn a_setting_is_one_line_of_the_header() {
    let server = Server::start(&[]);
    let set =
        |text, key, value| edited(&server, text, json!({ "set": { "key": key, "value": value } }));
    let level = "motion: step\ngoal: cover\nlimit: 4\n\nR.r\n";
    assert_eq!(set(level, "rules", "thinkfun"), "rules: thinkfun\nlimit: 4\n\nR.r\n");
    assert_eq!(set(level, "limit", ""), "motion: step\ngoal: cover\n\nR.r\n");
    assert_eq!(set(level, "title", "a\n---\nb"), format!("title: a --- b\n{level}"));
    assert!(set(level, "goal", "covr").contains("did you mean `cover`"));
    assert_eq!(set("G.O\n", "rules", "thinkfun"), "rules: thinkfun\n\nG.O\n");
    assert_eq!(edited(&server, "goal: cover\nR#r", json!("swarm")), "rules: gather\no#o\n");
    let hazards = edited(&server, "edge: fall\ngoal: cover\nR.OU", json!("swarm"));
    assert!(hazards.contains("edge: fall\n") && hazards.ends_with("keep plain\nooOU\n"));
    assert_eq!(
        edited(&server, "1 0 0 1\n1 1 0 1", json!("invert")),
        "rules: gather\n\n#oo#\n##o#\n"
    );
}

#[test]
fn a_doubt_about_the_reading_stays_once_until_the_game_changes() {
    let server = Server::start(&[]);
    let warnings = |text: &str| {
        let answer = server.post("read", json!({ "text": text })).json();
        answer["scene"]["warnings"].as_array().unwrap().len()
    };
    let retitle = json!({ "set": { "key": "title", "value": "A" } });
    for first in ["1 1 1\n1 0 1\n1 1 1", "; \u{fffd}\ngoal: cover\nR.r"] {
        let mut text = first.to_owned();
        for edit in [retitle.clone(), json!("mirror"), json!("turn")] {
            text = edited(&server, &text, edit);
            assert_eq!(warnings(&text), 1, "{text}");
        }
        assert!(!edited(&server, &text, json!("invert")).contains("warns"));
    }
}

#[test]
fn a_lone_portal_is_a_fault_that_is_drawn_but_not_played() {
    let (server, text) = (Server::start(&[]), "goal: cover\nP = portal\nRPr");
    let answer = server.post("read", json!({ "text": text })).json();
    assert_eq!((&answer["fault"]["line"], &answer["fault"]["column"]), (&json!(3), &json!(2)));
    assert_eq!(answer["scene"]["sketch"]["unpaired"], json!([[0, 1]]));
    assert_eq!(server.post("frames", json!({ "text": text, "moves": "R", "from": 1 })).status, 422);
    assert_eq!(server.post("read", json!({ "text": text, "edit": "swarm" })).status, 200);
}
