//! The rules that one level may not mix.

use std::cell::LazyCell;

use super::{Draft, Feature, LevelError, PieceKind, Rules};

/// What could take one piece of a body away from the others, as a level writes it.
const TEARING: [(Feature, &str); 12] = [
    (Feature::OpenEdge, "`edge: fall`"),
    (Feature::Wrap, "`edge: wrap`"),
    (Feature::Merge, "`collision: merge`"),
    (Feature::Crash, "`collision: crash`"),
    (Feature::Cancel, "`collision: cancel`"),
    (Feature::Swap, "`collision: swap`"),
    (Feature::Hole, "a hole"),
    (Feature::ColouredHole, "a hole"),
    (Feature::Pit, "a pit"),
    (Feature::Spike, "a spike"),
    (Feature::Gate, "a gate"),
    (Feature::Portal, "a portal"),
];

#[doc(hidden)]
impl Rules {
    /// Refuses what would tear a body, if these rules have bodies. `has` tells what the level uses.
    pub fn check_bodies(&self, has: impl Fn(Feature) -> bool) -> Result<(), LevelError> {
        let (kind, reason) = (PieceKind::Stick, "that would tear a body apart");
        match self.colours_of(kind).next().and_then(|_| TEARING.iter().find(|it| has(it.0))) {
            Some(&(_, other)) => Err(LevelError::Mixture { kind, other: other.to_owned(), reason }),
            None => Ok(()),
        }
    }
}

impl Draft {
    pub fn check_mixture(&self) -> Result<(), LevelError> {
        let refuse = |kind, other, reason| Err(LevelError::Mixture { kind, other, reason });
        let rules = &self.rules;
        for kind in rules.kinds_in_use() {
            if let Some(other) = rules.kinds_in_use().find(|&other| !kind.goes_with(other)) {
                let reason = "a level may have bodies, or boxes, or mirrored and reversed pieces";
                return refuse(kind, format!("`{}`", other.key()), reason);
            }
        }
        let mut mirrored = rules.colours_of(PieceKind::Mirror);
        if let Some(colour) = mirrored.find(|&colour| rules.is_kind(colour, PieceKind::Reverse)) {
            let other = format!("`reverse` for {}", self.colours[colour.index()]);
            return refuse(PieceKind::Mirror, other, "a colour can be in only one of the two");
        }
        let features = LazyCell::new(|| self.features());
        rules.check_bodies(|feature| features.has(feature))
    }
}
