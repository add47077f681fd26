//! Seeded levels that mix every rule, for property tests.

use std::ops::RangeInclusive;

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use crate::level::{
    Cell, Collision, Colour, Condition, Draft, Edge, Feature, Level, Motion, Move, Name, Piece,
    PieceKind, Rules, Tile,
};

/// A level whose sides and number of pieces lie in the ranges, as far as the pieces find room.
/// One in five is [`with_kinds`], and about half of all have only the [`classic`] tiles.
pub fn level(seed: u64, sides: RangeInclusive<usize>, pieces: RangeInclusive<usize>) -> Level {
    let make = if seed % 5 == 4 { with_kinds } else { ordinary };
    make(seed, sides, pieces)
}

/// Like [`level`], with no kinds of piece and none of the rules that come with them.
pub fn ordinary(seed: u64, sides: RangeInclusive<usize>, pieces: RangeInclusive<usize>) -> Level {
    mixed(seed, sides, pieces, seed.count_ones() % 2 == 1)
}

/// An [`ordinary`] level, to which kinds of piece, or their collisions or their goal, are added.
pub fn with_kinds(seed: u64, sides: RangeInclusive<usize>, pieces: RangeInclusive<usize>) -> Level {
    let level = ordinary(seed, sides, pieces);
    let (mut draft, mut colours) = (level.draft().clone(), level.piece_colours());
    let rng = &mut ChaCha8Rng::seed_from_u64(!seed);
    let rules = &mut draft.rules;
    if rng.random_bool(0.4) {
        rules.collision = if rng.random_bool(0.5) { Collision::Cancel } else { Collision::Swap };
    }
    for &colour in &colours[..if rng.random_bool(0.35) { colours.len() } else { 0 }] {
        if rng.random_bool(0.7) {
            rules.add_kind(PieceKind::Match, colour);
        }
    }
    let may_vanish = |&colour: &_| {
        rules.collision == Collision::Cancel || rules.is_kind(colour, PieceKind::Match)
    };
    if let Some(colour) = colours.iter().copied().find(may_vanish).filter(|_| rng.random_bool(0.6))
    {
        rules.goal = vec![Condition::Clear(colour)];
    }
    let kinds: &[PieceKind] = match rng.random_range(0..9) {
        0 | 1 => &[PieceKind::Box],
        2 => &[PieceKind::Mirror],
        3 => &[PieceKind::Reverse],
        4 => &[PieceKind::Mirror, PieceKind::Reverse],
        5 | 6 => &[PieceKind::Stick],
        _ => &[],
    };
    colours.shuffle(rng);
    for (&colour, &kind) in colours.iter().zip(kinds.iter().cycle()).take(rng.random_range(1..=2)) {
        rules.add_kind(kind, colour);
    }
    if let Some(&colour) = colours.first().filter(|_| rng.random_bool(0.25)) {
        rules.goal.retain(|&part| part != Condition::Never && rng.random_bool(0.3));
        rules.goal.push(Condition::Join(colour));
    }
    if rules.colours_of(PieceKind::Stick).next().is_some() {
        (rules.edge, rules.collision) = (Edge::Wall, Collision::Block);
        let tears = |tile| rules.check_bodies(|it| it == Feature::of_tile(tile)).is_err();
        draft.tiles.iter_mut().filter(|tile| tears(**tile)).for_each(|tile| *tile = Tile::Floor);
    }
    draft.finish().unwrap()
}

/// Like [`level`], with only the rules of `Features::CLASSIC`.
pub fn classic(seed: u64, sides: RangeInclusive<usize>, pieces: RangeInclusive<usize>) -> Level {
    mixed(seed, sides, pieces, false)
}

fn mixed(
    seed: u64,
    sides: RangeInclusive<usize>,
    pieces: RangeInclusive<usize>,
    has_more: bool,
) -> Level {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let rules = Rules {
        motion: if rng.random_bool(0.65) { Motion::Slide } else { Motion::Step },
        edge: if rng.random_bool(0.8) { Edge::Wall } else { Edge::Fall },
        collision: [Collision::Block, Collision::Block, Collision::Merge, Collision::Crash]
            [rng.random_range(0..4)],
        ..Rules::default()
    };
    let (width, height) = (rng.random_range(sides.clone()), rng.random_range(sides));
    let mut draft = Draft::new(width, height, rules).unwrap();
    let palette = [1, 1, 2, 2, 2, 3, 4, 6][rng.random_range(0..8)];
    let names = ["red", "blue", "green", "yellow", "plain", "teal"];
    let colours: Vec<_> = names[..palette].iter().map(|name| draft.colour(name).unwrap()).collect();
    let mut cells: Vec<Cell> = (0..width * height).map(Cell::new).collect();
    lay_ground(&mut draft, &cells, &colours, rng);
    if has_more {
        lay_more(&mut draft, &cells, rng);
    }
    cells.retain(|cell| draft.tiles[cell.index()].holds_a_piece());
    cells.shuffle(rng);
    cells.truncate(rng.random_range(pieces));
    let paint = |&cell| Piece { cell, colour: *colours.choose(rng).unwrap() };
    draft.pieces = cells.iter().map(paint).collect();
    draft.rules.goal = goal(&draft, &colours, rng);
    draft.finish().unwrap()
}

fn lay_ground(draft: &mut Draft, cells: &[Cell], colours: &[Colour], rng: &mut ChaCha8Rng) {
    let (walls, thin_walls) = (rng.random_range(0.0..0.3), rng.random_bool(0.3));
    for &cell in cells {
        if rng.random_bool(walls) {
            draft.tiles[cell.index()] = Tile::Wall;
        }
        for side in Move::ALL.into_iter().filter(|_| thin_walls) {
            let chance = if draft.neighbour(cell, side).is_some() { 0.07 } else { 0.7 };
            if rng.random_bool(chance) {
                draft.set_thin_wall(cell, side, true);
            }
        }
    }
    type MakeTile = fn(Option<Colour>) -> Tile;
    let kinds: [(f64, MakeTile); 5] = [
        (0.3, Tile::Hole),
        (0.25, Tile::Pit),
        (0.2, |_| Tile::Stop),
        (0.25, |_| Tile::Pickup),
        (0.5, Tile::Target),
    ];
    for (chance, tile) in kinds {
        for _ in 0..if rng.random_bool(chance) { rng.random_range(1..=3) } else { 0 } {
            let colour = colours.choose(rng).copied().filter(|_| rng.random_bool(0.5));
            draft.tiles[cells.choose(rng).unwrap().index()] = tile(colour);
        }
    }
}

/// Adds a few of the rules beyond the classic ones, so that each is met alone and with the others.
fn lay_more(draft: &mut Draft, cells: &[Cell], rng: &mut ChaCha8Rng) {
    if rng.random_bool(0.4) {
        draft.rules.edge = Edge::Wrap;
    }
    let names = [Name::NONE, draft.name("far").unwrap(), draft.name("red").unwrap()];
    type MakeTile = fn(Name, Move) -> Tile;
    let kinds: [(f64, &[MakeTile]); 7] = [
        (0.25, &[|_, _| Tile::Outside]),
        (0.25, &[|_, way| Tile::OneWay(way)]),
        (0.25, &[|_, point| Tile::Spike(point)]),
        (0.25, &[|_, _| Tile::Gate]),
        (0.12, &[|_, _| Tile::ShutGate]),
        (0.25, &[|name, _| Tile::Door(name), |name, _| Tile::Button(name)]),
        (0.2, &[|name, _| Tile::Door(name), |name, _| Tile::Key(name)]),
    ];
    for (chance, tiles) in kinds {
        for _ in 0..if rng.random_bool(chance) { rng.random_range(1..=3) } else { 0 } {
            let (name, way) = (names[rng.random_range(0..2)], *Move::ALL.choose(rng).unwrap());
            for tile in tiles {
                draft.tiles[cells.choose(rng).unwrap().index()] = tile(name, way);
            }
        }
    }
    let pairs = if rng.random_bool(0.3) { rng.random_range(1..=names.len()) } else { 0 };
    let places = Vec::from_iter(cells.sample(rng, 2 * pairs));
    for (pair, name) in places.chunks_exact(2).zip(names) {
        pair.iter().for_each(|cell| draft.tiles[cell.index()] = Tile::Portal(name));
    }
}

fn goal(draft: &Draft, colours: &[Colour], rng: &mut ChaCha8Rng) -> Vec<Condition> {
    let has = |wanted: fn(&Tile) -> bool| draft.tiles.iter().any(wanted);
    let can_leave = draft.rules.edge == Edge::Fall
        || draft.rules.edge == Edge::Wrap && draft.rules.motion == Motion::Slide
        || has(|tile| matches!(tile, Tile::Hole(_) | Tile::Pit(_) | Tile::Spike(_)));
    let can_shrink = can_leave || draft.rules.collision == Collision::Merge;
    let likely = |fits: bool, chance: f64| if fits { chance } else { 0.02 };
    let choices = [
        (likely(has(|tile| matches!(tile, Tile::Target(_))), 0.8), Condition::Cover),
        (likely(has(|tile| *tile == Tile::Pickup), 0.7), Condition::Collect),
        (likely(can_leave, 0.4), Condition::Clear(colours[0])),
        (
            likely(can_shrink, 0.25),
            Condition::Left(rng.random_range(0..=draft.pieces.len() + 1) * 3 / 4),
        ),
    ];
    let mut goal: Vec<_> =
        choices.iter().filter(|choice| rng.random_bool(choice.0)).map(|choice| choice.1).collect();
    if goal.is_empty() {
        goal.push(Condition::Never);
    }
    if rng.random_bool(0.3) {
        goal.push(Condition::Keep(colours[colours.len() - 1]));
    }
    goal
}
