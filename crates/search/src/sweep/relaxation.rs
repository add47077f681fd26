//! The linear program over how often each arc is taken, and the exact check of its bounds.
//!
//! The solver works in floating point, and nothing that it says is trusted. Its dual values are
//! rounded to integers, and [`proved_bound`] works out what those prove, whatever they are.

use std::rc::Rc;
use std::time::Duration;

use microlp::{ComparisonOp, OptimizationDirection, Problem, Solution, SolveOptions, Variable};

use super::network::{Arc, END, Network, START};

/// Dual values are multiplied by this before they are rounded.
const SCALE: f64 = (1u64 << 36) as f64;
/// Values that differ by less are taken as equal. No proof rests on it.
pub(super) const TOLERANCE: f64 = 1e-4;
/// Factoring a basis takes about as long as this many pivots.
const PIVOTS_FOR_FACTORING: u64 = 20;

/// A limit on how often a walk takes some arcs, in all.
pub(super) struct Row {
    pub(super) arcs: Vec<usize>,
    pub(super) limit: Limit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Limit {
    /// At least once. It holds for every solution, so the row may be dropped and found again.
    Cut,
    AtLeast(usize),
    AtMost(usize),
}

impl Row {
    pub(super) fn new(arcs: Vec<usize>, limit: Limit) -> Rc<Row> {
        Rc::new(Row { arcs, limit })
    }

    fn count(&self) -> usize {
        match self.limit {
            Limit::Cut => 1,
            Limit::AtLeast(count) | Limit::AtMost(count) => count,
        }
    }

    fn is_at_most(&self) -> bool {
        matches!(self.limit, Limit::AtMost(_))
    }

    fn constraint(&self, variables: &[Variable]) -> (Vec<(Variable, f64)>, ComparisonOp, f64) {
        let bypass = (variables[variables.len() - 1], self.count() as f64);
        let terms = self.arcs.iter().map(|&arc| (variables[arc], 1.0)).chain([bypass]);
        let comparison = if self.is_at_most() { ComparisonOp::Le } else { ComparisonOp::Ge };
        (terms.collect(), comparison, self.count() as f64)
    }
}

/// A solved program. Its constraints are the flow through each node, and then the rows.
#[derive(Clone)]
pub(super) struct Relaxation {
    solution: Solution,
    /// One for each arc, and last a *bypass*: a dear arc from the start to the end that meets every
    /// row exactly. So the program is never infeasible. Where no walk is left, its dual values are a
    /// Farkas certificate, which is checked like any other bound.
    variables: Rc<[Variable]>,
    pub(super) rows: Vec<Rc<Row>>,
}

impl Relaxation {
    /// Only walks of fewer than `beyond` arcs are of use. `None` if the solver fails, or takes all of
    /// `time`. It cannot be resumed, as that could change which optimum it finds.
    pub(super) fn solve(
        network: &Network,
        rows: Vec<Rc<Row>>,
        beyond: usize,
        time: Option<Duration>,
        work: &mut u64,
    ) -> Option<Self> {
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let costs = network.arcs.iter().map(|_| 1).chain([2 * beyond]);
        let variables: Rc<[_]> =
            costs.map(|cost| problem.add_var(cost as f64, (0.0, f64::INFINITY))).collect();
        for node in 0..network.nodes() {
            let is_no_loop = |&&arc: &&usize| network.arcs[arc].from != network.arcs[arc].to;
            let leaving = network.leaving[node].iter().filter(is_no_loop).map(|&arc| (arc, 1.0));
            let entering = network.entering[node].iter().filter(is_no_loop).map(|&arc| (arc, -1.0));
            let supply = f64::from(node == START) - f64::from(node == END);
            let bypass = (supply != 0.0).then_some((network.arcs.len(), supply));
            let terms = leaving.chain(entering).chain(bypass).map(|(arc, it)| (variables[arc], it));
            problem.add_constraint(terms, ComparisonOp::Eq, supply);
        }
        for (terms, comparison, count) in rows.iter().map(|row| row.constraint(&variables)) {
            problem.add_constraint(terms, comparison, count);
        }
        let mut options = SolveOptions::default();
        // Presolve turns rows into bounds on variables, which have no dual values.
        (options.presolve, options.time_limit) = (false, time);
        let solution = problem.solve_with(options).ok()?.into_solution().ok()?;
        let solved = Relaxation { solution, variables, rows };
        *work += solved.work_after(0);
        Some(solved)
    }

    /// Solves again with one more row. `None` if the solver fails.
    pub(super) fn with(mut self, row: Rc<Row>, work: &mut u64) -> Option<Self> {
        let pivots = self.solution.stats().lp_iterations;
        let (terms, comparison, count) = row.constraint(&self.variables);
        let (outcome, _) = self.solution.add_constraint(terms, comparison, count).ok()?;
        self.solution = outcome.into_solution().ok()?;
        self.rows.push(row);
        *work += self.work_after(pivots);
        Some(self)
    }

    fn work_after(&self, pivots: u64) -> u64 {
        let pivots = self.solution.stats().lp_iterations - pivots + PIVOTS_FOR_FACTORING;
        pivots * size(self.variables.len(), &self.rows)
    }

    pub(super) fn objective(&self) -> f64 {
        self.solution.objective()
    }

    /// By arc.
    pub(super) fn values(&self) -> Vec<f64> {
        self.solution.iter().map(|(_, value)| value).take(self.variables.len() - 1).collect()
    }

    /// No walk that keeps to the rows has fewer arcs than this. `None` if the check does not confirm
    /// what the solver found.
    pub(super) fn bound(&self, network: &Network) -> Option<usize> {
        let bound = proved_bound(network, &self.rows, self.solution.duals()?);
        (bound as f64 >= self.objective() * (1.0 - TOLERANCE)).then_some(bound)
    }

    /// The rows without the cuts that do not bind.
    pub(super) fn binding_rows(&self) -> Vec<Rc<Row>> {
        let values = self.values();
        let is_slack =
            |row: &Row| row.limit == Limit::Cut && total(&row.arcs, &values) > 1.0 + TOLERANCE;
        self.rows.iter().filter(|row| !is_slack(row)).cloned().collect()
    }
}

/// About the number of terms in a program.
pub(super) fn size(arcs: usize, rows: &[Rc<Row>]) -> u64 {
    (arcs + rows.iter().map(|row| row.arcs.len()).sum::<usize>()) as u64
}

pub(super) fn total(arcs: &[usize], values: &[f64]) -> f64 {
    arcs.iter().map(|&arc| values[arc]).sum()
}

/// Weak duality, in integers. Multiply each constraint by its dual value, whose sign must turn it into
/// "at least", and add them up. That gives each arc a weight, and the arcs of any walk weigh at least
/// `least` together. None weighs more than `heaviest`, so there are at least `least / heaviest`.
pub(super) fn proved_bound(network: &Network, rows: &[Rc<Row>], duals: &[f64]) -> usize {
    // The cast saturates, so no sum below can overflow.
    let rounded = |dual: f64| i128::from((dual * SCALE) as i64);
    let (of_nodes, of_rows) = duals.split_at(network.nodes());
    let mut least = rounded(of_nodes[START]) - rounded(of_nodes[END]);
    let weight = |arc: &Arc| rounded(of_nodes[arc.from]) - rounded(of_nodes[arc.to]);
    let mut weights = Vec::from_iter(network.arcs.iter().map(weight));
    for (row, &dual) in rows.iter().zip(of_rows) {
        let dual = if row.is_at_most() { rounded(dual).min(0) } else { rounded(dual).max(0) };
        least += dual * row.count() as i128;
        row.arcs.iter().for_each(|&arc| weights[arc] += dual);
    }
    let heaviest = weights.into_iter().fold(1, i128::max);
    usize::try_from((least.max(0) + heaviest - 1) / heaviest).unwrap_or(usize::MAX)
}
