//! The rules that one level may not mix.

use super::{Draft, LevelError, PieceKind};

impl Draft {
    pub fn check_mixture(&self) -> Result<(), LevelError> {
        let refuse = |kind, other, reason| Err(LevelError::Mixture { kind, other, reason });
        let rules = &self.rules;
        let kinds = || rules.kinds.chunk_by(|one, next| one.0 == next.0).map(|same| same[0].0);
        for kind in kinds() {
            if let Some(other) = kinds().find(|&other| !kind.goes_with(other)) {
                let reason = "a level may have bodies, or boxes, or mirrored and reversed pieces";
                return refuse(kind, format!("`{}`", other.key()), reason);
            }
        }
        let mut mirrored = rules.colours_of(PieceKind::Mirror);
        if let Some(colour) = mirrored.find(|&colour| rules.is_kind(colour, PieceKind::Reverse)) {
            let other = format!("`reverse` for {}", self.colours[colour.index()]);
            return refuse(PieceKind::Mirror, other, "a colour can be in only one of the two");
        }
        Ok(())
    }
}
