//! Jobs that run in a process of their own: the `pathfinding` crate's searches, on the plain move.

use pathfinding::prelude::{bfs, bfs_reach};
use tiltwise::{Level, Move, Position, Status};

pub fn run(job: &[&str]) {
    let [name, file] = job else { panic!("there is no job {job:?}") };
    let level: Level = std::fs::read_to_string(file).expect("a file").parse().expect("a level");
    let successors = |position: &Position| {
        let moved = Move::ALL.map(|direction| level.play(position, direction));
        moved.into_iter().filter(|(_, status)| *status != Status::Lost).map(|(after, _)| after)
    };
    let answer = match *name {
        "pathfinding" => {
            let is_won = |position: &Position| level.status(position) == Status::Won;
            bfs(&level.start(), successors, is_won).expect("a solution").len() - 1
        }
        "pathfinding-count" => bfs_reach(level.start(), successors).count(),
        _ => panic!("there is no job {name}"),
    };
    println!("{answer}");
}
