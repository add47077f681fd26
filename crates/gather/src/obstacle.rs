//! The first plan, or the reason why there is none.

use std::fmt;

use super::greedy::{Greedy, Stuck, search_pair};
use super::instance::{Instance, Objective};
use super::spot_set::Spot;
use tiltwise_core::level::{Move, counted};
use tiltwise_core::runtime::Stop;

/// A row and a column.
type Place = (usize, usize);

/// Why a swarm cannot be gathered. It displays as a clause that names the cells at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle(pub(crate) Cause);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Unconnected([Place; 2]),
    /// With the verb for how they move.
    NeverMeet([Place; 2], &'static str),
    NeverArriveTogether([Place; 2]),
    /// A particle, and the cell to gather at.
    NeverArrives([Place; 2]),
    NoSafeMove,
    /// Every swarm that moves can make was visited, or ruled out by a bound.
    Exhausted,
    Limit(usize),
}

impl Obstacle {
    /// The row and column of two particles that can never be gathered, or of a particle and the
    /// cell that it cannot reach. `None` if no two cells alone are to blame.
    pub fn cells(&self) -> Option<[(usize, usize); 2]> {
        match self.0 {
            Cause::Unconnected(cells)
            | Cause::NeverMeet(cells, _)
            | Cause::NeverArriveTogether(cells)
            | Cause::NeverArrives(cells) => Some(cells),
            Cause::NoSafeMove | Cause::Exhausted | Cause::Limit(_) => None,
        }
    }

    /// Whether the cause is that no path joins two of the particles.
    pub fn is_unconnected(&self) -> bool {
        matches!(self.0, Cause::Unconnected(_))
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [a, b] =
            self.cells().unwrap_or_default().map(|(row, column)| format!("{row},{column}"));
        let both = format!("the particles at {a} and {b} (row,column from 0) can never");
        formatter.write_str(&match self.0 {
            Cause::Unconnected(_) => format!("{both} meet, since no path joins their cells"),
            Cause::NeverMeet(_, verb) => format!("{both} meet, however they {verb}"),
            Cause::NeverArriveTogether(_) => format!("{both} both rest within the radius"),
            Cause::NeverArrives(_) => {
                format!("the particle at {a} (row,column from 0) can never be brought to {b}")
            }
            Cause::NoSafeMove => "every move takes a particle off the board".to_owned(),
            Cause::Exhausted => "no sequence of moves gathers all the particles".to_owned(),
            Cause::Limit(limit) => {
                format!("no plan is within the limit of {}", counted(limit, "move"))
            }
        })
    }
}

/// What the greedy planner shows.
pub(crate) enum FirstPlan {
    Found(Vec<Move>),
    Impossible(Cause),
    /// The greedy moves took the swarm into a dead end, which other moves might avoid.
    Undecided,
}

/// A plan for the swarm is one for each particle and each pair, so any of those that has no plan
/// proves that the swarm has none. `centre` is the cell to gather at, if there is one.
pub(crate) fn first_plan(instance: Instance, centre: Option<Spot>) -> Result<FirstPlan, Stop> {
    let (maze, first) = (instance.maze, instance.start[0]);
    let places = |spots: [Spot; 2]| spots.map(|spot| maze.grid.place(spot));
    let part = maze.part(first);
    if let Some(&other) = instance.start.iter().find(|&&spot| !part.contains(spot)) {
        return Ok(FirstPlan::Impossible(Cause::Unconnected(places([first, other]))));
    }
    if Move::ALL.iter().all(|&direction| !maze.is_safe(instance.start, direction)) {
        return Ok(FirstPlan::Impossible(Cause::NoSafeMove));
    }
    let mut wide_region = None;
    if let (Objective::Within(region), Some(centre)) = (instance.objective, centre) {
        let basin = maze.basin(region);
        if let Some(&lost) = instance.start.iter().find(|&&spot| !basin.contains(spot)) {
            return Ok(FirstPlan::Impossible(Cause::NeverArrives(places([lost, centre]))));
        }
        wide_region = Some(region).filter(|region| region.count() > 1);
    }
    let mut plan = Vec::new();
    let stuck = match Greedy::new(instance).greedy_plan(&mut plan) {
        Ok(()) => return Ok(FirstPlan::Found(plan)),
        Err(Stuck::Stopped(stop)) => return Err(stop),
        Err(Stuck::DeadEnd) => return Ok(FirstPlan::Undecided),
        Err(Stuck::Apart(a, b)) => [a, b],
    };
    // The pair proves something only if particles stand on both cells at the start.
    let origins = stuck.map(|spot| {
        let origins = instance.safe_before(&plan, maze.set_of(&[spot]));
        let is_origin = |&start: &Spot| origins.contains(start);
        let origin =
            instance.start.iter().copied().find(is_origin).expect("it came from somewhere");
        if instance.start.contains(&spot) { spot } else { origin }
    });
    let is_known = origins == stuck && wide_region.is_none();
    if !is_known && search_pair(instance, &origins, wide_region)?.is_some() {
        return Ok(FirstPlan::Undecided);
    }
    Ok(FirstPlan::Impossible(match wide_region {
        Some(_) => Cause::NeverArriveTogether(places(origins)),
        None => Cause::NeverMeet(places(origins), if maze.slides { "slide" } else { "step" }),
    }))
}
