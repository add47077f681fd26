//! Solutions to show, and hints for a player.

use std::cmp;
use std::time::Duration;

use crate::gather::{self, Request, RequestError};
use crate::level::{Level, Move, counted};
use crate::render;
use crate::runtime::{Context, Instant, Options, Stop};
use crate::search::{self, Outcome, Solution};

/// With more particles than this, an exact search is hopeless.
const MOST_EXACT_PARTICLES: usize = 12;
/// How long a swarm's first plan is improved on.
const POLISHING_TIME: Duration = Duration::from_secs(2);

/// Whether the level has the rules of `gather`, and too many particles for an exact search.
pub(super) fn is_swarm(level: &Level) -> bool {
    let is_same_game =
        |swarm: Level| swarm.rules() == level.rules() && swarm.tiles().eq(level.tiles());
    level.pieces().len() > MOST_EXACT_PARTICLES
        && level.piece_colours().len() == 1
        && is_same_game(gather::swarm(level))
}

/// Moves that win: the shortest, unless the level is a swarm.
pub(crate) fn winning_moves(level: &Level, context: &Context) -> Outcome {
    let plan = is_swarm(level).then(|| plan(level, context.options()).ok()).flatten();
    plan.unwrap_or_else(|| search::solve_in(level, context))
}

/// Fails for a swarm that the planner declines.
fn plan(swarm: &Level, options: &Options) -> Result<Outcome, RequestError> {
    // A large maze may need all the time there is for its first plan.
    let began = Instant::now();
    let first = gather::gather(swarm, &Request::new().effort(0), options)?;
    let left = options.timeout.map_or(Duration::MAX, |time| time.saturating_sub(began.elapsed()));
    // Half of the time is left to the caller, to show the plan.
    let brief = options.clone().timeout((left / 2).min(POLISHING_TIME));
    let polished = gather::gather(swarm, &Request::new(), &brief)?;
    // In a large maze, the brief search may end before it has matched the first one's bound.
    Ok(match (first.outcome(), polished.outcome()) {
        (Outcome::Solved(first), Outcome::Solved(polished)) => Outcome::Solved(Solution {
            moves: cmp::min_by_key(polished.moves(), first.moves(), |moves| moves.len()).to_vec(),
            lower_bound: first.lower_bound().max(polished.lower_bound()),
        }),
        (outcome, Outcome::Unknown(_)) | (_, outcome) => outcome.clone(),
    })
}

/// What a player should know about a game that is not over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Advice {
    Go {
        direction: Move,
        to_win: usize,
        is_shortest: bool,
    },
    /// Proved: no moves win from here.
    Stuck,
    Unknown(Stop),
}

impl Advice {
    /// `rest` is the rest of the game, from [`Level::after`].
    pub(crate) fn seek(rest: &Level, context: &Context) -> Advice {
        match winning_moves(rest, context) {
            Outcome::Solved(solution) => {
                let (to_win, is_shortest) = (solution.moves().len(), solution.is_optimal());
                let go = |&direction| Advice::Go { direction, to_win, is_shortest };
                solution.moves().first().map_or(Advice::Stuck, go)
            }
            Outcome::Unsolvable => Advice::Stuck,
            Outcome::Unknown(unfinished) => Advice::Unknown(unfinished.cause()),
        }
    }

    pub(crate) fn sentence(self, level: &Level, played: usize) -> String {
        match self {
            Advice::Go { direction, to_win, is_shortest } => format!(
                "Hint: {}. You can win in {}{}.",
                render::direction_name(direction),
                counted(to_win, "move"),
                if is_shortest { "" } else { " or fewer" }
            ),
            Advice::Stuck => {
                let limit = if level.limit().is_some() { " within its limit" } else { "" };
                match played {
                    0 => format!("This level cannot be won{limit}."),
                    _ => format!("This level can no longer be won{limit}. Undo or restart."),
                }
            }
            Advice::Unknown(cause) => format!("No hint: {cause}."),
        }
    }
}
