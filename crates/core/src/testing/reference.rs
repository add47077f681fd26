//! Breadth-first search on the plain move, with no tricks: what every engine must agree with.

use std::collections::HashMap;

use crate::level::{Level, Move, Position, Status};

pub struct Reference {
    pub by_depth: Vec<u64>,
    /// The first shortest solution in the order `U`, `D`, `L`, `R`. The limit plays no part.
    pub shortest: Option<Vec<Move>>,
    /// Every reachable position, by depth.
    pub positions: Vec<Position>,
}

/// Visits every reachable position, or gives up past `most` of them.
pub fn explore(level: &Level, most: usize) -> Option<Reference> {
    let mut positions = vec![level.start()];
    let mut paths = HashMap::from([(level.start(), Vec::new())]);
    let (mut by_depth, mut shortest, mut next) = (Vec::new(), None, 0);
    while let Some(position) = positions.get(next).cloned() {
        next += 1;
        let path = paths[&position].clone();
        by_depth.resize(path.len() + 1, 0);
        by_depth[path.len()] += 1;
        if level.status(&position) == Status::Won {
            shortest.get_or_insert(path);
            continue;
        }
        for direction in Move::ALL {
            let (after, status) = level.play(&position, direction);
            if status != Status::Lost && !paths.contains_key(&after) {
                paths.insert(after.clone(), [&path[..], &[direction]].concat());
                positions.push(after);
            }
        }
        if positions.len() > most {
            return None;
        }
    }
    Some(Reference { by_depth, shortest, positions })
}
