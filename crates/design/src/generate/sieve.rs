//! Solves small boards without making levels of them. Samples and walks throw most boards away, and
//! setting up `solve` for one would take many times as long as its search.

use rustc_hash::FxHashSet;

use crate::template::Template;
use tiltwise_core::level::{Move, Status};
use tiltwise_kernel::{SmallBoard, SmallMover, SmallPosition};

/// A board with more positions than this is better off with `solve`.
const MOST_POSITIONS: usize = 2000;
/// A larger table would take longer to clear than most searches take.
const KEPT_POSITIONS: usize = 400;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Shortest(Vec<Move>),
    /// Within the moves that were allowed.
    NoWin,
    /// The sieve does not take the board.
    Open,
}

pub(super) struct Sieve<'a> {
    template: &'a Template,
    /// With the template's own board.
    mover: Option<(SmallMover, SmallBoard)>,
    /// The row and the column of each cell of the floor.
    places: Vec<(usize, usize)>,
    /// Each position with its parent's place in the queue, times 4, plus the move from there.
    queue: Vec<(SmallPosition, usize)>,
    seen: FxHashSet<SmallPosition>,
}

impl<'a> Sieve<'a> {
    pub(super) fn new(template: &'a Template) -> Self {
        let level = template.level();
        let mover = SmallMover::new([level].into_iter(), template.symbols());
        let mover = mover.and_then(|it| it.board(level, level.pieces()).map(|own| (it, own)));
        let places = template.floor.iter().map(|&cell| level.row_column(cell)).collect();
        Sieve { template, mover, places, queue: Vec::new(), seen: FxHashSet::default() }
    }

    fn board(&self, assignment: &[u8]) -> Option<SmallBoard> {
        let (mover, mut board) = self.mover.as_ref().map(|(mover, own)| (mover, *own))?;
        for (&place, &choice) in self.places.iter().zip(assignment).filter(|it| *it.1 > 0) {
            mover.lay(&mut board, place, self.template.kit[usize::from(choice) - 1].symbol)?;
        }
        Some(board)
    }

    /// Breadth-first search.
    pub(super) fn solve(&mut self, assignment: &[u8], most_moves: usize) -> Verdict {
        let steps = self.template.steps();
        let (Some(board), Sieve { mover: Some((mover, _)), queue, seen, .. }) =
            (self.board(assignment), self)
        else {
            return Verdict::Open;
        };
        match mover.status(&board) {
            Status::Won => return Verdict::Shortest(Vec::new()),
            Status::Lost => return Verdict::NoWin,
            Status::Playing => {}
        }
        queue.clear();
        seen.clear();
        seen.shrink_to(KEPT_POSITIONS);
        queue.push((board.position, 0));
        seen.insert(board.position);
        let (ways, mut layer) = (Move::ALL.map(|direction| mover.way(&board, direction)), 0..1);
        for length in 1..=most_moves {
            for place in layer.clone() {
                let (before, mut results, mut open) = (queue[place].0, [[0; 3]; 4], 0);
                // Pieces that have slid one way are at rest that way.
                let (last, repeats) = (queue[place].1 % 4, steps || place == 0);
                for turn in (1..4 + usize::from(repeats)).map(|after| (last + after) % 4) {
                    let status;
                    (results[turn], status) = mover.play(&board, &ways[turn], before);
                    if status == Status::Won {
                        return Verdict::Shortest(path(queue, 4 * place + turn, length));
                    }
                    // All pieces go one way, so a move that keeps the taken cells has changed nothing.
                    open |=
                        u64::from((status == Status::Playing) & (results[turn][0] != before[0]))
                            << turn;
                }
                for turn in tiltwise_kernel::bits(open).filter(|&turn| seen.insert(results[turn])) {
                    queue.push((results[turn], 4 * place + turn));
                }
            }
            layer = layer.end..queue.len();
            if layer.is_empty() {
                break;
            } else if queue.len() > MOST_POSITIONS {
                return Verdict::Open;
            }
        }
        Verdict::NoWin
    }
}

fn path(queue: &[(SmallPosition, usize)], mut origin: usize, length: usize) -> Vec<Move> {
    let mut moves = vec![Move::Up; length];
    for direction in moves.iter_mut().rev() {
        (*direction, origin) = (Move::ALL[origin % 4], queue[origin / 4].1);
    }
    moves
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::ChaCha8Rng;

    use super::super::candidate::{Candidate, Fill};
    use super::*;
    use crate::proof::shortest;
    use tiltwise_core::level::Draft;
    use tiltwise_core::runtime::{Context, Options};
    use tiltwise_core::testing::random;

    #[test]
    fn the_sieve_finds_the_lengths_that_solve_does() {
        let (context, mut seen) = (&Context::new(&Options::new().threads(1)), [0; 3]);
        for seed in 0..400 {
            let (level, rng) =
                (random::classic(seed, 2..=8, 2..=4), &mut ChaCha8Rng::seed_from_u64(seed));
            let rules = level.rules().clone().with_limit(Some(seed as usize % 12));
            let bare = Draft::new(level.width(), level.height(), rules).unwrap().finish().unwrap();
            let template =
                Template::new(bare, "#=0..9,O=0..1,r=0..1,x=0..1,R=1..3,B=0..2,G=0..1").unwrap();
            let mut sieve = Sieve::new(&template);
            for _ in 0..50 {
                let board = Candidate::new(&template, true, Fill::Any, rng).assignment;
                let level = template.layout(&board).level;
                let length = || shortest(&level, context).unwrap().map(|moves| moves.len());
                match sieve.solve(&board, seed as usize % 12) {
                    Verdict::Shortest(moves) => {
                        assert!(
                            level.verify(&moves).wins() && length() == Some(moves.len()),
                            "{level}"
                        );
                        seen[0] += usize::from(moves.len() > 1);
                    }
                    Verdict::NoWin => {
                        assert_eq!(length(), None, "{level}");
                        seen[1] += 1;
                    }
                    Verdict::Open => seen[2] += 1,
                }
            }
        }
        assert!(seen[0] > 300 && seen[1] > 300 && seen[2] > 0, "{seen:?}");
    }
}
