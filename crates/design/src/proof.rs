//! What `solve` proves of one board. It reaches far deeper than the graph of positions does.

use tiltwise_core::level::{Level, Move};
use tiltwise_core::runtime::{Context, Stop};
use tiltwise_search::{Outcome, solve_in};

/// A shortest solution within the level's limit, which the plain rules have replayed.
pub(crate) fn shortest(level: &Level, context: &Context) -> Result<Option<Vec<Move>>, Stop> {
    match solve_in(level, &context.without_disk().silent()) {
        Outcome::Solved(solution) => Ok(Some(solution.moves)),
        Outcome::Unsolvable => Ok(None),
        Outcome::Unknown(unfinished) => Err(unfinished.cause),
    }
}

/// Whether no other solution is as short as `moves`, which are a shortest one. Another would leave
/// them at some move. The late ones come first, since their searches are short.
pub(crate) fn is_unique(level: &Level, moves: &[Move], context: &Context) -> Result<bool, Stop> {
    let level = level.clone().with_limit(Some(moves.len()));
    for (played, &own) in moves.iter().enumerate().rev() {
        for other in Move::ALL.into_iter().filter(|&other| other != own) {
            if let Ok(rest) = level.after(&[&moves[..played], &[other]].concat())
                && shortest(&rest, context)?.is_some()
            {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// Solves a level from its own start, and panics unless the length is its `par`.
pub(crate) fn check_par(level: &Level, context: &Context) -> Result<(), Stop> {
    let length = shortest(level, context)?.map(|moves| moves.len());
    assert!(length == level.par(), "a bug: the shortest length is {length:?} in\n{level}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analyze::Shortest;
    use tiltwise_core::runtime::Options;
    use tiltwise_core::testing::random;

    #[test]
    fn a_solution_is_unique_where_the_graph_counts_one() {
        let (context, mut seen) = (&Context::new(&Options::new().threads(1)), [0; 2]);
        for level in (0..1500).map(|seed| random::level(seed, 2..=6, 1..=3)) {
            let Ok(found) = Shortest::find(&level, 99, 2000, Default::default(), context).unwrap()
            else {
                continue;
            };
            assert_eq!(is_unique(&level, &found.moves, context), Ok(found.is_unique), "{level}");
            seen[usize::from(found.is_unique)] += 1;
        }
        assert!(seen[0] > 20 && seen[1] > 20, "{seen:?}");
    }

    #[test]
    #[should_panic = "the shortest length is Some(1)"]
    fn a_wrong_par_does_not_pass_its_check() {
        let level = "par: 2\ngoal: cover\nR.r".parse().unwrap();
        let _ = check_par(&level, &Context::new(&Options::new()));
    }
}
