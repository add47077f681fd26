//! The fields of each kind of result, without the level's name.

use super::object::{Object, object};
use crate::design::{Analysis, IdlePart, PartKind};
use crate::format::Named;
use crate::gather::{Gathering, Obstacle, Request};
use crate::level::{Level, Move, Verdict, letters};
use crate::runtime::Options;
use crate::search::{Count, Outcome, Unfinished};

pub(crate) const UNCONNECTED_HINT: &str = "`--largest` keeps only the largest connected part. In a picture or \
    a matrix, white or 1 is free: `--invert` swaps that.";

impl Object {
    /// Every result for a level carries that level's warnings, if it has some.
    pub(crate) fn with_warnings(self, warnings: &[String]) -> Self {
        self.with_some("warnings", (!warnings.is_empty()).then_some(warnings))
    }
}

/// For a search that a budget ended.
pub(crate) fn unknown(unfinished: &Unfinished) -> Object {
    object!({ "status": "unknown", "lower_bound": unfinished.lower_bound(), "reason": unfinished.to_string() })
}

pub(crate) fn outcome(level: &Level, outcome: &Outcome) -> Object {
    let fields = match outcome {
        Outcome::Solved(solution) => object!({
            "status": "solved",
            "length": solution.moves().len(),
            "moves": solution.to_string(),
            "optimal": solution.is_optimal(),
            "lower_bound": solution.lower_bound(),
        }),
        Outcome::Unsolvable => object!({ "status": "unsolvable" }),
        Outcome::Unknown(unfinished) => unknown(unfinished),
    };
    fields.with_some("limit", level.limit()).with_some("par", level.par())
}

pub(crate) fn count(count: &Count) -> Object {
    object!({
        "status": "complete",
        "positions": count.positions(),
        "depth": count.depth(),
        "by_depth": count.by_depth(),
    })
}

/// `by_depth` has the depths that were finished.
pub(crate) fn unfinished_count(unfinished: &Unfinished, by_depth: &[u64]) -> Object {
    unknown(unfinished).with("by_depth", &by_depth)
}

pub(crate) fn verdict(verdict: &Verdict, moves: &[Move]) -> Object {
    object!({
        "status": "complete",
        "wins": verdict.wins(),
        "length": moves.len(),
        "reason": verdict.to_string(),
    })
}

pub(crate) fn gathering(
    swarm: &Level,
    gathering: &Gathering,
    request: &Request,
    options: &Options,
) -> Object {
    let obstacle = gathering.obstacle();
    let reason = match gathering.outcome() {
        Outcome::Unknown(unfinished) => Some(request.describe_stop(unfinished.cause(), options)),
        _ => obstacle.map(Obstacle::to_string),
    };
    let is_unconnected = obstacle.is_some_and(Obstacle::is_unconnected);
    outcome(swarm, gathering.outcome())
        .with("particles", &swarm.pieces().len())
        .with_some("reason", reason)
        .with_some("hint", is_unconnected.then_some(UNCONNECTED_HINT))
        .with_some("cells", obstacle.and_then(Obstacle::cells))
}

pub(crate) fn analysis(analysis: &Analysis) -> Object {
    let random = analysis.random_play();
    let solution = object!({
        "status": "complete",
        "positions": analysis.positions(),
        "depth": analysis.depth(),
        "length": analysis.length(),
        "moves": analysis.solution().map(letters),
    });
    solution.with_json("shortest_solutions", analysis.shortest_solutions_decimal()).and(object!({
        "unique": analysis.is_unique(),
        "dead_positions": analysis.dead_positions(),
        "first_dead_end": analysis.first_dead_end().map(letters),
        "traps": analysis.traps(),
        "random_play": object!({
            "moves": random.moves(),
            "wins": random.wins(),
            "loses": random.loses(),
            "gets_stuck": random.gets_stuck(),
            "games": random.games(),
        }),
        "difficulty": analysis.difficulty(),
        "idle": Vec::from_iter(analysis.idle_parts().map(part_fields)),
        "idle_untested": analysis.idle_untested(),
        "by_depth": analysis.by_depth(),
    }))
}

fn part_fields(part: IdlePart) -> Object {
    let kind = match part.kind() {
        PartKind::Wall => "wall",
        PartKind::ThinWall => "thin-wall",
        PartKind::Piece => "piece",
        PartKind::Tile(tile) => tile.word(),
    };
    let (row, column) = part.cell();
    object!({ "part": kind, "row": row, "column": column })
        .with_some("side", part.side().map(|side| side.to_string()))
}
