//! Jobs that run in a process of their own.

use tiltwise::{Level, Move, Status};

pub fn run(job: &[&str]) {
    match job {
        ["pathfinding", file] => pathfinding(file),
        _ => panic!("there is no job {job:?}"),
    }
}

/// Prints the shortest length by the `pathfinding` crate's search, on the plain move.
fn pathfinding(file: &str) {
    let level: Level = std::fs::read_to_string(file).expect("a file").parse().expect("a level");
    let successors = |position: &_| {
        let moved = Move::ALL.map(|direction| level.play(position, direction));
        moved.into_iter().filter(|(_, status)| *status != Status::Lost).map(|(after, _)| after)
    };
    let path = pathfinding::prelude::bfs(&level.start(), successors, |position| {
        level.status(position) == Status::Won
    });
    println!("{}", path.expect("a solution").len() - 1);
}
