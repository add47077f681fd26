//! How far a position is from a win, and whether only one way is that short.

/// Stored as twice the fewest moves, plus one if several solutions have so few. The number is open
/// to `graph`, for keeping it in an atomic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Distance(pub(super) u32);

impl Distance {
    pub const WON: Distance = Distance(0);
    pub const NO_WIN: Distance = Distance(u32::MAX);

    #[inline]
    pub fn new(length: usize, is_unique: bool) -> Self {
        Distance(2 * length as u32 + u32::from(!is_unique))
    }

    #[inline(always)]
    pub fn length(self) -> Option<usize> {
        (self != Distance::NO_WIN).then_some(self.0 as usize / 2)
    }

    #[inline(always)]
    pub fn is_unique(self) -> bool {
        self.0 & 1 == 0
    }

    /// A place in a list of all distances.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The distance that a move to this position gives. A win must follow from it.
    #[inline(always)]
    pub fn before(self) -> Self {
        Distance(self.0 + 2)
    }

    /// The distance of a position at which different moves give these two.
    #[inline(always)]
    pub fn or(self, other: Distance) -> Self {
        Distance(self.0.min(other.0) | u32::from(self.0 ^ other.0 < 2))
    }
}
