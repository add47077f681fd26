//! Branch and cut, the lowest bound first.
//!
//! The subproblems together hold every walk of fewer than `beyond` arcs. One is dropped only when its
//! proved bound reaches that, and a branch splits one at a whole number, so no such walk is lost.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::cuts::broken_cuts;
use super::network::Network;
use super::relaxation::{Limit, Relaxation, Row, TOLERANCE, size, total};
use tiltwise_core::runtime::Context;

/// With more new cuts than this, to solve afresh is faster than to add one at a time.
const MOST_CUTS_TO_ADD: usize = 40;
/// With more cuts than this that do not bind, to solve afresh without them is faster.
const MOST_SLACK_CUTS: usize = 100;
/// For each term of a program, with the copies that a branch makes.
const SOLVER_BYTES: u64 = 1024;

pub(super) struct Tree {
    /// The rows of each open subproblem, by its proved bound.
    open: BTreeMap<usize, Vec<Vec<Rc<Row>>>>,
    /// The subproblem in hand, and its proved bound.
    current: Option<(Relaxation, usize)>,
    /// By arc, for a branch down and up: the objective's gains for each unit of change, and how many.
    pseudocosts: Vec<[(f64, f64); 2]>,
    /// All the cuts that were ever made, and the open lists of rows.
    row_bytes: u64,
    largest_program: u64,
    pub(super) work: u64,
}

impl Tree {
    pub(super) fn new(network: &Network) -> Self {
        let mut tree = Tree {
            open: BTreeMap::new(),
            current: None,
            pseudocosts: vec![[(0.0, 0.0); 2]; network.arcs.len()],
            row_bytes: 0,
            largest_program: 0,
            work: 0,
        };
        let rows = network.groups.iter().map(|group| tree.row(group.clone(), Limit::Cut)).collect();
        tree.put_off(network, rows, 0);
        tree
    }

    pub(super) fn bytes(&self) -> u64 {
        self.row_bytes + SOLVER_BYTES * self.largest_program
    }

    /// No walk has fewer arcs than this, which is at most `beyond`.
    pub(super) fn bound(&self, beyond: usize) -> usize {
        let current = self.current.iter().map(|&(_, bound)| bound);
        current.chain(self.open.keys().next().copied()).fold(beyond, usize::min)
    }

    /// Solves, cuts or branches once. The bound must be below `beyond`. `round` is shown the values
    /// of the arcs, and answers with what `beyond` then is.
    ///
    /// `None` if the solver fails or is stopped. The tree has then lost a subproblem, and is of no use.
    pub(super) fn step(
        &mut self,
        network: &Network,
        context: &Context,
        beyond: usize,
        round: impl FnOnce(&[f64]) -> usize,
    ) -> Option<()> {
        let Some((program, earlier_bound)) = self.current.take() else {
            let mut lowest = self.open.first_entry()?;
            let (bound, rows) = (*lowest.key(), lowest.get_mut().pop()?);
            if lowest.get().is_empty() {
                lowest.remove();
            }
            self.row_bytes -= size_of_val(&rows[..]) as u64;
            let time = context.time_left();
            self.current =
                Some((Relaxation::solve(network, rows, beyond, time, &mut self.work)?, bound));
            return Some(());
        };
        let (bound, values) = (earlier_bound.max(program.bound(network)?), program.values());
        if bound >= beyond || bound >= round(&values) {
            return Some(());
        }
        // Cuts are dropped only after progress, so that none is found and dropped for ever.
        let binding = program.binding_rows();
        let is_cluttered =
            bound > earlier_bound && program.rows.len() > binding.len() + MOST_SLACK_CUTS;
        if self.bound(beyond) < bound || is_cluttered {
            self.put_off(network, binding, bound);
            return Some(());
        }
        match broken_cuts(network, &values, &mut self.work) {
            cuts if cuts.is_empty() => self.branch(network, program, bound, &values),
            cuts => self.cut(network, context, program, bound, cuts),
        }
    }

    fn cut(
        &mut self,
        network: &Network,
        context: &Context,
        mut program: Relaxation,
        bound: usize,
        cuts: Vec<Vec<usize>>,
    ) -> Option<()> {
        if cuts.len() > MOST_CUTS_TO_ADD {
            program.rows.extend(cuts.into_iter().map(|cut| self.row(cut, Limit::Cut)));
            self.put_off(network, program.rows, bound);
            return Some(());
        }
        let before = program.rows.len();
        for cut in cuts {
            context.check().ok()?;
            // One cut often mends several.
            if total(&cut, &program.values()) < 1.0 - TOLERANCE {
                program = program.with(self.row(cut, Limit::Cut), &mut self.work)?;
            }
        }
        self.largest_program = self.largest_program.max(size(network.arcs.len(), &program.rows));
        (program.rows.len() > before).then(|| self.current = Some((program, bound)))
    }

    /// Goes on with the better half. It fails if no value is a fraction: whole values that break no
    /// cut are a walk, which should have ended the subproblem.
    fn branch(
        &mut self,
        network: &Network,
        program: Relaxation,
        bound: usize,
        values: &[f64],
    ) -> Option<()> {
        let changes = |arc: usize| [values[arc].fract(), 1.0 - values[arc].fract()];
        let promise = |&arc: &usize| -> f64 {
            let rates = self.pseudocosts[arc].map(|(sum, n)| if n > 0.0 { sum / n } else { 1.0 });
            (0..2).map(|side| (rates[side] * changes(arc)[side]).max(0.01)).product()
        };
        let is_fraction = |&arc: &usize| changes(arc).iter().all(|&change| change > TOLERANCE);
        let fractions = (0..values.len()).filter(is_fraction);
        let arc = fractions.min_by(|a, b| promise(b).total_cmp(&promise(a)))?;
        let (count, objective) = (values[arc] as usize, program.objective());
        let down =
            program.clone().with(self.row(vec![arc], Limit::AtMost(count)), &mut self.work)?;
        let up = program.with(self.row(vec![arc], Limit::AtLeast(count + 1)), &mut self.work)?;
        for (side, half) in [&down, &up].into_iter().enumerate() {
            // The bypass would drown all other gains.
            let gain = (half.objective() - objective).clamp(0.0, 2.0);
            let (sum, n) = &mut self.pseudocosts[arc][side];
            (*sum, *n) = (*sum + gain / changes(arc)[side], *n + 1.0);
        }
        let is_down_better = down.objective() + TOLERANCE < up.objective();
        let (better, worse) = if is_down_better { (down, up) } else { (up, down) };
        self.put_off(network, worse.binding_rows(), bound.max(worse.bound(network)?));
        self.current = Some((better, bound));
        Some(())
    }

    fn row(&mut self, mut arcs: Vec<usize>, limit: Limit) -> Rc<Row> {
        arcs.shrink_to_fit();
        self.row_bytes += (2 * size_of::<Row>() + size_of_val(&arcs[..])) as u64;
        Row::new(arcs, limit)
    }

    fn put_off(&mut self, network: &Network, mut rows: Vec<Rc<Row>>, bound: usize) {
        rows.shrink_to_fit();
        self.row_bytes += size_of_val(&rows[..]) as u64;
        self.largest_program = self.largest_program.max(size(network.arcs.len(), &rows));
        self.open.entry(bound).or_default().push(rows);
    }
}
