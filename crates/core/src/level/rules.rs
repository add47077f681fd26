//! The rules that a level chooses, and the named presets of them.

use std::collections::HashSet;

use super::{Colour, Move, PieceKind};

/// How far one move takes a piece.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Motion {
    /// Until something halts it.
    #[default]
    Slide,
    /// One cell.
    Step,
}

/// What the edge of the grid does to a piece.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edge {
    /// The piece halts.
    #[default]
    Wall,
    /// The piece leaves the board.
    Fall,
    /// The piece comes in at the far end of its row or column. One that would slide for ever leaves
    /// the board.
    Wrap,
}

/// What happens when a piece runs into one that has halted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Collision {
    /// It halts behind the other.
    #[default]
    Block,
    /// The two become one if they have the same colour. Otherwise it halts.
    Merge,
    /// The game is lost.
    Crash,
    /// Both vanish if they have the same colour. Otherwise it halts.
    Cancel,
    /// It halts. But two pieces that would enter each other's cells change places.
    Swap,
}

/// One part of a goal. A game is won when every part holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Condition {
    /// No piece of this colour is on the board.
    Clear(Colour),
    /// The game is lost if a piece of this colour leaves the board.
    Keep(Colour),
    /// Exactly so many pieces are on the board. With fewer, the game is lost.
    Left(usize),
    /// Every target holds a piece that fits it.
    Cover,
    /// Every pickup is taken.
    Collect,
    /// The pieces of this colour form at most one group, linked by [touch](PieceKind).
    Join(Colour),
    /// It never holds. A level writes it as `none`.
    Never,
}

/// How pieces move, and what wins. Start from a [`Preset`], or from the default: pieces slide and
/// block each other within walled edges, and there is no goal yet.
///
/// ```
/// use tiltwise::{Motion, Preset};
///
/// let rules = Preset::MarbleEscape.rules().with_motion(Motion::Step).with_limit(Some(10));
/// assert_eq!(rules.goal().len(), 2);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rules {
    #[doc(hidden)]
    pub motion: Motion,
    #[doc(hidden)]
    pub edge: Edge,
    #[doc(hidden)]
    pub collision: Collision,
    #[doc(hidden)]
    pub goal: Vec<Condition>,
    #[doc(hidden)]
    pub limit: Option<usize>,
    /// In the order of the kinds, and within a kind as they were given.
    #[doc(hidden)]
    pub kinds: Vec<(PieceKind, Colour)>,
}

impl Rules {
    /// How far one move takes a piece.
    pub fn motion(&self) -> Motion {
        self.motion
    }

    /// What the edge of the grid does to a piece.
    pub fn edge(&self) -> Edge {
        self.edge
    }

    /// What happens when pieces meet.
    pub fn collision(&self) -> Collision {
        self.collision
    }

    /// The conditions that must all hold for a win.
    pub fn goal(&self) -> &[Condition] {
        &self.goal
    }

    /// The most moves that a solution may take.
    pub fn limit(&self) -> Option<usize> {
        self.limit
    }

    /// The colours whose pieces are of a kind.
    pub fn colours_of(&self, kind: PieceKind) -> impl Iterator<Item = Colour> + '_ {
        self.kinds.iter().filter(move |entry| entry.0 == kind).map(|entry| entry.1)
    }

    /// The kinds that some colour has, in order.
    #[doc(hidden)]
    pub fn kinds_in_use(&self) -> impl Iterator<Item = PieceKind> + '_ {
        self.kinds.chunk_by(|one, next| one.0 == next.0).map(|same| same[0].0)
    }

    /// Whether the pieces of a colour are of a kind.
    #[inline]
    pub fn is_kind(&self, colour: Colour, kind: PieceKind) -> bool {
        self.kinds.contains(&(kind, colour))
    }

    /// The way that a move sends the pieces of a colour. It is the move's own, unless they are
    /// mirrored or reversed.
    #[inline]
    pub fn heading(&self, colour: Colour, direction: Move) -> Move {
        let is_opposed = self.is_kind(colour, PieceKind::Reverse)
            || !direction.is_vertical() && self.is_kind(colour, PieceKind::Mirror);
        if is_opposed { direction.opposite() } else { direction }
    }

    /// The same rules, in which just these colours are of a kind.
    ///
    /// ```
    /// use tiltwise::{Colour, Move, PieceKind, Rules};
    ///
    /// let rules = Rules::default().with_kind(PieceKind::Mirror, [Colour::BLUE]);
    /// assert_eq!(rules.heading(Colour::BLUE, Move::Left), Move::Right);
    /// ```
    #[must_use]
    pub fn with_kind(mut self, kind: PieceKind, colours: impl IntoIterator<Item = Colour>) -> Self {
        self.kinds.retain(|entry| entry.0 != kind);
        colours.into_iter().for_each(|colour| self.add_kind(kind, colour));
        self
    }

    pub(crate) fn add_kind(&mut self, kind: PieceKind, colour: Colour) {
        if !self.is_kind(colour, kind) {
            self.kinds.insert(self.kinds.partition_point(|entry| entry.0 <= kind), (kind, colour));
        }
    }

    /// The same rules with another motion.
    #[must_use]
    pub fn with_motion(self, motion: Motion) -> Self {
        Rules { motion, ..self }
    }

    /// The same rules with another edge.
    #[must_use]
    pub fn with_edge(self, edge: Edge) -> Self {
        Rules { edge, ..self }
    }

    /// The same rules with another kind of collision.
    #[must_use]
    pub fn with_collision(self, collision: Collision) -> Self {
        Rules { collision, ..self }
    }

    /// The same rules with another goal. A condition that is repeated counts once.
    #[must_use]
    pub fn with_goal(self, goal: impl IntoIterator<Item = Condition>) -> Self {
        let mut seen = HashSet::new();
        Rules { goal: goal.into_iter().filter(|&part| seen.insert(part)).collect(), ..self }
    }

    /// The same rules with another limit, or with none.
    #[must_use]
    pub fn with_limit(self, limit: Option<usize>) -> Self {
        Rules { limit, ..self }
    }

    #[doc(hidden)]
    #[inline]
    pub fn wants(&self, condition: Condition) -> bool {
        self.goal.contains(&condition)
    }

    /// With fewer pieces than this on the board, the game is lost.
    #[doc(hidden)]
    pub fn fewest_pieces(&self) -> usize {
        let wanted = |condition: &Condition| match *condition {
            Condition::Left(count) => count,
            _ => 0,
        };
        self.goal.iter().map(wanted).max().unwrap_or(0)
    }
}

/// The rules of a well-known puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Preset {
    /// Pieces slide. Red must drop into a hole, and blue must not.
    MarbleEscape,
    /// Pieces step, and fall over the edge. Exactly one must be left.
    TwoCoins,
    /// Pieces slide. Green must drop into a hole, and blue must not.
    ThinkFun,
    /// Pieces step and merge, until one is left.
    Gather,
}

impl Preset {
    #[doc(hidden)]
    pub const ALL: [Preset; 4] =
        [Preset::MarbleEscape, Preset::TwoCoins, Preset::ThinkFun, Preset::Gather];

    /// The name that a level's `rules` line gives it, such as `marble-escape`.
    pub fn name(self) -> &'static str {
        match self {
            Preset::MarbleEscape => "marble-escape",
            Preset::TwoCoins => "two-coins",
            Preset::ThinkFun => "thinkfun",
            Preset::Gather => "gather",
        }
    }

    /// The preset of this name, in any letter case.
    pub fn named(name: &str) -> Option<Preset> {
        Preset::ALL.into_iter().find(|preset| preset.name().eq_ignore_ascii_case(name))
    }

    /// Its rules, with no limit.
    pub fn rules(self) -> Rules {
        let sink = |colour| Rules {
            goal: vec![Condition::Clear(colour), Condition::Keep(Colour::BLUE)],
            ..Rules::default()
        };
        let leave_one = |edge, collision| Rules {
            motion: Motion::Step,
            edge,
            collision,
            goal: vec![Condition::Left(1)],
            ..Rules::default()
        };
        match self {
            Preset::MarbleEscape => sink(Colour::RED),
            Preset::ThinkFun => sink(Colour::GREEN),
            Preset::TwoCoins => leave_one(Edge::Fall, Collision::Crash),
            Preset::Gather => leave_one(Edge::Wall, Collision::Merge),
        }
    }
}
