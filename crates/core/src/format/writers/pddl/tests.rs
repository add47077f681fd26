//! The domain against the plain move.

use std::collections::BTreeSet;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::interpreter::{self, Facts};
use super::*;
use crate::level::{Loss, Position, Status};
use crate::testing::random;

/// The state after a whole move, unless that cannot be ended.
fn play<'a>(task: &interpreter::Task<'a>, facts: &Facts<'a>, way: Move) -> Option<Facts<'a>> {
    let mut facts = facts.clone();
    for _ in 0..1000 {
        let mut steps = task.steps(&facts, DIRECTIONS[way.index()]);
        assert!(steps.len() <= 1, "a move branches");
        facts = steps.pop()?.1;
        if !facts["ready"].is_empty() {
            return Some(facts);
        }
    }
    panic!("a move never ends");
}

fn assert_same(level: &Level, position: &Position, facts: &Facts) {
    let writer = Task { level, colours: Vec::new() };
    let said = |predicate| BTreeSet::from_iter(facts[predicate].iter().map(|it| it.join(" ")));
    let at = |piece: &Piece| format!("{} {}", writer.name(piece.cell), colour_name(piece.colour));
    assert_eq!(said("at"), position.pieces.iter().map(at).collect(), "{level}");
    let cells = |is_spent: bool, is_kind: fn(Tile) -> bool| {
        let cells = level.cells_where(is_kind).into_iter();
        let cells = cells.filter(|&cell| position.is_spent(cell) == is_spent);
        BTreeSet::from_iter(cells.map(|cell| writer.name(cell)))
    };
    assert_eq!(said("pit"), cells(false, |it| matches!(it, Tile::Pit(_))), "{level}");
    let is_taken_in_passing = |tile| matches!(tile, Tile::Pickup | Tile::Key(_));
    assert_eq!(said("pickup"), cells(false, is_taken_in_passing), "{level}");
    assert_eq!(said("shut"), cells(true, |it| it == Tile::Gate), "{level}");
}

/// Compares all four moves at each position of a random walk, and counts those that were played.
fn walk(level: &Level, seed: u64) -> usize {
    let text = pddl_problem(level).unwrap().to_string();
    let task = interpreter::Task::new(PDDL_DOMAIN, &text);
    let (mut position, mut facts, mut played) = (level.start(), task.start(), 0);
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    for _ in 0..4 {
        let mut onward = Vec::new();
        for way in Move::ALL {
            let (after, status) = level.play(&position, way);
            // Too few pieces are a dead end in PDDL, and a step that moves nothing is left out.
            let loses = level.loss(&after).is_some_and(|it| !matches!(it, Loss::FewerThan(_)));
            let Some(next) = play(&task, &facts, way) else {
                let is_idle = level.rules().motion == Motion::Step
                    && (&after.pieces, &after.spent) == (&position.pieces, &position.spent);
                assert!(loses || is_idle, "{way:?} from {position:?} in\n{level}");
                continue;
            };
            assert!(!loses, "{way:?} from {position:?} in\n{level}");
            assert_same(level, &after, &next);
            assert_eq!(task.is_goal(&next), status == Status::Won, "{level}");
            played += 1;
            onward.extend((status != Status::Lost && after != position).then_some((after, next)));
        }
        if onward.is_empty() {
            break;
        }
        (position, facts) = onward.swap_remove(rng.random_range(0..onward.len()));
    }
    played
}

#[test]
fn the_domain_plays_as_the_plain_move_does() {
    let levels = (0..400).map(|seed| (seed, random::ordinary(seed, 1..=5, 1..=5)));
    let playing = levels.filter(|(_, level)| level.status(&level.start()) != Status::Lost);
    let played: usize = playing.map(|(seed, level)| walk(&level, seed)).sum();
    assert!(played > 2500, "{played}");
}

#[test]
fn so_it_does_on_rings_and_at_gates_and_doors() {
    let legend = "% = gate\n3 = portal\nD = door\nd = button\nk = key\nT = piece red + door\n";
    let rows = ["RBR", "RR%.", "R$k.D", "RRU$", "R.3#3", "3Rk$3", "BT.d", "RBD.k", "R_B$", "R"];
    for motion in ["slide", "step"] {
        for collision in ["block", "merge", "crash"] {
            for (row, goal) in rows.iter().flat_map(|row| [(row, "left 0"), (row, "keep red")]) {
                let rules = format!("motion: {motion}\ncollision: {collision}\ngoal: {goal}");
                walk(&format!("edge: wrap\n{rules}\n{legend}{row}").parse().unwrap(), 0);
            }
        }
    }
}

#[test]
fn no_name_of_the_author_reaches_the_problem() {
    let level = "goal: none\nD = door zq)\nk = key zq)\n3 = portal zq(\nP = piece zq\nP3kD3";
    let text = pddl_problem(&level.parse().unwrap()).unwrap().to_string();
    assert!(text.contains("(door r0c3 lock-") && !text.contains("zq"), "{text}");
}
