//! Checks a plan by the plain rules, with none of the planner's tables.

use std::borrow::Cow;

use super::check_is_swarm;
use super::request::{Request, RequestError};
use tiltwise_core::format::missing_keep;
use tiltwise_core::level::{Cell, Level, Move, Position, Verdict, counted};
use tiltwise_core::runtime::{Context, Stop};

/// Whether `moves` gather a swarm as `request` asks and lose no particle, unless a budget ends first.
pub fn verify_plan(
    swarm: &Level,
    request: &Request,
    moves: &[Move],
    context: &Context,
) -> Result<Result<Verdict, Stop>, RequestError> {
    check_is_swarm(swarm)?;
    let swarm = &*keeping_all(swarm);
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

/// A particle that leaves the board is not gathered.
fn keeping_all(swarm: &Level) -> Cow<'_, Level> {
    let Some(keep) = missing_keep(swarm.draft()) else { return Cow::Borrowed(swarm) };
    let mut draft = swarm.draft().clone();
    draft.rules.goal.push(keep);
    Cow::Owned(draft.finish().expect("the board is the same"))
}

/// For each cell, whether at most `radius` steps lead from it to `centre`, walking round walls and
/// hazards. Doors and gates count as open.
fn around(level: &Level, centre: Cell, radius: usize) -> Vec<bool> {
    let mut region = vec![false; level.width() * level.height()];
    region[centre.index()] = true;
    let (mut ring, mut steps) = (vec![centre], 0);
    while steps < radius && !ring.is_empty() {
        let behind = ring.iter().flat_map(|&cell| Move::ALL.map(|way| level.behind(cell, way)));
        let is_new = |cell: &Cell| {
            level.tile(*cell).is_safe() && !std::mem::replace(&mut region[cell.index()], true)
        };
        (ring, steps) = (behind.flatten().filter(is_new).collect(), steps + 1);
    }
    region
}
