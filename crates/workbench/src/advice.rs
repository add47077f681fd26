//! Solutions to show, and hints for a player.

use std::cmp;
use std::time::Duration;

use super::job::describe_stop;
use tiltwise_core::format;
use tiltwise_core::level::{Level, Move};
use tiltwise_core::runtime::{Context, Stop};
use tiltwise_core::text::Locale;
use tiltwise_gather::{self as gather, Obstacle, Request};
use tiltwise_render::{self as render, say};
use tiltwise_search::{self as search, Outcome, Solution};

/// With more particles than this, an exact search is hopeless.
const MOST_EXACT_PARTICLES: usize = 12;
/// How long a swarm's first plan is improved on.
const POLISHING_TIME: Duration = Duration::from_secs(2);
/// How long a plan is sought where the greedy one fails.
const GATHERING_TIME: Duration = Duration::from_secs(10);

/// Whether the level has the rules of a swarm, and too many particles for an exact search.
pub(crate) fn is_swarm(level: &Level) -> bool {
    level.pieces().len() > MOST_EXACT_PARTICLES && format::unlike_a_swarm(level.draft()).is_empty()
}

/// Whether a swarm may win though particles leave the board. No plan lets them, so what is proved of
/// plans then says nothing of the level's par.
pub(crate) fn may_lose_particles(level: &Level) -> bool {
    is_swarm(level) && format::missing_keep(level.draft()).is_some()
}

/// Moves that win: the shortest, unless the level is a swarm.
pub fn winning_moves(level: &Level, context: &Context) -> Outcome {
    match plan(level, context).map(|(outcome, _)| outcome) {
        Some(outcome) if !may_lose_particles(level) => outcome,
        Some(Outcome::Solved(plan)) => {
            Outcome::Solved(Solution { lower_bound: plan.lower_bound.min(1), ..plan })
        }
        _ => search::solve_in(level, context),
    }
}

/// A plan that is soon found, or why there is none. `None` if the level is no swarm, or the planner
/// declines it.
pub(crate) fn plan(swarm: &Level, context: &Context) -> Option<(Outcome, Option<Obstacle>)> {
    if !is_swarm(swarm) {
        return None;
    }
    // A large maze may need all the time there is for its first plan.
    let first = gather::gather_in(swarm, &Request::new().effort(0), context).ok()?;
    let left = context.time_left().unwrap_or(Duration::MAX);
    let time = match first.outcome() {
        Outcome::Unsolvable => return Some((Outcome::Unsolvable, first.obstacle().cloned())),
        // Half of the time is left to the caller, to show the plan.
        Outcome::Solved(_) => (left / 2).min(POLISHING_TIME),
        Outcome::Unknown(_) => (left / 2).min(GATHERING_TIME),
    };
    let polished =
        gather::gather_in(swarm, &Request::new(), &context.with_timeout_at_most(time)).ok()?;
    // In a large maze, the brief search may end before it has matched the first one's bound.
    let outcome = match (first.outcome(), polished.outcome()) {
        (Outcome::Solved(first), Outcome::Solved(polished)) => Outcome::Solved(Solution {
            moves: cmp::min_by_key(polished.moves(), first.moves(), |moves| moves.len()).to_vec(),
            lower_bound: first.lower_bound().max(polished.lower_bound()),
        }),
        (outcome, Outcome::Unknown(_)) | (_, outcome) => outcome.clone(),
    };
    Some((outcome, polished.obstacle().cloned()))
}

/// Why a level with a swarm's rules, of however few particles, cannot be gathered, if that is soon found.
pub(crate) fn obstacle(level: &Level, context: &Context) -> Option<Obstacle> {
    gather::gather_in(level, &Request::new().effort(0), context).ok()?.obstacle().cloned()
}

/// What a player should know about a game that is not over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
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
    pub fn seek(rest: &Level, context: &Context) -> Advice {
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

    pub fn sentence(self, level: &Level, played: usize, locale: Locale) -> String {
        match self {
            Advice::Go { direction, to_win, is_shortest } => say!(
                locale,
                if is_shortest { "advice.go" } else { "advice.go-or-fewer" },
                direction = render::direction_name(direction, locale),
                moves = to_win,
            ),
            Advice::Stuck => match (played, level.limit()) {
                (0, None) => say!(locale, "advice.unsolvable"),
                (0, Some(_)) => say!(locale, "advice.unsolvable-in-limit"),
                (_, None) => say!(locale, "advice.stuck"),
                (_, Some(_)) => say!(locale, "advice.stuck-in-limit"),
            },
            Advice::Unknown(stop) => {
                say!(locale, "advice.none", cause = describe_stop(stop, locale))
            }
        }
    }
}
