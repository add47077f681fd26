//! Which mechanics act in a move. `docs/design.md` lists when each does.

use rustc_hash::FxHashSet;

use super::Mechanics;
use tiltwise_core::level::{
    Cell, Condition, Fate, Level, Motion, Move, Name, PieceKind, Position, Status, Tile, Travel,
    Via,
};

/// Follows the moves of one level.
pub(crate) struct Tracer<'a> {
    level: &'a Level,
    /// The level with no piece that sticks, if it has any.
    unbound: Option<Level>,
}

impl<'a> Tracer<'a> {
    pub(crate) fn new(level: &'a Level) -> Self {
        let unbound = level.rules().colours_of(PieceKind::Stick).next().map(|_| {
            let mut draft = level.draft().clone();
            draft.rules = draft.rules.with_kind(PieceKind::Stick, []);
            draft.finish().expect("a level stays legal without a kind")
        });
        Tracer { level, unbound }
    }

    /// What acts in some moves from the start.
    pub(crate) fn game(&self, moves: &[Move]) -> Mechanics {
        let play = |(position, all), &direction: &Move| {
            let (after, acting) = self.play(&position, direction);
            (after, all | acting)
        };
        moves.iter().fold((self.level.start(), Mechanics::NONE), play).1
    }

    /// The position after a move, and what acts in it.
    pub(crate) fn play(&self, position: &Position, direction: Move) -> (Position, Mechanics) {
        let (level, mut travels, mut acting) = (self.level, Vec::new(), Mechanics::NONE);
        let after = level.travel(position, direction, |travel| travels.push(travel));
        let mut taken = position.spent.clone();
        for leg in travels.chunk_by(|one, next| one.leg == next.leg) {
            // Doors are settled before each leg.
            let held = leg.iter().map(|travel| travel.from).chain(taken.iter().copied());
            let is_opener = |tile: &Tile| matches!(tile, Tile::Button(_) | Tile::Key(_));
            let openers = FxHashSet::from_iter(held.map(|cell| level.tile(cell)).filter(is_opener));
            for travel in leg {
                acting = acting | self.by_kind(travel, direction);
                acting = acting | self.on_route(position, travel, &openers, &mut taken);
            }
        }
        if self.unbound.as_ref().is_some_and(|it| it.play(position, direction).0 != after) {
            acting = acting | Mechanics::of_kind(PieceKind::Stick);
        }
        let is_on_target = |cell| matches!(level.tile(cell), Tile::Target(_));
        if level.rules().wants(Condition::Cover)
            && level.status(&after) == Status::Won
            && after.pieces.iter().any(|piece| is_on_target(piece.cell))
        {
            acting = acting | Mechanics::of_tile(Tile::Target(None));
        }
        (after, acting)
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn by_kind(&self, travel: &Travel, direction: Move) -> Mechanics {
        let has_moved = travel.steps > 0 || travel.fate == Fate::FellOff;
        let acts = |kind| match kind {
            PieceKind::Match => travel.fate == Fate::Matched,
            PieceKind::Box => has_moved,
            PieceKind::Mirror | PieceKind::Reverse => has_moved && travel.heading != direction,
            // One piece's way does not show whether a bond has held it.
            PieceKind::Stick => false,
            _ => unreachable!(),
        };
        let kinds = self.level.rules().kinds.iter();
        let acting = kinds.filter(|&&(kind, colour)| colour == travel.colour && acts(kind));
        acting.fold(Mechanics::NONE, |all, entry| all | Mechanics::of_kind(entry.0))
    }

    /// The tiles that act on one piece. It adds the keys that the piece takes to `taken`.
    #[deny(clippy::wildcard_enum_match_arm)]
    fn on_route(
        &self,
        before: &Position,
        travel: &Travel,
        openers: &FxHashSet<Tile>,
        taken: &mut Vec<Cell>,
    ) -> Mechanics {
        use Tile::*;
        let (level, mut acting) = (self.level, Mechanics::NONE);
        let mut add = |tile| acting = acting | Mechanics::of_tile(tile);
        let slides = level.rules().motion == Motion::Slide;
        let leads_outside = |cell| {
            level.beside(cell, travel.heading).is_some_and(|next| level.tile(next) == Outside)
        };
        let route = level.route(travel);
        for (from, to) in route.iter().zip(&route[1..]) {
            if to.via == Via::Wrap && leads_outside(from.cell) {
                add(Outside);
            }
            let tile = level.tile_in(before, to.cell);
            match tile {
                Door(name) => {
                    add(Door(Name::NONE));
                    [Button(name), Key(name)]
                        .into_iter()
                        .filter(|it| openers.contains(it))
                        .for_each(&mut add);
                }
                Key(_) => taken.push(to.cell),
                Stop if slides => add(Stop),
                Hole(_) | Pit(_) | Spike(_) | Pickup | Portal(_) | OneWay(_) | Gate => add(tile),
                Floor | Wall | Stop | Target(_) | Outside | ShutGate | Button(_) => {}
                _ => unreachable!(),
            }
        }
        let last = route[route.len() - 1].cell;
        let would_go_on = match travel.steps {
            _ if travel.fate == Fate::FellOff => true,
            _ if !matches!(travel.fate, Fate::Halted | Fate::Matched) => false,
            0 => !level.rules().is_kind(travel.colour, PieceKind::Box),
            _ => slides && level.tile(last) != Stop,
        };
        if would_go_on && leads_outside(last) {
            add(Outside);
        }
        // A door or a gate that is only in the way does not count: a wall would do as well.
        let obstacle = level.obstacle(last, travel.heading).filter(|_| would_go_on);
        obstacle.into_iter().for_each(add);
        acting
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tiltwise_core::format::parse_moves;

    fn acting(header: &str, grid: &str, moves: &str) -> String {
        let legend = "D = door\nk = key\nd = button\n1 = portal\n% = gate\n> = oneway right\n\
            w = spike left\n* = outside\nP = piece blue + button";
        let level: Level = format!("goal: cover\n{header}\n{legend}\n{grid}").parse().unwrap();
        Tracer::new(&level).game(&parse_moves(moves).unwrap()).to_string()
    }

    #[test]
    fn a_tile_acts_where_a_piece_meets_it() {
        for (header, grid, moves, expected) in [
            ("", "Rk.Dr", "RR", "target, door, key"),
            ("", "RkrD.", "R", "target"),
            ("", "R.Dr\nP###", "R", "wall, target, door, button"),
            ("", "R1#1r", "R", "target, portal"),
            ("", "Rr1.1", "R", "target"),
            ("", "R%$_r", "RR", "stop, pickup, target, gate"),
            ("motion: step", "R_r", "RR", "target"),
            ("", "RBUOr", "R", "hole, pit"),
            ("", ".>rR", "L", "target, oneway"),
            ("", "R.wr", "R", "spike"),
            ("", "Rr*.", "R", "target, outside"),
            ("edge: wrap", "r#R*", "R", "wall, target, outside"),
            ("", "R.r\n#O>", "R", "target"),
        ] {
            assert_eq!(acting(header, grid, moves), expected, "{grid}");
        }
    }

    #[test]
    fn a_kind_acts_where_a_piece_shows_it() {
        for (header, grid, moves, expected) in [
            ("boxes: blue", "RB.\n..r", "R", "boxes"),
            ("boxes: blue", "RB.\n..r", "D", ""),
            ("match: red", "R.R\n..r", "R", "match"),
            ("match: red", "R.R\n..r", "U", ""),
            ("mirror: blue", "..B\nR..\n..r", "R", "mirror"),
            ("mirror: blue", "..B\nR..\nr..", "D", "target"),
            ("reverse: blue", "R..\n..B\nr..", "D", "target, reverse"),
            ("stick: red", "RR.\n.#r", "D", "wall, stick"),
            ("stick: red", "RR.\n..r", "D", ""),
        ] {
            assert_eq!(acting(header, grid, moves), expected, "{header} {moves}");
        }
    }
}
