//! Replays moves by the plain rules: to say why they fail, or to go on from where they end.

use std::collections::HashSet;
use std::convert::Infallible;
use std::fmt;

use super::{Condition, Level, Loss, Move, Position, Status, Tile};

/// Whether a list of moves wins. It displays as a sentence that says why or why not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    wins: bool,
    reason: String,
}

impl Verdict {
    /// Whether the last move wins, within the level's limit.
    pub fn wins(&self) -> bool {
        self.wins
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.reason)
    }
}

/// Why a game cannot go on after some moves. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AfterError {
    /// The game is lost.
    #[error("{reason}")]
    #[non_exhaustive]
    Lost {
        /// The moves up to the one that loses, or 0 if the level is lost at its start.
        played: usize,
        /// The cause of the loss.
        loss: Loss,
        /// Both, in words.
        reason: String,
    },
    /// A game ends when it is won, and moves follow the win.
    #[error("the game is won after {} and ends there: {} too many", counted(*.played, "move"), counted(*.extra, "move"))]
    #[non_exhaustive]
    Won {
        /// The moves up to the win.
        played: usize,
        /// The moves after it.
        extra: usize,
    },
    /// There are more moves than the level's limit, which this holds.
    #[error("the moves pass the limit of {0}")]
    OverLimit(usize),
}

/// A number with its noun: `1 move`, `2 moves`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Level {
    /// Replays `moves` from the start. A game ends when it is won, so moves after a win fail.
    pub fn verify(&self, moves: &[Move]) -> Verdict {
        let Ok(verdict) = self.verify_while(moves, || Ok::<(), Infallible>(()));
        verdict
    }

    /// The rest of a game, as a level of its own that can be solved, analyzed or drawn. Its pieces
    /// start as in `position`. What is filled or taken is floor, as are the doors of a key that is
    /// taken, and gates that were entered are shut. It has this level's limit, and no par.
    ///
    /// # Errors
    ///
    /// If the position is lost.
    ///
    /// # Panics
    ///
    /// May panic if `position` belongs to another level.
    pub fn starting_at(&self, position: &Position) -> Result<Level, Loss> {
        if let Some(loss) = self.loss(position) {
            return Err(loss);
        }
        let Position { pieces, spent, loss: _ } = position;
        let mut draft = self.draft.clone();
        (draft.pieces, draft.par) = (pieces.clone(), None);
        let mut unlocked = HashSet::new();
        for &cell in spent {
            draft.tiles[cell.index()] = self.tile_in(position, cell);
            if let Tile::Key(name) = self.tile(cell) {
                unlocked.insert(Tile::Door(name));
            }
        }
        let is_unlocked = |tile: &Tile| matches!(tile, Tile::Door(_)) && unlocked.contains(tile);
        draft.tiles.iter_mut().filter(|tile| is_unlocked(tile)).for_each(|it| *it = Tile::Floor);
        Ok(draft.finish().expect("pieces come to rest only where they may start"))
    }

    /// The rest of the game after `moves`, as [`Level::starting_at`] gives it, with the moves taken
    /// off its limit.
    ///
    /// ```
    /// use tiltwise::{Level, Move, Options};
    ///
    /// let level: Level = "goal: cover\nlimit: 5\nR..\n..r".parse()?;
    /// let rest = level.after(&[Move::Down])?;
    /// assert_eq!(rest.limit(), Some(4));
    /// assert_eq!(tiltwise::solve(&rest, &Options::new()).solution().unwrap().to_string(), "R");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the moves lose, go on after a win, or pass the limit.
    pub fn after(&self, moves: &[Move]) -> Result<Level, AfterError> {
        let Ok(rest) = self.after_while(moves, || Ok::<(), Infallible>(()));
        rest
    }

    /// A loss in words, such as "blue leaves the board".
    pub fn describe_loss(&self, loss: Loss) -> String {
        match loss {
            Loss::WrongHole(colour) => {
                format!("{} drops into a hole or pit of another colour", self.colour_name(colour))
            }
            Loss::KeptPieceLeft(colour) => format!("{} leaves the board", self.colour_name(colour)),
            Loss::FewerThan(1) => "no piece is left".to_owned(),
            Loss::Crash | Loss::FewerThan(_) => loss.to_string(),
        }
    }
}

#[doc(hidden)]
impl Level {
    /// Panics unless `moves` win. Engines pass what they have found through this, since a wrong
    /// answer is worse than none.
    pub fn confirm(&self, moves: &[Move]) {
        let is_won = |position: &Position| self.status(position) == Status::Won;
        let Ok(end) = self.replay(moves, is_won, || Ok::<(), Infallible>(()));
        let wins = end.is_ok_and(|end| is_won(&end))
            && self.limit().is_none_or(|limit| moves.len() <= limit);
        assert!(
            wins,
            "a bug in tiltwise: its solution fails the plain rules: {}",
            self.verify(moves)
        );
    }

    /// Like [`Level::verify`], as long as `go_on` allows each move.
    pub fn verify_while<E>(
        &self,
        moves: &[Move],
        go_on: impl Fn() -> Result<(), E>,
    ) -> Result<Verdict, E> {
        let is_won = |position: &Position| self.status(position) == Status::Won;
        self.verify_goal(moves, is_won, |position| self.lacking(position).join("; "), go_on)
    }

    /// Replays `moves` towards any goal. `lacking` says why a position is not yet won.
    pub fn verify_goal<E>(
        &self,
        moves: &[Move],
        is_won: impl Fn(&Position) -> bool,
        lacking: impl FnOnce(&Position) -> String,
        go_on: impl Fn() -> Result<(), E>,
    ) -> Result<Verdict, E> {
        let fails = |reason| Ok(Verdict { wins: false, reason });
        let position = match self.replay(moves, &is_won, go_on)? {
            Ok(position) => position,
            Err(error) => return fails(error.to_string()),
        };
        let played = counted(moves.len(), "move");
        match self.limit() {
            _ if !is_won(&position) => {
                fails(format!("not won after {played}: {}", lacking(&position)))
            }
            Some(limit) if moves.len() > limit => {
                fails(format!("reaches the goal in {played}, but the limit is {limit}"))
            }
            _ => Ok(Verdict { wins: true, reason: format!("wins in {played}") }),
        }
    }

    /// The position that `moves` reach, unless the game ends on the way.
    fn replay<E>(
        &self,
        moves: &[Move],
        is_won: impl Fn(&Position) -> bool,
        go_on: impl Fn() -> Result<(), E>,
    ) -> Result<Result<Position, AfterError>, E> {
        let lost = |played, loss, when: String| {
            let reason = format!("{when}: {}", self.describe_loss(loss));
            Ok(Err(AfterError::Lost { played, loss, reason }))
        };
        let mut position = self.start();
        if let Some(loss) = self.loss(&position) {
            return lost(0, loss, "lost at the start".to_owned());
        }
        for (played, &direction) in moves.iter().enumerate() {
            go_on()?;
            if is_won(&position) {
                return Ok(Err(AfterError::Won { played, extra: moves.len() - played }));
            }
            position = self.travel(&position, direction, |_| {});
            if let Some(loss) = position.loss {
                return lost(played + 1, loss, format!("move {} ({direction}) loses", played + 1));
            }
        }
        Ok(Ok(position))
    }

    /// Like [`Level::after`], as long as `go_on` allows each move.
    pub fn after_while<E>(
        &self,
        moves: &[Move],
        go_on: impl Fn() -> Result<(), E>,
    ) -> Result<Result<Level, AfterError>, E> {
        let reached = self.replay(moves, |position| self.status(position) == Status::Won, go_on)?;
        Ok(reached.and_then(|position| {
            let lower =
                |limit: usize| limit.checked_sub(moves.len()).ok_or(AfterError::OverLimit(limit));
            let rest = self.starting_at(&position).expect("a replay ends at a loss");
            Ok(rest.with_limit(self.limit().map(lower).transpose()?))
        }))
    }

    /// What the goal still lacks, a phrase for each condition that does not hold.
    pub(crate) fn lacking(&self, position: &Position) -> Vec<String> {
        let phrase = |condition: &Condition| match *condition {
            Condition::Clear(colour) | Condition::Keep(colour) => {
                let count = position.pieces.iter().filter(|piece| piece.colour == colour).count();
                let noun = format!("{} piece", self.colour_name(colour));
                format!("{} still on the board", counted(count, &noun))
            }
            Condition::Left(count) => {
                format!("{} on the board, not {count}", counted(position.pieces.len(), "piece"))
            }
            Condition::Cover => {
                format!("{} not covered", counted(self.bare_targets(position), "target"))
            }
            Condition::Collect => {
                format!("{} not taken", counted(self.pickups_left(position), "pickup"))
            }
            Condition::Join(colour) => {
                let groups = self.groups(&position.pieces, |it| it == colour).len();
                format!("{} is in {groups} groups, not one", self.colour_name(colour))
            }
            Condition::Never => "the goal `none` never holds".to_owned(),
        };
        let unmet = self.rules().goal.iter().filter(|&&part| !self.holds(part, position));
        unmet.map(phrase).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::level::{Move, Status};
    use crate::testing::random;

    #[test]
    fn a_level_that_starts_at_a_position_plays_as_the_rest_of_the_game_does() {
        let mut compared = 0;
        for seed in 0..400 {
            let level = random::level(seed, 2..=6, 1..=4);
            let (middle, status) = level.play(&level.start(), Move::ALL[seed as usize % 4]);
            if status != Status::Playing {
                continue;
            }
            let rest = level.starting_at(&middle).unwrap();
            let (mut whole, mut part) = ((middle, status), (rest.start(), status));
            for step in 0..8 {
                let direction = Move::ALL[((seed * 2_654_435_761) >> (2 * step)) as usize % 4];
                (whole, part) = (level.play(&whole.0, direction), rest.play(&part.0, direction));
                assert_eq!((&whole.0.pieces, whole.1), (&part.0.pieces, part.1), "{level}");
                compared += 1;
                if whole.1 != Status::Playing {
                    break;
                }
            }
        }
        assert!(compared > 500);
    }
}
