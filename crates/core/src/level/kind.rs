//! What sets the pieces of a colour apart from ordinary ones.

/// A rule for all pieces of one colour. [`Rules::with_kind`](super::Rules::with_kind) gives it to
/// them. Two pieces *touch* if their cells are side by side, with no thin wall between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum PieceKind {
    /// They vanish when they come to rest touching one of their own colour.
    Match,
    /// They move as one rigid *body* with those of their own colour that they touch.
    Stick,
    /// They ignore the tilt, and move only when another piece strikes them.
    Box,
    /// They go right on `L`, and left on `R`.
    Mirror,
    /// They go the opposite way on every move.
    Reverse,
}

impl PieceKind {
    /// Every kind, in the order in which a level's header lists them.
    pub const ALL: &[PieceKind] = &[
        PieceKind::Match,
        PieceKind::Stick,
        PieceKind::Box,
        PieceKind::Mirror,
        PieceKind::Reverse,
    ];

    /// The key of the header line that lists its colours, such as `boxes`.
    pub fn key(self) -> &'static str {
        match self {
            PieceKind::Match => "match",
            PieceKind::Stick => "stick",
            PieceKind::Box => "boxes",
            PieceKind::Mirror => "mirror",
            PieceKind::Reverse => "reverse",
        }
    }

    /// Whether one level may have both kinds.
    pub(super) fn goes_with(self, other: PieceKind) -> bool {
        use PieceKind::*;
        self == other
            || matches!(
                (self, other),
                (Match, _) | (_, Match) | (Mirror | Reverse, Mirror | Reverse)
            )
    }
}
