//! The JSON level format.

use serde_json::{Value, json};
use tiltwise::format::{Format, ReadOptions, json_text, parse_level, read_levels_with};
use tiltwise::{Level, Preset, ReadError, read_levels};

use crate::{read, sample};

/// What `version-1.json` says. That file is as users have stored it, and must never be edited.
const VERSION_1: &str = r#"title: Every "kind" of tile: 구슬 {1}
author: A. Designer
edge: fall
collision: merge
goal: clear teal, keep red, left 1, cover, collect
limit: 9
par: 2
1 = piece teal
a = pit teal
Q = piece red + stop

+-+ + + +
 1 $ _ a
+-+ + + +
|Q r|# O
+ + + + +
---
motion: step
collision: crash
goal: none

o.
.x
"#;

fn written(levels: &[Level]) -> String {
    levels.iter().map(|level| json_text(level).to_string()).collect()
}

fn objects() -> Vec<Value> {
    sample("version-1.json").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn results(text: &str) -> Vec<Result<Level, ReadError>> {
    read_levels(text.as_bytes()).collect()
}

#[test]
fn version_1_is_still_read_and_written() {
    let levels = read(VERSION_1).unwrap();
    assert_eq!(read(sample("version-1.json")).as_ref(), Ok(&levels));
    assert_eq!(written(&levels), sample("version-1.json"));
}

#[test]
fn levels_that_mix_every_rule_read_back_exactly() {
    let mut levels = read(include_str!("../search/rules.tilt")).unwrap();
    levels.extend(read(include_str!("../search/tiles.tilt")).unwrap());
    levels.extend(read(include_str!("../search/pieces.tilt")).unwrap());
    levels.extend(read(sample("icpc.txt")).unwrap());
    for title in ["---", "```", "}\\", "\"tiltwise\": 2", "a\u{a0}b\u{200b}", "＃ [[1]] 🎱"] {
        let mut builder = Level::builder(1, 2, Preset::Gather.rules());
        let colour = builder.colour("青{\\}");
        levels.push(builder.title(title).author(title).piece(0, 1, colour).build().unwrap());
    }
    assert_eq!(read(written(&levels)), Ok(levels));
}

#[test]
fn any_layout_gives_the_same_levels() {
    let (levels, lines, objects) = (read(VERSION_1), sample("version-1.json"), objects());
    let first = |key: &str| {
        let reordered = |object: &Value| {
            let mut rest = object.as_object().unwrap().clone();
            let value = rest.remove(key).unwrap();
            format!("{{\"{key}\": {value}, {}\n", &json!(rest).to_string()[1..])
        };
        objects.iter().map(reordered).collect()
    };
    let mut texts: Vec<String> =
        objects[0].as_object().unwrap().keys().map(|it| first(it)).collect();
    let (array, indented) = (json!(objects), format!("{:#}\n{:#}\n", objects[0], objects[1]));
    texts.extend([
        array.to_string(),
        format!("{array:#}"),
        format!("{array:#}").lines().map(|line| line.trim().to_owned() + "\n").collect(),
        format!("\u{feff}{}", indented.replace('\n', "\r\n")),
        indented,
        lines.replace('\n', ""),
        lines.replace('\n', "\n---\n"),
        lines.replace("\"width\":4", "\"width\":4.0"),
        format!("Here they are:\n```json\n{lines}```\nHave fun with them!\n"),
        format!("{}\n---\n{}", objects[0], VERSION_1.split_once("---").unwrap().1),
    ]);
    for text in texts {
        assert_eq!(read(&text), levels, "{text}");
    }
}

#[test]
fn a_matrix_is_not_taken_for_a_level() {
    let maze = read("[[1,0],[1,1]]").unwrap();
    for text in
        ["{\"grid\": [[1,0],[1,1]]}", "{\"tiles\": [\n[1,0],\n[1,1]]}", "[\n[1,0],\n[1,1]\n]"]
    {
        assert_eq!(read(text).as_ref(), Ok(&maze), "{text}");
        let error = parse_level(text, ReadOptions::new().format(Format::Json)).unwrap_err();
        assert!(error.cause().contains("expected a JSON level"), "{error}");
    }
}

#[test]
fn a_fault_has_its_place_and_costs_only_its_level() {
    let lines = sample("version-1.json");
    let (good, other) = lines.trim_end().split_once('\n').unwrap();
    // `^` marks where the error must point.
    for (old, new, cause) in [
        (r#""tiltwise":1"#, r#""wrap":true,"tiltwise":^2"#, "reads only version 1"),
        (r#"{"tiltwise":1,"#, "^{", "expected a JSON level"),
        (r#"{"kind":"wall"}"#, r#"{"name":"a","kind":^"lava"}"#, "unknown tile `lava`"),
        (r#"{"kind":"wall"}"#, r#"{"kind":"wall","colour":^"red"}"#, "only a hole"),
        (r#""width":4"#, r#""width":^"4""#, "expected a whole number"),
        (r#""width":4"#, r#""width":^0"#, "no cells"),
        (r#""width":4"#, r#""width":^99999"#, "board size limit"),
        (r#""par":2"#, r#""par":^-2"#, "expected a whole number"),
        (r#""par":2"#, r#""par":^2.5"#, "expected a whole number"),
        (r#""par":2"#, r#""par":2,^"par":2"#, "given twice"),
        (r#""par":2"#, r#""par":2 ^"x""#, "invalid JSON"),
        (r#""thin_walls""#, r#"^"thin_wall""#, "did you mean `thin_walls`"),
        ("[4,6,1,2]", "^[4,6,1]", "the row has 3 cells"),
        ("[4,6,1,2]", "[4,6,1,^7]", "index below 7"),
        ("[[0,5,4,3],", "^[", "the grid has 1 row"),
        (r#"0,"colour":"red""#, r#"^4,"colour":"red""#, "off the board"),
        (r#"0,"colour":"red""#, r#"0,"colour":^"dark red""#, "not a colour's name"),
        (r#"{"row":1,"column":0,"c"#, r#"^{"row":1,"column":2,"c"#, "cannot start on a wall"),
        (r#"{"row":1,"column":0,"c"#, r#"^{"row":0,"column":0,"c"#, "another piece"),
        (r#""character":"a""#, r#""character":^"1""#, "already gives"),
    ] {
        let marked = good.replacen(old, new, 1);
        let column = marked.chars().position(|mark| mark == '^').expect(old) + 1;
        let bad = marked.replace('^', "");
        let before = other.len() + 2;
        for (text, place) in [
            (format!("{other}\n{bad}\n{other}"), (2, column)),
            (format!("[{other},{bad},{other}]"), (1, before + column)),
        ] {
            let [Ok(_), Err(error), Ok(_)] = &results(&text)[..] else { panic!("{text}") };
            assert!(error.cause().contains(cause), "{error}");
            assert_eq!((error.line(), error.column()), place, "{error}");
        }
    }
}

#[test]
fn no_damaged_line_vanishes_or_takes_another_level_with_it() {
    let line = objects()[1].to_string();
    for cut in 1..line.len() {
        for bad in [&line[..cut], &line[cut..]] {
            let found = results(&format!("{line}\n{bad}\n{line}\n"));
            assert!(matches!(&found[..], [Ok(_), Err(_), .., Ok(_)]), "{bad}: {found:?}");
            let found = results(&format!("{bad}\n{line}\n"));
            assert!(matches!(&found[..], [Err(_), .., Ok(_)]), "{bad}: {found:?}");
        }
    }
    let [Ok(_), Err(error)] = &results(&format!("[\n{line},\n"))[..] else { panic!() };
    assert!(error.to_string().starts_with("2:1: the array of levels is cut short"), "{error}");
}

#[test]
fn a_level_over_the_budget_is_skipped() {
    let [small, large] = [2, 400].map(|side| {
        json_text(&Level::builder(side, side, Preset::Gather.rules()).build().unwrap()).to_string()
    });
    for end in ["\n", "\r\n"] {
        let text = [&*large, &small, &large, &large, &small].concat().replace('\n', end);
        let levels = read_levels_with(text.as_bytes(), ReadOptions::new().memory(100_000));
        let found = levels.map(|level| level.err().map(|it| (it.line(), it.is_over_budget())));
        let over = |line| Some((line, true));
        assert_eq!(Vec::from_iter(found), [over(1), None, over(3), over(4), None]);
    }
}
