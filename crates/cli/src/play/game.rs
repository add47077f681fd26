//! The state of the game, and what each key does to it.

use std::time::Instant;

use super::adviser::{Adviser, Pending};
use tiltwise_core::level::{Level, Move, Position, counted};
use tiltwise_core::runtime::Options;
use tiltwise_render::{AnimatedTurn, Ending, Motion};
use tiltwise_workbench::Advice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Tilt(Move),
    Undo,
    Redo,
    Restart,
    Hint,
    Next,
    Previous,
    /// The next level, if this one is won.
    Continue,
    Quit,
}

pub(super) struct Session {
    pub(super) levels: Vec<Level>,
    pub(super) index: usize,
    pub(super) game: Game,
    /// For each level, the fewest moves in which the player has won it.
    pub(super) best: Vec<Option<usize>>,
    adviser: Adviser,
}

/// The play of one level.
#[derive(Default)]
pub(super) struct Game {
    /// The moves played, and after them those that can be redone.
    moves: Vec<Move>,
    /// The position before each move played.
    history: Vec<Position>,
    pub(super) position: Position,
    pub(super) ending: Option<Ending>,
    /// The last move and when it began, while its pieces are under way.
    pub(super) motion: Option<(Motion, Instant)>,
    /// The shortest length, once it is proved.
    pub(super) par: Option<usize>,
    pub(super) advice: Option<Advice>,
    pub(super) wants_hint: bool,
    /// The search for `par`, and the one for `advice`.
    from_start: Option<Pending>,
    from_here: Option<Pending>,
}

impl Game {
    pub(super) fn played(&self) -> &[Move] {
        &self.moves[..self.history.len()]
    }

    /// The position to draw. While the pieces move, it is the one that they started from.
    pub(super) fn shown(&self) -> &Position {
        self.history.last().filter(|_| self.motion.is_some()).unwrap_or(&self.position)
    }
}

impl Session {
    pub(super) fn new(levels: Vec<Level>, index: usize, options: Options) -> Self {
        let (best, adviser) = (vec![None; levels.len()], Adviser::new(options));
        let mut session = Session { levels, index, game: Game::default(), best, adviser };
        session.open(index);
        session
    }

    pub(super) fn level(&self) -> &Level {
        &self.levels[self.index]
    }

    pub(super) fn has_next(&self) -> bool {
        self.index + 1 < self.levels.len()
    }

    pub(super) fn act(&mut self, action: Action) {
        let is_won = self.game.ending == Some(Ending::Won);
        match action {
            Action::Tilt(direction) => self.tilt(direction),
            Action::Undo => self.go_back_to(self.game.history.len().saturating_sub(1)),
            Action::Redo => {
                if let Some(&direction) = self.game.moves.get(self.game.history.len()) {
                    self.tilt(direction);
                }
            }
            Action::Restart => self.go_back_to(0),
            Action::Hint => self.game.wants_hint = true,
            Action::Next if self.has_next() => self.open(self.index + 1),
            Action::Continue if self.has_next() && is_won => self.open(self.index + 1),
            Action::Previous if self.index > 0 => self.open(self.index - 1),
            Action::Next | Action::Continue | Action::Previous | Action::Quit => {}
        }
    }

    fn open(&mut self, index: usize) {
        self.index = index;
        self.game = Game::default();
        self.game.from_start = Some(self.adviser.ask(self.level().clone()));
        let start = self.level().start();
        self.arrive(Ending::at(self.level(), &start, 0), start);
    }

    fn tilt(&mut self, direction: Move) {
        if self.game.ending.is_some() {
            return;
        }
        let played = self.game.history.len();
        let turn =
            AnimatedTurn::play(self.level(), self.game.position.clone(), direction, played + 1);
        if turn.is_idle() {
            return;
        }
        if self.game.moves.get(played) != Some(&direction) {
            self.game.moves.truncate(played);
            self.game.moves.push(direction);
        }
        let motion = Motion::of(self.level(), &turn);
        self.game.history.push(turn.before);
        self.arrive(turn.ending, turn.after);
        self.game.motion = motion.map(|motion| (motion, Instant::now()));
    }

    fn go_back_to(&mut self, played: usize) {
        let earlier = self.game.history.drain(played..).next();
        if let Some(position) = earlier {
            self.arrive(None, position);
        }
    }

    fn arrive(&mut self, ending: Option<Ending>, position: Position) {
        let played = self.game.history.len();
        if ending == Some(Ending::Won) {
            let best = &mut self.best[self.index];
            *best = Some(best.map_or(played, |best| best.min(played)));
        }
        let (level, is_playing) = (self.level(), ending.is_none());
        let moves_left = level.limit().map(|limit| limit - played);
        let rest = is_playing.then(|| level.starting_at(&position).ok()).flatten();
        self.game.from_here = rest.map(|rest| self.adviser.ask(rest.with_limit(moves_left)));
        let game = &mut self.game;
        (game.position, game.ending) = (position, ending);
        (game.motion, game.advice, game.wants_hint) = (None, None, false);
    }

    /// Ends a finished animation, and collects the results of finished searches.
    pub(super) fn update(&mut self) {
        let game = &mut self.game;
        game.motion.take_if(|(motion, began)| began.elapsed().as_secs_f32() >= motion.seconds);
        if let Some(advice) = game.from_start.as_ref().and_then(|it| it.answer.try_recv().ok()) {
            game.from_start = None;
            if let Advice::Go { to_win, is_shortest: true, .. } = advice {
                game.par = Some(to_win);
            }
        }
        if let Some(advice) = game.from_here.as_ref().and_then(|it| it.answer.try_recv().ok()) {
            (game.from_here, game.advice) = (None, Some(advice));
        }
    }

    /// Whether the screen will change without a key.
    pub(super) fn is_busy(&self) -> bool {
        let game = &self.game;
        game.motion.is_some() || game.from_start.is_some() || game.from_here.is_some()
    }

    /// What stays on the terminal after the game. `numbers` are those of the levels in their pack,
    /// if only some of it was played.
    pub(super) fn summary(&self, numbers: Option<&[usize]>) -> String {
        let won = self.best.iter().flatten().count();
        if self.levels.len() == 1 {
            return String::new();
        }
        let all = counted(self.levels.len(), "level");
        let next = numbers.map_or(self.index + 1, |numbers| numbers[self.index]);
        format!("You won {won} of {all}. To go on from here, add `--level {next}`.\n")
    }
}
