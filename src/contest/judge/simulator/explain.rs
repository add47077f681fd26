//! What to tell a learner about each known mistake: what the program seems to do, and what to
//! check.

use super::mistake::Mistake::*;
use super::mistake::{Fault, Key, Situation};
use crate::contest::Problem;

impl Fault {
    /// `None` for a mistake that only stands for others, and so would be a poor guess.
    pub(in crate::contest::judge) fn describe(&self, problem: Problem) -> Option<String> {
        let is_coins = problem == Problem::TwoCoins;
        let text = match self.mistake {
            Limit(Some(10)) => &format!(
                "Your program seems to stop after 10 tilts, but {problem} has no limit. Search \
                 until the queue is empty."
            ),
            Limit(_) if problem.limit().is_none() => &format!(
                "Your program seems to give up after some number of tilts, but {problem} has no \
                 limit. Search until the queue is empty."
            ),
            Limit(Some(9)) => {
                "Your program seems to allow only 9 moves. A win in exactly 10 still counts."
            }
            Limit(None) => {
                "Your program seems to accept solutions of any length. More than 10 moves count \
                 as no solution."
            }
            Limit(_) | LateLimit => {
                "Your program seems to let an 11th move win. Does it still move from a position \
                 that took 10 moves?"
            }
            EmptyQueue => {
                "Your program seems to crash or print nothing when the search runs out of \
                 positions. What does it do once the queue is empty?"
            }
            Seen(Key::Colourless) => {
                "Your program seems to treat a position as seen when red and blue have only \
                 swapped cells. Does its set of seen positions tell the two apart?"
            }
            Seen(Key::WrongStride) => {
                "Your program seems to confuse cells on boards that are not square. Does it \
                 number them as row * N + column, where you need row * M + column?"
            }
            Seen(Key::Stale { .. }) => {
                "Your program seems to mark one position as seen and to queue another. Is one \
                 coordinate of the mark from before the move?"
            }
            Seen(Key::Cell(_) | Key::Apart) => {
                "Your program seems to skip positions that it has not seen. Does its set of seen \
                 positions hold the cells of both pieces together, as one entry?"
            }
            Stack | DepthFirst => {
                "Your program seems to search depth-first, so its first way to a position may not \
                 be the shortest. Does it take positions from the front of a queue?"
            }
            CountsPositions => {
                "Your program seems to count the positions that it takes from the queue. Store \
                 the number of moves with each position instead."
            }
            LossEndsPosition if is_coins => {
                "When both coins fall, your program seems to stop trying the other directions. Is \
                 there a `break` where you need `continue`?"
            }
            LossEndsPosition => {
                "When blue drops, your program seems to stop trying the other directions. Is \
                 there a `break` where you need `continue`?"
            }
            LossEndsSearch | DoubleLossEndsSearch => {
                "When a move loses, your program seems to end the whole search, though other \
                 moves may still win. Is there a `return` where you need `continue`?"
            }
            NeverBack => {
                "Your program seems never to follow a move with its opposite. That can be needed, \
                 because a wall may hold one coin while the other moves."
            }
            NeverAgain => {
                "Your program seems never to make the same move twice in a row. A coin moves only \
                 one cell, so it may need to."
            }
            BothOutWins if is_coins => {
                "Your program seems to count it as a win when both coins fall at once. Exactly \
                 one must fall."
            }
            BothOutWins | RedPlugsHole => {
                "Your program seems to count red's drop as a win even when blue drops in the same \
                 tilt. Let both marbles finish rolling, and test blue first."
            }
            StartIsWall(_) => {
                "The cell where a piece started seems to block pieces after it has left. Does your \
                 program treat that cell's letter as floor?"
            }
            MovesFirst(_) | TouchingSticks => {
                "The marble behind seems to be stopped by the one in front before that one has \
                 rolled. Does your program roll the marble in front first?"
            }
            Skips(Situation::Still(_)) => {
                "Your program seems to skip a move when one piece stays where it is. The move \
                 still counts if the other piece moves."
            }
            BlueOutGoesOn => {
                "Your program seems to play on after blue has dropped. That move loses, so its \
                 position must not be queued."
            }
            BlueOutWins => "Your program seems to count blue's drop as a win. Only red may drop.",
            BlueAvoidsHole => {
                "In your program, blue seems to stop in front of the hole. Blue drops as red \
                 does, and that move loses."
            }
            RollsOverHole(_) => {
                "In your program, a marble seems to roll over the hole unless it would stop \
                 there. Does it look for the hole at every cell on the way?"
            }
            Overlap => {
                "Your program seems to let both marbles stop on the same cell. The one behind \
                 must stop a cell short."
            }
            Overtakes(_) => {
                "When the marbles meet, your program seems to put the wrong one in front. The one \
                 that started behind must end behind."
            }
            StopsWith(_) if is_coins => {
                "In your program, a wall in front of one coin seems to hold the other too. Each \
                 coin moves unless its own way is blocked."
            }
            StopsWith(_) => {
                "Your program seems to end a tilt as soon as one marble stops. The other must \
                 roll on until it stops too."
            }
            MeetingWins => {
                "Your program seems to count two coins on one cell as a win. Neither has fallen, \
                 and from there they can only fall together."
            }
            PassesWalls(_) => {
                "In your program, one of the coins seems to walk through walls. Does the test for \
                 a wall use each coin's own cell?"
            }
            WrapsAround => {
                "Your program seems to find a wall beyond the top or left edge. In Python, an \
                 index of -1 reads the far side: test the bounds before reading the cell."
            }
            FallsEarly => {
                "Your program seems to count a coin as fallen while it is still on the outermost \
                 cell. It falls only when it moves off the board."
            }
            Skips(_) | ShortRoll => return None,
        };
        Some(match self.only {
            Some(direction) => format!("{text} This happens only in the direction {direction}."),
            None => text.to_owned(),
        })
    }
}
