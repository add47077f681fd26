//! The stages of an analysis, in the order of their worth: the par, the number of shortest
//! solutions, the positions, how the level plays, and its idle parts. Each adds to the findings, so
//! a budget that ends one stage loses none of the earlier ones.

use super::analysis::Analysis;
use super::findings::Findings;
use super::idle::{self, IdleEffort};
use super::solutions;
use super::survey::Survey;
use crate::graph::Explorer;
use crate::mechanic::{Mechanics, Tracer};
use tiltwise_core::level::Level;
use tiltwise_core::runtime::{Context, Stop};
use tiltwise_search::{Outcome, Solution, Unfinished, solve_in};

/// The graph shows the par too, so `solve` is asked only if this much work has met no win. Without a
/// deadline there is no hurry, and more levels are spared the second search.
const WORK_BEFORE_SOLVE: usize = 1 << 16;
const WORK_BEFORE_SOLVE_AT_LEISURE: usize = 1 << 24;
/// The graph waits for `solve` only while it holds at most one part in so many of the memory. A larger
/// one soon ends or fills the memory, and `solve` can then have all of it.
const WAITING_SHARE: u64 = 4;

pub(super) struct Inquiry<'a> {
    pub(super) level: &'a Level,
    pub(super) effort: IdleEffort,
    pub(super) context: &'a Context,
    /// False if the caller has no use for a par without the rest.
    pub(super) may_solve: bool,
    pub(super) on_par: &'a dyn Fn(&Outcome),
}

impl<'a> Inquiry<'a> {
    pub(super) fn run(mut self) -> Findings {
        let mut found = Findings {
            par: Outcome::Unknown(Unfinished { cause: Stop::Cancelled, lower_bound: 0 }),
            uses: Mechanics::NONE,
            by_depth: vec![1],
            is_counted: false,
            shortest_solutions: None,
            analysis: None,
            stop: None,
        };
        found.stop = self.stages(&mut found).err();
        if found.stop == Some(Stop::Memory) && self.wants_to_solve(&found) {
            found.stop = self.solve(&mut found, self.context).err().or(found.stop);
        }
        if let (Outcome::Unknown(unfinished), Some(stop)) = (&mut found.par, found.stop) {
            unfinished.cause = stop;
        }
        found
    }

    fn stages(&mut self, found: &mut Findings) -> Result<(), Stop> {
        let (level, context) = (self.level, self.context);
        let explorer = self.explore(found)?;
        let solution = found.par.solution().map(Solution::moves);
        let tested = solution.filter(|_| self.effort != IdleEffort::Skipped);
        let is_unique = found.is_unique() == Some(true);
        let survey = tested.and_then(|moves| {
            Survey::if_worth_it(level, &explorer, moves.len(), is_unique, context)
        });
        let count = found.shortest_solutions.clone().expect("the graph is whole");
        let analysis = Analysis::new(&explorer.into_graph(), solution, count, context)?;
        let analysis = found.analysis.insert(analysis);
        analysis.uses = found.uses;
        let Some(moves) = tested else { return Ok(()) };
        let stop;
        (analysis.idle, stop) =
            idle::find(level, moves, is_unique, survey.as_ref(), self.effort, context);
        stop.map_or(Ok(()), Err)
    }

    /// Visits every position.
    fn explore(&mut self, found: &mut Findings) -> Result<Explorer<'a>, Stop> {
        let (level, context) = (self.level, self.context);
        let mut explorer = Explorer::new(level, [level.start()], context)?;
        let patience = context.threshold(match context.options().timeout {
            Some(_) => WORK_BEFORE_SOLVE,
            None => WORK_BEFORE_SOLVE_AT_LEISURE,
        }) as u64;
        loop {
            let (graph, progress) = (&explorer.graph, explorer.progress());
            if found.shortest_solutions.is_none()
                && let Some(moves) = graph.solution(level)
            {
                self.settle(found, Outcome::Solved(Solution::shortest(moves)));
                found.shortest_solutions = Some(solutions::count(graph, context)?);
            }
            raise(found, graph.lower_bound());
            // This follows the par, since a caller may take any depth before it for a lower bound.
            context.report(progress);
            if self.wants_to_solve(found)
                && graph.len() as u64 * explorer.work_per_position() > patience
                && progress.memory <= context.memory() / WAITING_SHARE
            {
                self.solve(found, &context.reserve(progress.memory)?)?;
            }
            if !explorer.advance()? {
                break;
            }
            found.by_depth.push(explorer.graph.layer(explorer.graph.depth()).len() as u64);
        }
        found.is_counted = true;
        if explorer.graph.first_win.is_none() {
            self.settle(found, Outcome::Unsolvable);
        }
        Ok(explorer)
    }

    fn wants_to_solve(&self, found: &Findings) -> bool {
        self.may_solve && matches!(found.par, Outcome::Unknown(_))
    }

    /// What `solve` cannot finish, the graph cannot either. The disk is left out, so that the memory
    /// budget still ends an analysis.
    fn solve(&mut self, found: &mut Findings, context: &Context) -> Result<(), Stop> {
        self.may_solve = false;
        match solve_in(&self.level.clone().with_limit(None), &context.without_disk()) {
            Outcome::Unknown(Unfinished { cause, lower_bound }) => {
                raise(found, lower_bound);
                Err(cause)
            }
            par => {
                self.settle(found, par);
                Ok(())
            }
        }
    }

    /// The graph's solution takes the place of `solve`'s, since the later stages are about that one.
    fn settle(&self, found: &mut Findings, par: Outcome) {
        let length = |par: &Outcome| par.solution().map(|solution| solution.moves().len());
        match found.par {
            Outcome::Unknown(_) => (self.on_par)(&par),
            _ => assert_eq!(length(&found.par), length(&par), "a bug: two pars\n{}", self.level),
        }
        if par == Outcome::Unsolvable {
            found.shortest_solutions = Some(0u8.into());
        }
        if let Some(solution) = par.solution() {
            found.uses = Tracer::new(self.level).game(solution.moves());
        }
        found.par = par;
    }
}

fn raise(found: &mut Findings, lower_bound: usize) {
    if let Outcome::Unknown(unfinished) = &mut found.par {
        unfinished.lower_bound = unfinished.lower_bound.max(lower_bound);
    }
}
