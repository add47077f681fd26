//! A whole move. Pieces that match vanish after its ticks, and sliding pieces then make it again.

use super::{Condition, Fate, Feature, Level, Loss, Motion, Move, PieceKind, Position, Travel};

impl Level {
    /// Makes a move, and tells `observe` how each piece travelled, leg by leg. A losing leg is played
    /// to its end, so that it can be shown.
    #[doc(hidden)]
    pub fn travel(
        &self,
        position: &Position,
        direction: Move,
        mut observe: impl FnMut(Travel),
    ) -> Position {
        if position.loss.is_some() {
            position.clone()
        } else if self.features.has(Feature::Match) {
            self.cascade(position.clone(), direction, &mut observe)
        } else {
            self.leg(position, direction, observe)
        }
    }

    fn cascade(
        &self,
        mut position: Position,
        direction: Move,
        observe: &mut dyn FnMut(Travel),
    ) -> Position {
        // These two are in the order of the pieces, before and after a leg.
        let mut origins = Vec::from_iter(position.pieces.iter().map(|piece| piece.cell));
        let mut resting = Vec::with_capacity(origins.len());
        for leg in 0.. {
            let before = position;
            position = self.leg(&before, direction, |travel| {
                let origin = origins[before.pieces.partition_point(|it| it.cell < travel.from)];
                let travel = Travel { origin, leg, ..travel };
                if travel.fate.stays() { resting.push(travel) } else { observe(travel) }
            });
            resting.sort_unstable_by_key(|travel| travel.to);
            let is_on = position.loss.is_none();
            let matches = |colour| is_on && self.rules().is_kind(colour, PieceKind::Match);
            let groups = self.groups(&position.pieces, matches);
            for member in groups.into_iter().filter(|group| group.len() > 1).flatten() {
                resting[member].fate = Fate::Matched;
                position.loss = position.loss.or(self.loss_by(&resting[member]));
            }
            let mut fates = resting.iter().map(|travel| travel.fate);
            position.pieces.retain(|_| fates.next() != Some(Fate::Matched));
            position.loss = self.loss(&position);
            origins.clear();
            origins.extend(resting.iter().filter(|it| it.fate.stays()).map(|it| it.origin));
            let goes_on = origins.len() < resting.len() && self.rules().motion == Motion::Slide;
            resting.drain(..).for_each(&mut *observe);
            if !goes_on || position.loss.is_some() {
                break;
            }
        }
        position
    }

    /// The loss that a piece's fate brings about, if any.
    #[doc(hidden)]
    #[inline]
    pub fn loss_by(&self, &Travel { colour, fate, .. }: &Travel) -> Option<Loss> {
        match fate {
            Fate::Crashed => Some(Loss::Crash),
            Fate::WrongHole => Some(Loss::WrongHole(colour)),
            _ if fate.leaves() && self.rules().wants(Condition::Keep(colour)) => {
                Some(Loss::KeptPieceLeft(colour))
            }
            _ => None,
        }
    }
}
