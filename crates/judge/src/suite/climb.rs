//! Boards that are found by hill climbing: a random board is changed one cell at a time.

use std::ops::Range;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::random::{self, Layout};
use super::{CandidateSet, Tier, lengths};
use crate::board::{Board, Game};
use crate::simulator::{Baseline, Fault, Simulator, catalogue};
use crate::variant::Variant;
use tiltwise_contest::Problem;
use tiltwise_core::level::Symmetry;

/// The score of a board that ends a climb.
const FOUND: i64 = i64::MAX;
/// The changes in one climb, and the most climbs for one board.
const STEPS: usize = 200;
const CLIMBS: usize = 30;
/// How many boards are wanted for each form of a mistake.
const PER_FORM: usize = 3;
const PER_LENGTH: usize = 10;
const TWIN_ROOM_BOARDS: usize = 16;
const UNIFORM: usize = 12;
/// A climb seldom reaches a longer solution than this.
const LONGEST_CLIMBED: usize = 16;

struct Climber<'a> {
    variant: Variant,
    game: Game,
    set: &'a mut CandidateSet,
    rng: &'a mut ChaCha8Rng,
}

pub(super) fn fill(set: &mut CandidateSet, variant: Variant, rng: &mut ChaCha8Rng) {
    let mistakes = set.mistakes.clone();
    let mut climber = Climber { variant, game: Game::of(variant.problem), set, rng };
    climber.near_the_limit();
    climber.extremes();
    if climber.game == Game::Coins {
        climber.out_of_step();
    }
    for _ in 0..UNIFORM {
        let board = random::board(climber.game, Layout::Uniform, climber.rng);
        climber.set.add(Tier::Optional, "uniform", board);
    }
    for ((.., family), forms) in catalogue(variant).zip(mistakes) {
        climber.cover(family, forms);
    }
    // Long solutions leave the most room for mistakes that nobody has thought of.
    for length in (5..=8).cycle().take(climber.set.room()) {
        let board = climber.of_length(Layout::Enclosed, climber.within_limit(length));
        climber.keep(Tier::Optional, "winding", board);
    }
}

/// Greater for boards whose solution is nearer to this length.
fn nearness(baseline: Baseline, wanted: usize) -> i64 {
    baseline.length.map_or(-100, |length| -(length.abs_diff(wanted) as i64))
}

impl Climber<'_> {
    fn keep(&mut self, tier: Tier, family: &'static str, board: Option<Board>) -> bool {
        board.is_some_and(|board| self.set.add(tier, family, board))
    }

    fn within_limit(&self, length: usize) -> usize {
        self.variant.limit.map_or(length, |limit| length.min(limit))
    }

    /// Adds a board that is made for a mistake, and then more while any of its forms lacks them.
    fn cover(&mut self, family: &'static str, forms: Range<usize>) {
        let board = self.exposing(self.set.forms[forms.start]);
        self.keep(Tier::Optional, family, board);
        for form in forms.clone() {
            let fault = self.set.forms[form];
            let mut known: Vec<Board> =
                self.set.exposing(forms.clone()).map(|test| test.board).collect();
            known.shuffle(self.rng);
            // A board for one direction or order of moves serves another when it is turned.
            let images = |board: Board| Symmetry::all().map(move |turn| board.transformed(turn));
            let mut images = known.into_iter().flat_map(images);
            for _ in 0..PER_FORM {
                if self.set.exposing(form..form + 1).count() >= PER_FORM {
                    break;
                }
                let is_new = |image: &Board| {
                    self.set.simulator.exposes(image, &fault)
                        && self.set.add(Tier::Optional, family, *image)
                };
                if images.find(is_new).is_none() {
                    let Some(board) = self.exposing(fault) else { return };
                    self.set.add(Tier::Optional, family, board);
                }
            }
        }
    }

    fn exposing(&mut self, fault: Fault) -> Option<Board> {
        // Where only yes or no is asked, a mistake shows best close to the limit.
        let lengths = match (self.variant.problem, self.variant.limit) {
            (Problem::MarbleEscape1, _) => 7..=10,
            (Problem::MarbleEscape4, None) => 4..=14,
            _ => 4..=8,
        };
        let any = self.rng.random_range(lengths);
        let length = fault.decisive_length(self.variant).unwrap_or(self.within_limit(any));
        if length > LONGEST_CLIMBED {
            let board = self.of_length(Layout::Enclosed, length);
            return board.filter(|board| self.set.simulator.exposes(board, &fault));
        }
        let layouts: &[Layout] = match self.game {
            Game::Coins if length <= 8 => &[Layout::Modest, Layout::TwinRooms, Layout::Enclosed],
            _ => &[Layout::Enclosed],
        };
        self.climb_until_found(layouts, |simulator, board| {
            let baseline = simulator.baseline(board);
            let exposes = simulator.exposes_at(board, baseline.length, &fault);
            if exposes { FOUND } else { nearness(baseline, length) }
        })
    }

    fn of_length(&mut self, layout: Layout, length: usize) -> Option<Board> {
        if !(1..=LONGEST_CLIMBED).contains(&length) {
            let long = *lengths::longest(self.game).choose(self.rng)?;
            return Some(random::turned(lengths::shortened(self.variant, long, length)?, self.rng));
        }
        self.climb_until_found(&[layout], |simulator, board| {
            match nearness(simulator.baseline_past(board, Some(length)), length) {
                0 => FOUND,
                score => score,
            }
        })
    }

    fn near_the_limit(&mut self) {
        let critical = self.variant.critical_length();
        for (length, family) in
            (critical - 1..).zip(["one-to-spare", "just-enough", "one-too-many"])
        {
            // With a limit, the last of the allowed lengths leaves the least room for a detour.
            let count = if length == critical { 2 * PER_LENGTH } else { PER_LENGTH };
            for index in 0..if self.game == Game::Coins { count / 2 } else { count } {
                let board = self.of_length(Layout::Enclosed, length);
                self.keep(if index == 0 { Tier::Core } else { Tier::Optional }, family, board);
            }
        }
    }

    /// Boards on which the nearest way out drops both coins.
    fn out_of_step(&mut self) {
        for index in 0..TWIN_ROOM_BOARDS {
            let board = self.climb_until_found(&[Layout::TwinRooms], |simulator, board| {
                let baseline = simulator.baseline(board);
                let delay = baseline.length.zip(simulator.first_fall(board));
                let is_found = delay.is_some_and(|(win, fall)| win <= 10 && win > fall + index % 3);
                if is_found {
                    FOUND
                } else {
                    delay.map_or(0, |(win, fall)| (win - fall) as i64 - 1)
                }
            });
            self.keep(Tier::Anywhere, "out-of-step", board);
        }
    }

    /// Large and narrow boards, and long solutions.
    fn extremes(&mut self) {
        let (least, most) = self.game.sides().into_inner();
        for size in [(most, most), (most, most / 2), (most / 2, most)] {
            let tier = if size.0 == size.1 { Tier::Core } else { Tier::Anywhere };
            let board = self.of_length(Layout::Sized(size), self.within_limit(10));
            self.keep(tier, "largest", board);
        }
        for size in [(least, most), (most, least), (least + 1, most), (most, least + 1)] {
            let length = if self.game == Game::Coins { 8 } else { 3 };
            let score = |simulator: &mut Simulator, board: &Board| {
                nearness(simulator.baseline_past(board, Some(length)), length)
            };
            let (board, _) = self.climb(Layout::Sized(size), score);
            self.keep(Tier::Anywhere, "narrow", Some(board));
        }
        for length in self.variant.limit.map_or(vec![12, 16, 21, 26], |limit| vec![limit + 2]) {
            let board = self.of_length(Layout::Sized((10, 10)), length);
            self.keep(Tier::Core, "long", board);
        }
    }

    fn climb_until_found(
        &mut self,
        layouts: &[Layout],
        mut score: impl FnMut(&mut Simulator, &Board) -> i64,
    ) -> Option<Board> {
        (0..CLIMBS).find_map(|_| {
            let layout = layouts[self.rng.random_range(0..layouts.len())];
            let (board, best) = self.climb(layout, &mut score);
            (best == FOUND).then_some(board)
        })
    }

    /// Keeps each change that does not lower the score, so that it can cross a plateau.
    fn climb(
        &mut self,
        layout: Layout,
        mut score: impl FnMut(&mut Simulator, &Board) -> i64,
    ) -> (Board, i64) {
        let mut board = random::board(self.game, layout, self.rng);
        let mut best = score(&mut self.set.simulator, &board);
        for _ in 0..STEPS {
            if best == FOUND {
                break;
            }
            let changed = random::changed(board, self.rng);
            if changed == board {
                continue;
            }
            let value = score(&mut self.set.simulator, &changed);
            if value >= best {
                (board, best) = (changed, value);
            }
        }
        (board, best)
    }
}
