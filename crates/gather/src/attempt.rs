//! One attempt at a shorter plan: change the route of a known one, repair it, and anneal it.
//!
//! Annealing rarely changes which way the particles take round a large obstacle, or the order in
//! which dead ends are emptied. These changes do.

use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::anneal::anneal;
use super::beam::{self, diagonal};
use super::heuristic::{Heuristic, MEASURES};
use super::instance::{Instance, Objective, Rng};
use super::population::Member;
use super::spot_set::Spot;
use tiltwise_core::level::Move;

/// The most moves of a plan that one attempt rewrites.
const LONGEST_STRETCH: usize = 2000;
/// The moves on each side of a change that are annealed with it from the first.
const MARGIN: usize = 32;
/// Of this many splices, the most promising is repaired.
const SPLICES: usize = 6;

/// How an attempt departs from a known plan.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    /// From some point on, search for a new end.
    NewEnd,
    Splice(Splice),
    /// Search for other first moves.
    NewOpening,
    /// Search for other moves in place of any stretch.
    Bridge,
}

/// What happens to a plan's moves at some point, before its end is repaired.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Splice {
    Drop,
    Insert,
    Replace,
    /// The end of another plan takes over.
    Cross,
}

impl Change {
    pub(crate) const ALL: [Change; 7] = [
        Change::NewEnd,
        Change::Splice(Splice::Drop),
        Change::Splice(Splice::Insert),
        Change::Splice(Splice::Replace),
        Change::Splice(Splice::Cross),
        Change::NewOpening,
        Change::Bridge,
    ];
}

pub(crate) struct Attempt<'a> {
    pub(crate) instance: Instance<'a>,
    pub(crate) rng: Rng,
    /// Is called with each valid plan as soon as there is one.
    pub(crate) report: &'a (dyn Fn(&[Move]) + Sync),
}

impl Attempt<'_> {
    /// A plan from nothing. It is annealed for as long as it stays near the `rival` length.
    pub(crate) fn afresh(&mut self, rival: usize) -> Option<Member> {
        let plan = self.complete(Vec::new(), None)?;
        Some(self.anneal_while_close(plan, rival + rival / 8))
    }

    pub(crate) fn polish(&mut self, parent: &Member) -> Member {
        let passes = if parent.is_settled { 24 } else { 2 };
        self.anneal(&parent.moves, passes)
    }

    /// A plan that keeps part of `parent`, and may take its end from `other`.
    pub(crate) fn vary(
        &mut self,
        change: Change,
        parent: &Member,
        other: &Member,
    ) -> Option<Member> {
        let (plan, length) = (&parent.moves[..], parent.moves.len());
        let reach = length.min(LONGEST_STRETCH);
        let cut = length - self.rng.random_range(1..=reach);
        let changed = match change {
            Change::NewEnd => self.new_end(plan, cut, Vec::new(), plan),
            Change::Splice(kind) => {
                let model = if kind == Splice::Cross { &other.moves } else { plan };
                let end = self.splice(kind, plan, cut, model);
                self.new_end(plan, cut, end, model)
            }
            Change::NewOpening | Change::Bridge => {
                let is_opening = matches!(change, Change::NewOpening);
                let from = if is_opening { 0 } else { self.rng.random_range(0..length) };
                let to = from + self.rng.random_range(reach / 16..=reach / 2);
                self.bridge(plan, from..to.min(length))
            }
        };
        Some(self.anneal_while_close(changed?, length))
    }

    /// Follows `plan` up to `cut`, then `end`, and then does what is still needed.
    fn new_end(
        &mut self,
        plan: &[Move],
        cut: usize,
        end: Vec<Move>,
        model: &[Move],
    ) -> Option<Vec<Move>> {
        let from = cut.saturating_sub(MARGIN);
        let start = self.instance.after(&plan[..from]);
        let usual = self.instance.last_safe(model).to_vec();
        let mut rest = self.part(Instance { start: &start, ..self.instance });
        let moves = rest.complete([&plan[from..cut], &end].concat(), Some(usual))?;
        let moves = rest.shorten_stretch(moves, plan.len() - from)?;
        Some([&plan[..from], &moves].concat())
    }

    /// Replaces a stretch of `plan` with other moves that leave the particles on safe spots.
    fn bridge(&mut self, plan: &[Move], stretch: Range<usize>) -> Option<Vec<Move>> {
        let from = stretch.start.saturating_sub(MARGIN);
        let to = plan.len().min(stretch.end + MARGIN);
        let start = self.instance.after(&plan[..from]);
        let outer = self.instance.safe_before(&plan[to..], self.instance.last_safe(plan));
        let inner =
            Objective::Within(self.instance.safe_before(&plan[stretch.end..to], outer.clone()));
        let mut moves = self
            .part(Instance { start: &start, objective: &inner, ..self.instance })
            .complete(plan[from..stretch.start].to_vec(), None)?;
        moves.extend(&plan[stretch.end..to]);
        let moves = self
            .part(Instance { start: &start, objective: &Objective::Within(outer), ..self.instance })
            .shorten_stretch(moves, to - from)?;
        Some([&plan[..from], &moves, &plan[to..]].concat())
    }

    /// Moves to follow `plan[..cut]` that nearly work: perhaps a run in one direction, and then
    /// the end of `model` from about the same time.
    fn splice(&mut self, kind: Splice, plan: &[Move], cut: usize, model: &[Move]) -> Vec<Move> {
        let (instance, rng) = (self.instance, &mut self.rng);
        let heuristic =
            Heuristic::new(instance.maze, &instance.last_safe(model).to_vec(), false, rng);
        let start = instance.after(&plan[..cut]);
        let size = rng.random_range(1..=plan.len().min(LONGEST_STRETCH).div_ceil(8));
        let splices = (0..SPLICES).map(|_| {
            let pair = [0; 2].map(|_| Move::ALL[rng.random_range(0..4)]);
            let (run, skip) = match kind {
                Splice::Drop => (0, rng.random_range(size..=2 * size)),
                Splice::Insert => (size, 0),
                Splice::Replace => (size, rng.random_range(size / 2..=2 * size)),
                Splice::Cross => (0, rng.random_range(0..=4 * size)),
            };
            let lead = if kind == Splice::Cross { 2 * size } else { 0 };
            let left = (plan.len() - cut + lead).saturating_sub(skip);
            let end = &model[model.len().saturating_sub(left)..];
            let moves = pair.iter().cycle().take(run).chain(end).copied().collect();
            Instance { start: &start, ..instance }.safe_part(moves)
        });
        let estimate = |moves: &Vec<Move>| {
            let spots = Instance { start: &start, ..instance }.after(moves);
            let furthest = heuristic.distance(heuristic.furthest_behind(&spots, MEASURES - 1));
            moves.len() + spots.len() + (furthest * 1.5) as usize
        };
        splices.min_by_key(estimate).expect("there are splices")
    }

    /// An attempt at a part of the problem.
    fn part<'b>(&mut self, instance: Instance<'b>) -> Attempt<'b> {
        Attempt { instance, rng: rand::SeedableRng::from_rng(&mut self.rng), report: &|_| {} }
    }

    /// Extends `moves` to a valid plan. If the particles may meet anywhere, it more often than not
    /// aims at `usual`, where a known plan ends.
    fn complete(&mut self, moves: Vec<Move>, usual: Option<Vec<Spot>>) -> Option<Vec<Move>> {
        let mut moves = self.instance.safe_part(moves);
        let start = self.instance.after(&moves);
        let destination = match self.instance.objective {
            Objective::Within(region) => region.to_vec(),
            Objective::Together => {
                let usual = usual.filter(|_| self.rng.random_bool(0.6));
                usual.unwrap_or_else(|| vec![self.some_corner(&start)])
            }
        };
        let rest = Instance { start: &start, ..self.instance };
        moves.extend(beam::search(rest, &destination, 3, &mut self.rng)?);
        Some(moves)
    }

    /// Particles merge against walls, so a corner is a likely place to meet.
    fn some_corner(&mut self, start: &[Spot]) -> Spot {
        let maze = self.instance.maze;
        // A particle that slides, or cannot turn back, may never reach a cell that is picked blindly.
        let spots = if maze.slides || !maze.is_plain() { start } else { &maze.spots };
        let (spot, way) = (spots.choose(&mut self.rng).copied(), diagonal(&mut self.rng));
        let onwards = |&spot: &Spot| {
            Some(maze.follow(spot, &way)).filter(|&next| next != spot && next != maze.lost)
        };
        // Round a ring, the diagonal may never end.
        let course = std::iter::successors(spot, onwards).take(maze.spots.len());
        course.last().expect("a maze has a free cell")
    }

    /// Anneals a new stretch, unless it stays well above the `old` one's length.
    fn shorten_stretch(&mut self, mut moves: Vec<Move>, old: usize) -> Option<Vec<Move>> {
        for (passes, share) in [(1, 0.3), (3, 0.1)] {
            moves = anneal(self.instance, &moves, passes, &mut self.rng);
            if moves.len() > old + ((old + 100) as f32 * share) as usize {
                return None;
            }
        }
        Some(moves)
    }

    /// Anneals for longer and longer, while the plan may still beat the `rival` length.
    fn anneal_while_close(&mut self, plan: Vec<Move>, rival: usize) -> Member {
        let mut member = self.anneal(&plan, 2);
        for (passes, share) in [(6, 0.05), (20, 0.015)] {
            if member.moves.len() as f32 > rival as f32 * (1.0 + share) {
                break;
            }
            member = self.anneal(&member.moves, passes);
        }
        member
    }

    fn anneal(&mut self, plan: &[Move], passes: usize) -> Member {
        let moves = anneal(self.instance, plan, passes, &mut self.rng);
        (self.report)(&moves);
        let is_settled = moves.len() >= plan.len() - plan.len() / 50;
        Member::new(moves, is_settled)
    }
}
