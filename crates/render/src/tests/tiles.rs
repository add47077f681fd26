//! Wrapping edges, and the tiles that have a direction, a name or a state.

use std::collections::HashSet;

use super::{board_pixels, random_moves, svg};
use crate::motion::Motion;
use crate::names::NameLook;
use crate::replay::turns;
use crate::{Picture, items, words};
use tiltwise_core::level::{Level, Move, Tile};
use tiltwise_core::testing::random;

fn motion(text: &str, direction: Move) -> Motion {
    let level: Level = text.parse().unwrap();
    Motion::of(&level, &turns(&level, &[direction]).next().unwrap()).unwrap()
}

/// Each pixel as one of four greys, which is about what a poor print keeps.
fn in_grey(text: &str) -> Vec<u8> {
    let pixmap = board_pixels(&text.parse().unwrap());
    let grey = |[red, green, blue, _]: &[u8; 4]| (red / 4 + green / 2 + blue / 4) / 64;
    pixmap.data().as_chunks().0.iter().map(grey).collect()
}

#[test]
fn every_tile_name_direction_and_edge_has_its_own_look_in_grey() {
    let mut meanings =
        Vec::from(["floor", "wall", "outside", "gate", "shut-gate"].map(String::from));
    for kind in ["portal", "door", "button", "key"] {
        meanings.extend(["", "a", "b"].map(|name| format!("{kind} {name}")));
    }
    for kind in ["oneway", "spike"] {
        meanings.extend(["up", "down", "left", "right"].map(|way| format!("{kind} {way}")));
    }
    let mut texts = Vec::from_iter(meanings.iter().map(|it| format!("goal: none\nX = {it}\nXoX")));
    texts.extend(["fall", "wrap"].map(|edge| format!("goal: none\nedge: {edge}\n.o.")));
    let looks: HashSet<_> = texts.iter().map(|text| in_grey(text)).collect();
    assert_eq!(looks.len(), texts.len());
}

#[test]
fn every_kind_of_piece_has_its_own_look_in_grey_and_a_body_has_no_seam() {
    let kinds = ["", "match: red", "stick: red", "boxes: red", "mirror: red", "reverse: red"];
    let looks = HashSet::<_>::from_iter(kinds.map(|it| in_grey(&format!("goal: none\n{it}\n.R."))));
    assert_eq!(looks.len(), kinds.len());
    let middle = |kind: &str| {
        let pixmap = board_pixels(&format!("goal: none\n{kind}\nRR").parse().unwrap());
        pixmap.pixel(pixmap.width() / 2, pixmap.height() / 2).unwrap()
    };
    assert!(middle("stick: red").green() < 128 && middle("").green() > 128);
}

#[test]
fn a_cascade_is_shown_leg_by_leg() {
    let motion = motion("match: red\ngoal: none\nG.R.\n...R", Move::Right);
    let (green, red) = (&motion.glides[0], &motion.glides[1]);
    let vanished = red.last().time;
    assert_eq!(motion.pose(red, vanished), ((3.0, 0.0), 0.0));
    assert_eq!(motion.pose(green, vanished), ((2.0, 0.0), 1.0));
    assert_eq!(motion.pose(green, motion.seconds), ((3.0, 0.0), 1.0));
}

#[test]
fn a_box_sets_off_when_it_is_struck_even_beyond_a_jump() {
    let motion = motion("boxes: blue\nedge: wrap\ngoal: none\n..BB..#R.", Move::Right);
    let column = |piece: usize, time| motion.pose(&motion.glides[piece], time).0.0;
    for time in (0..=100).map(|step| step as f32 * motion.seconds / 100.0) {
        let pusher = Some(column(2, time)).filter(|&it| it < 6.0).unwrap_or(0.0);
        let expected = (pusher + 1.0).max(2.0);
        assert!(
            (column(0, time) - expected).abs() + (column(1, time) - expected - 1.0).abs() < 0.01
        );
    }
}

#[test]
fn no_two_names_have_one_label_and_none_is_markup() {
    let names = ["apple", "a", "apricot", "<b>", "\"", "1", "문", "ap"].map(String::from);
    let labels = Vec::from_iter(NameLook::all(&names).into_iter().map(|look| look.label));
    assert_eq!(labels, ["2", "A", "3", "4", "5", "1", "6", "AP"]);
    assert_eq!(NameLook::all(&["far".to_owned()])[0].label, "F");
}

#[test]
fn a_piece_leaves_by_one_edge_or_portal_and_comes_in_by_the_other() {
    let legs = |text| Vec::from_iter(motion(text, Move::Right).glides[0].runs());
    assert_eq!(
        legs("edge: wrap\ngoal: none\n.#R"),
        [((2.0, 0.0), (2.8, 0.0)), ((-0.8, 0.0), (0.0, 0.0))]
    );
    assert_eq!(
        legs("edge: fall\ngoal: none\n1 = portal\nR1.\n..1"),
        [((0.0, 0.0), (1.0, 0.0)), ((2.0, 1.0), (2.7, 1.0))]
    );
}

#[test]
fn a_piece_that_slides_for_ever_goes_round_twice_and_fades() {
    let motion = motion("edge: wrap\ngoal: none\n.R.", Move::Right);
    assert_eq!(motion.jumps, 2);
    assert_eq!(motion.pose(&motion.glides[0], motion.seconds), ((1.0, 0.0), 0.0));
}

#[test]
fn time_runs_forwards_and_items_change_as_the_position_does() {
    for seed in 0..400 {
        let level = random::level(seed, 1..=7, 1..=6);
        for turn in turns(&level, &random_moves(seed)) {
            let motion = Motion::of(&level, &turn).unwrap();
            assert!(motion.glides.iter().all(|glide| glide.poses.is_sorted_by_key(|it| it.time)));
            let (before, after) =
                (items::shown(&level, &turn.before), items::shown(&level, &turn.after));
            for (cell, tile) in level.tiles() {
                // A door waits for the end of the move.
                let wanted = if matches!(tile, Tile::Door(_)) { before(cell) } else { after(cell) };
                assert_eq!(
                    motion.shows(cell, before(cell), motion.seconds + 0.001),
                    wanted,
                    "{level}"
                );
            }
        }
    }
}

#[test]
fn a_door_opens_and_shuts_again_in_an_animation() {
    let level: Level = "motion: step\ngoal: none\nD = door\nd = button\nRd.D".parse().unwrap();
    let animation = svg(Picture::animation(&level, &[Move::Right, Move::Right]));
    assert!(animation.contains(r#"values="inline;none;inline;inline""#));
}

#[test]
fn the_goal_explains_the_tiles_that_the_level_has() {
    let goal = |text: &str| words::describe_goal(&text.parse().unwrap());
    assert_eq!(goal("goal: cover\n% = gate\nR#r"), "Cover every target.");
    assert!(goal("goal: cover\nR_r").ends_with("A piece halts on a stop until the next move."));
    assert_eq!(
        goal("goal: cover\nmotion: step\nedge: wrap\n% = gate\nR%r"),
        "Cover every target. Pieces wrap around the edges. A gate lets one piece through, then shuts."
    );
    let all: Level = include_str!("../../../../levels/cells.tilt").parse().unwrap();
    assert!(svg(Picture::start(&all)).contains("move on."), "no note is cut off");
}
