//! Checks a plan by the plain rules, with none of the planner's tables.

use super::request::{Request, RequestError};
use crate::level::{Ahead, Cell, Level, Move, Position, Verdict, counted};
use crate::runtime::{Context, Options, Stop};

/// Whether `moves` gather a [`swarm`](super::swarm) as `request` asks, unless a budget ends first.
pub(crate) fn verify_plan(
    swarm: &Level,
    request: &Request,
    moves: &[Move],
    options: &Options,
) -> Result<Result<Verdict, Stop>, RequestError> {
    let context = Context::new(options);
    let Some((row, column)) = request.centre(swarm)? else {
        return Ok(swarm.verify_while(moves, || context.check()));
    };
    let region = around(swarm, swarm.cell(row, column), request.radius);
    let is_won = |position: &Position| position.pieces.iter().all(|at| region[at.cell.index()]);
    let lacking = |position: &Position| {
        let outside = position.pieces.iter().filter(|piece| !region[piece.cell.index()]).count();
        let place = match request.radius {
            0 => "not at".to_owned(),
            radius => format!("more than {} from", counted(radius, "step")),
        };
        format!("{} {place} {row},{column}", counted(outside, "particle"))
    };
    Ok(swarm.verify_goal(moves, is_won, lacking, || context.check()))
}

/// For each cell, whether it is at most `radius` steps from `centre`, walking round the walls.
fn around(level: &Level, centre: Cell, radius: usize) -> Vec<bool> {
    let mut region = vec![false; level.width() * level.height()];
    region[centre.index()] = true;
    let (mut ring, mut steps) = (vec![centre], 0);
    while steps < radius && !ring.is_empty() {
        let ahead = ring.iter().flat_map(|&cell| Move::ALL.map(|side| level.ahead(cell, side)));
        let new = |ahead| match ahead {
            Ahead::Cell(cell) if !std::mem::replace(&mut region[cell.index()], true) => Some(cell),
            _ => None,
        };
        (ring, steps) = (ahead.filter_map(new).collect(), steps + 1);
    }
    region
}
