//! Shortens a plan by simulated annealing, through valid plans only.
//!
//! Call a spot *safe* at some point of a plan if the rest of the plan takes it to the goal. An edit
//! is valid exactly if it leaves every particle on a safe spot. The safe sets depend only on later
//! moves and the swarm only on earlier ones, so a scan from front to back has both at hand, and
//! judges an edit by playing a few moves instead of the whole plan.
//!
//! Most edits reorder moves and keep the length, which in time lets a move be dropped. At a high
//! temperature, edits also add spare moves, which let particles change their routes.

use rand::RngExt;

use super::instance::{Instance, Objective, Rng};
use super::particles::Particles;
use super::spot_set::SpotSet;
use tiltwise_core::level::Move;

/// The safe sets of this many moves stay in the cache through several scans.
const BLOCK: usize = 96;
const SCANS_PER_PASS: usize = 3;
/// The most moves that an edit reorders.
const SPAN: usize = 16;
const LONGEST_CUT: usize = 48;

/// The shortest plan met on the way from the valid `plan`, as the temperature falls from pass to pass.
pub(crate) fn anneal(instance: Instance, plan: &[Move], passes: usize, rng: &mut Rng) -> Vec<Move> {
    let mut annealer = Annealer::new(instance, rng);
    let (mut best, mut current) = (plan.to_vec(), plan.to_vec());
    for left in (0..passes).rev().take_while(|_| instance.context.check().is_ok()) {
        annealer.temperature = (255 * left / passes) as u8;
        current = annealer.pass(&current);
        if current.len() <= best.len() {
            best.clone_from(&current);
        }
    }
    instance.trim(&mut best);
    best
}

struct Annealer<'a> {
    instance: Instance<'a>,
    rng: &'a mut Rng,
    /// The chance of a spare move at each place, out of 256.
    temperature: u8,
    particles: Particles<'a>,
    /// The safe spots before the last 0, 1, 2... moves of the block as it was before this scan.
    safe: Vec<SpotSet>,
    /// The moves of the block that the scan has yet to pass, the last one first.
    ahead: Vec<Move>,
    /// How many moves at the end of the block no edit has touched, so that `safe` holds for them.
    untouched: usize,
    /// Whether the particles may meet in any cell, which is so in the last block.
    ends_anywhere: bool,
    candidate: Vec<Move>,
}

impl<'a> Annealer<'a> {
    fn new(instance: Instance<'a>, rng: &'a mut Rng) -> Self {
        let (particles, safe, ahead) = (instance.particles(), Vec::new(), Vec::new());
        Annealer {
            instance,
            rng,
            temperature: 0,
            particles,
            safe,
            ahead,
            untouched: 0,
            ends_anywhere: false,
            candidate: Vec::new(),
        }
    }

    /// Scans each block of the plan a few times.
    fn pass(&mut self, plan: &[Move]) -> Vec<Move> {
        // Longer blocks for a long plan keep the safe sets at their ends few.
        let length = BLOCK.max(plan.len().isqrt());
        // No edit crosses the end of a block, so the ends differ from pass to pass.
        let last = length / 2 + self.rng.random_range(0..length);
        let (front, back) = plan.split_at(plan.len().saturating_sub(last));
        let blocks: Vec<&[Move]> = front.rchunks(length).rev().chain([back]).collect();
        let mut ends = vec![self.instance.last_safe(plan)];
        for block in blocks[1..].iter().rev() {
            if self.instance.context.check().is_err() {
                return plan.to_vec();
            }
            ends.push(self.instance.safe_before(block, ends[ends.len() - 1].clone()));
        }
        let mut entering = self.instance.particles();
        let mut result = Vec::with_capacity(plan.len());
        for block in blocks {
            let (mut block, mut end) = (block.to_vec(), ends.pop().expect("one for each block"));
            self.ends_anywhere =
                ends.is_empty() && matches!(self.instance.objective, Objective::Together);
            if self.instance.context.check().is_ok() {
                for _ in 0..SCANS_PER_PASS {
                    self.particles.copy_from(&entering);
                    self.scan(&mut block, &end);
                    if self.ends_anywhere {
                        end = self.instance.maze.set_of(&self.particles.to_vec());
                    }
                }
                entering.copy_from(&self.particles);
            }
            result.append(&mut block);
        }
        result
    }

    fn scan(&mut self, block: &mut Vec<Move>, end: &SpotSet) {
        self.ahead.clear();
        self.ahead.extend(block.drain(..).rev());
        self.untouched = self.ahead.len();
        if self.safe.len() <= self.untouched {
            self.safe.resize(self.untouched + 1, end.clone());
        }
        self.safe[0].copy_from(end);
        for (index, &direction) in self.ahead.iter().enumerate() {
            let (later, earlier) = self.safe.split_at_mut(index + 1);
            self.instance.maze.preimage(&later[index], direction, &mut earlier[0]);
        }
        while !self.ahead.is_empty() {
            while self.try_cuts() {}
            for _ in 0..if self.particles.is_dense() { 1 } else { 2 } {
                self.try_reordering();
            }
            let draws = self.rng.random::<u64>().to_le_bytes();
            if draws[0] < self.temperature {
                self.try_spare_moves(draws);
            }
            if let Some(direction) = self.ahead.pop() {
                self.untouched = self.untouched.min(self.ahead.len());
                self.particles.advance(&[direction]);
                block.push(direction);
            }
        }
    }

    /// The next `span` moves in their order, and two spare places.
    fn window(&self, span: usize) -> [Move; SPAN + 2] {
        let mut window = [Move::Up; SPAN + 2];
        let moves = self.ahead.iter().rev().take(span);
        window.iter_mut().zip(moves).for_each(|(to, from)| *to = *from);
        window
    }

    /// From 2 to `most` moves, if so many are left. The product of two random bytes favours few.
    fn span(&self, draws: [u8; 8], most: usize) -> usize {
        let share = usize::from(draws[1]) * usize::from(draws[2]);
        (2 + ((share * (most - 1)) >> 16)).min(self.ahead.len())
    }

    /// Drops the next move: alone, with the first that undoes it, or with a run of others.
    fn try_cuts(&mut self) -> bool {
        let Some(&first) = self.ahead.last() else { return false };
        if self.try_replace(1, &[]) {
            return true;
        }
        let undo = self.ahead.iter().rev().take(SPAN).position(|&way| way == first.opposite());
        if undo.is_some_and(|undo| self.try_replace(undo + 1, &self.window(undo)[1..undo])) {
            return true;
        }
        let draws = self.rng.random::<u64>().to_le_bytes();
        draws[0] < 128 && self.try_replace(self.span(draws, LONGEST_CUT), &[])
    }

    fn try_reordering(&mut self) {
        let draws = self.rng.random::<u64>().to_le_bytes();
        let span = self.span(draws, SPAN);
        let mut window = self.window(span);
        let window = &mut window[..span];
        if window.first() == window.last() {
            return;
        }
        match draws[0] % 8 {
            0 | 1 => window.rotate_left(1),
            2 | 3 => window.rotate_right(1),
            4 | 5 => window.swap(0, span - 1),
            6 => window.reverse(),
            _ => {
                window.rotate_left(1);
                window[span - 1] = Move::ALL[usize::from(draws[3] % 4)];
            }
        }
        self.try_replace(span, window);
    }

    /// Adds a move, and at times its opposite a little later.
    fn try_spare_moves(&mut self, draws: [u8; 8]) {
        let direction = Move::ALL[usize::from(draws[3] % 4)];
        if draws[4] < 64 {
            let span = (1 + usize::from(draws[5] % 8)).min(self.ahead.len());
            let mut window = self.window(span);
            window.copy_within(..span, 1);
            (window[0], window[span + 1]) = (direction, direction.opposite());
            self.try_replace(span, &window[..span + 2]);
        } else {
            self.try_replace(0, &[direction]);
        }
    }

    /// Puts `new` in place of the next `old` moves, if the plan stays valid.
    #[inline]
    fn try_replace(&mut self, old: usize, new: &[Move]) -> bool {
        let kept = self.ahead.len() - old;
        let untouched = self.untouched.min(kept);
        self.candidate.clear();
        self.candidate.extend(new.iter().chain(self.ahead[untouched..kept].iter().rev()));
        // The moves that earlier edits touched are replayed too, so their number needs a cap.
        if self.candidate.len() > 2 * SPAN {
            return false;
        }
        let mut is_valid = self.particles.would_enter(&self.candidate, &self.safe[untouched]);
        if !is_valid && self.ends_anywhere && self.particles.count <= 12 {
            self.candidate.extend(self.ahead[..untouched].iter().rev());
            is_valid = self.particles.would_merge(&self.candidate);
        }
        if is_valid {
            self.ahead.truncate(kept);
            self.ahead.extend(new.iter().rev());
            self.untouched = untouched;
        }
        is_valid
    }
}
