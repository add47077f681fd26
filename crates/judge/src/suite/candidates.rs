//! The candidates for a suite, and the greedy choice among them by the mistakes that they expose.

use std::ops::Range;

use super::{Test, Tier};
use crate::board::Board;
use crate::simulator::{Fault, Simulator, catalogue};
use crate::variant::Variant;

/// So many tests hold every board that is needed to expose the known mistakes of logic.
const CORE: usize = 72;

/// The share of its worth that an objective keeps each time it is met. A real program's mistake
/// differs a little from the simulator's, so a second board for it is still of use.
const MISTAKE_KEEPS: f64 = 0.4;
/// Showing a family is worth as much as exposing the least likely mistake.
const FAMILY: Objective = Objective { worth: 1.0, keeps: 0.7 };

/// A form of a mistake to expose, or a family to show.
#[derive(Clone, Copy)]
struct Objective {
    worth: f64,
    keeps: f64,
}

struct Candidate {
    tier: Tier,
    test: Test,
    /// The numbers of the objectives that it meets.
    meets: Vec<usize>,
}

pub(super) struct CandidateSet {
    pub(super) simulator: Simulator,
    /// Every usual form of every known mistake. A form's number is that of its objective.
    pub(super) forms: Vec<Fault>,
    /// The forms of each mistake, in the order of the catalogue.
    pub(super) mistakes: Vec<Range<usize>>,
    /// Their objectives follow those of the forms.
    families: Vec<&'static str>,
    objectives: Vec<Objective>,
    candidates: Vec<Candidate>,
    /// Boards that are tests in any case.
    excluded: Vec<Board>,
    /// How many tests to choose.
    wanted: usize,
}

impl CandidateSet {
    pub(super) fn new(variant: Variant, wanted: usize) -> CandidateSet {
        let (mut forms, mut mistakes, mut objectives) = (Vec::new(), Vec::new(), Vec::new());
        for (mistake, likelihood, _) in catalogue(variant) {
            forms.extend(mistake.usual_forms());
            let own = objectives.len()..forms.len();
            let worth = f64::from(likelihood) / own.len() as f64;
            objectives.resize(own.end, Objective { worth, keeps: MISTAKE_KEEPS });
            mistakes.push(own);
        }
        let simulator = Simulator::new(variant);
        CandidateSet {
            simulator,
            forms,
            mistakes,
            families: Vec::new(),
            objectives,
            candidates: Vec::new(),
            excluded: Vec::new(),
            wanted,
        }
    }

    pub(super) fn exclude(&mut self, boards: &[Board]) {
        self.excluded.extend(boards);
    }

    /// Adds a board, and says whether it was new. One that is there already keeps the earlier tier.
    pub(super) fn add(&mut self, tier: Tier, family: &'static str, board: Board) -> bool {
        if self.excluded.contains(&board) {
            return false;
        }
        if let Some(known) = self.candidates.iter_mut().find(|known| known.test.board == board) {
            known.tier = known.tier.min(tier);
            return false;
        }
        let length = self.simulator.baseline(&board).length;
        let mut meets = self.exposed(&board, length);
        let known = self.families.iter().position(|&known| known == family);
        meets.push(self.forms.len() + known.unwrap_or(self.families.len()));
        if known.is_none() {
            self.families.push(family);
            self.objectives.push(FAMILY);
        }
        let test = Test::new(family, board, length);
        self.candidates.push(Candidate { tier, test, meets });
        true
    }

    /// The forms that a board exposes. A mistake that is harmless in all four directions at once is
    /// seldom harmful in one, so those forms are not tried.
    fn exposed(&mut self, board: &Board, length: Option<usize>) -> Vec<usize> {
        let mut exposed = Vec::new();
        for forms in &self.mistakes {
            let before = exposed.len();
            for form in forms.clone() {
                let fault = &self.forms[form];
                let is_likely = fault.only.is_none() || exposed.len() > before;
                if is_likely && self.simulator.exposes_at(board, length, fault) {
                    exposed.push(form);
                }
            }
        }
        exposed
    }

    /// How many more candidates a whole suite takes.
    pub(super) fn room(&self) -> usize {
        self.wanted.saturating_sub(self.candidates.len())
    }

    /// The tests that expose any of these forms.
    pub(super) fn exposing(&self, forms: Range<usize>) -> impl Iterator<Item = Test> {
        let exposes = move |known: &&Candidate| known.meets.iter().any(|met| forms.contains(met));
        self.candidates.iter().filter(exposes).map(|known| known.test)
    }

    /// The core tests, and the rest.
    pub(super) fn select(self) -> (Vec<Test>, Vec<Test>) {
        let CandidateSet { objectives, mut candidates, wanted, .. } = self;
        candidates.sort_by_key(|candidate| candidate.tier);
        let unmet = &mut objectives.clone();
        let core = choose(&mut candidates, unmet, Tier::Core, CORE);
        let rest = choose(&mut candidates, unmet, Tier::Anywhere, wanted - CORE);
        // That chose the members, the required ones first. A second pass orders each part by merit.
        let unmet = &mut objectives.clone();
        let mut ordered = |mut part: Vec<Candidate>| {
            let chosen = choose(&mut part, unmet, Tier::Opening, wanted);
            chosen.into_iter().map(|candidate| candidate.test).collect()
        };
        (ordered(core), ordered(rest))
    }
}

/// A large board takes long to shrink, and a deep search takes long by brute force.
fn cost(test: &Test) -> f64 {
    (60 + test.board.area().min(100)) as f64 * if test.is_deep { 1.3 } else { 1.0 }
}

/// Takes `count` candidates: those whose tier is `needed` or earlier, then the best.
fn choose(
    from: &mut Vec<Candidate>,
    objectives: &mut [Objective],
    needed: Tier,
    count: usize,
) -> Vec<Candidate> {
    let mut chosen = Vec::with_capacity(count);
    while chosen.len() < count && !from.is_empty() {
        let merit = |candidate: &Candidate| {
            let worth: f64 =
                candidate.meets.iter().map(|&objective| objectives[objective].worth).sum();
            worth / cost(&candidate.test)
        };
        let best = || {
            let merits = from.iter().map(merit).enumerate();
            merits.max_by(|one, other| one.1.total_cmp(&other.1)).map_or(0, |best| best.0)
        };
        let index = from.iter().position(|first| first.tier <= needed).unwrap_or_else(best);
        let candidate = from.remove(index);
        for &objective in &candidate.meets {
            objectives[objective].worth *= objectives[objective].keeps;
        }
        chosen.push(candidate);
    }
    chosen
}
