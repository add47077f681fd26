//! Replays moves by the plain rules, and says why they fail.

use std::convert::Infallible;
use std::fmt;

use super::{Condition, Level, Loss, Move, Position, Status};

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

/// A number with its noun: `1 move`, `2 moves`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Level {
    /// Replays `moves` from the start. A game ends when it is won, so moves after a win fail.
    pub fn verify(&self, moves: &[Move]) -> Verdict {
        let Ok(verdict) = self.verify_while(moves, || Ok::<(), Infallible>(()));
        verdict
    }

    /// Like [`Level::verify`], as long as `go_on` allows each move.
    pub(crate) fn verify_while<E>(
        &self,
        moves: &[Move],
        go_on: impl Fn() -> Result<(), E>,
    ) -> Result<Verdict, E> {
        let is_won = |position: &Position| self.status(position) == Status::Won;
        self.verify_goal(moves, is_won, |position| self.lacking(position).join("; "), go_on)
    }

    /// Replays `moves` towards any goal. `lacking` says why a position is not yet won.
    pub(crate) fn verify_goal<E>(
        &self,
        moves: &[Move],
        is_won: impl Fn(&Position) -> bool,
        lacking: impl FnOnce(&Position) -> String,
        go_on: impl Fn() -> Result<(), E>,
    ) -> Result<Verdict, E> {
        let fails = |reason| Ok(Verdict { wins: false, reason });
        let mut position = self.start();
        if self.status(&position) == Status::Lost {
            let loss = Loss::FewerThan(self.rules().fewest_pieces());
            return fails(format!("lost at the start: {}", self.describe_loss(loss)));
        }
        for (played, &direction) in moves.iter().enumerate() {
            go_on()?;
            if is_won(&position) {
                let (played, extra) =
                    (counted(played, "move"), counted(moves.len() - played, "move"));
                return fails(format!(
                    "the game is won after {played} and ends there: {extra} too many"
                ));
            }
            let (after, loss) = self.travel(&position, direction, |_| {});
            if let Some(loss) = loss {
                let (number, cause) = (played + 1, self.describe_loss(loss));
                return fails(format!("move {number} ({direction}) loses: {cause}"));
            }
            position = after;
        }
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

    pub(crate) fn describe_loss(&self, loss: Loss) -> String {
        match loss {
            Loss::Crash => "two pieces crash".to_owned(),
            Loss::WrongHole(colour) => {
                format!("{} drops into a hole or pit of another colour", self.colour_name(colour))
            }
            Loss::KeptPieceLeft(colour) => format!("{} leaves the board", self.colour_name(colour)),
            Loss::FewerThan(1) => "no piece is left".to_owned(),
            Loss::FewerThan(count) => format!("fewer than {count} pieces are left"),
        }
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
            Condition::Never => "the goal `none` never holds".to_owned(),
        };
        let unmet = self.rules().goal.iter().filter(|&&part| !self.holds(part, position));
        unmet.map(phrase).collect()
    }
}
