//! Holds every engine and kernel to the plain move.
//!
//! As unit tests, these would have the compiler optimise every engine a second time.

use std::ops::RangeInclusive;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use tiltwise_core::level::{Collision, Edge, Level, Motion, Move, Position, Status, Symbol, Tile};
use tiltwise_core::model::{Feature, Model};
use tiltwise_core::runtime::Kernel;
use tiltwise_core::testing::random;
use tiltwise_kernel::{ColumnCodec, Mover, PieceColumns, PieceRows, Successors};

/// The positions of a few random games, which are not a whole number of vectors.
fn visited(level: &Level, seed: u64) -> Vec<Position> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut positions = vec![level.start()];
    for turn in 0..36 {
        let from = &positions[if turn % 9 == 0 { 0 } else { positions.len() - 1 }];
        let (after, status) = level.play(from, Move::ALL[rng.random_range(0..4)]);
        positions.extend((status != Status::Lost).then_some(after));
    }
    positions
}

fn agrees(mover: &Mover, level: &Level, positions: &[Position], case: &str) {
    let keys: Vec<u64> = positions.iter().flat_map(|position| mover.pack(position)).collect();
    let mut out = Successors::default();
    mover.expand(&keys, &Move::ALL, &mut out);
    let sizes = |position: &Position| (position.pieces.len(), position.spent.len());
    let moves =
        Move::ALL.iter().flat_map(|&direction| positions.iter().map(move |from| (direction, from)));
    for (((direction, from), key), mark) in moves.zip(out.keys.chunks(mover.words())).zip(out.marks)
    {
        let (after, status) = level.play(from, direction);
        let case = || format!("{case}: {direction} from {from:?}");
        assert_eq!(mark.is_lost(), status == Status::Lost, "{}", case());
        if status == Status::Lost {
            continue;
        }
        assert_eq!(mover.unpack(key), after, "{}", case());
        assert_eq!(key, mover.pack(&after), "{}", case());
        assert_eq!(mark.is_won(), status == Status::Won, "{}", case());
        assert_eq!(mark.is_event(), sizes(&after) != sizes(from), "{}", case());
        let settles = mover.features().has(Feature::Slide) && !mover.features().has(Feature::Stop);
        if settles && status == Status::Playing && !mark.is_event() && !mark.is_crossing() {
            let back = |position| level.play(position, direction.opposite());
            assert_eq!(level.play(&after, direction).0, after, "{}", case());
            assert_eq!(back(&after).1, back(from).1, "{}", case());
            assert!(back(from).1 == Status::Lost || back(&after) == back(from), "{}", case());
        }
        if mark.is_loose() {
            assert_eq!(sizes(&after), sizes(&level.start()), "{}", case());
            assert!(
                direction.across().iter().all(|&across| level.play(&after, across).0 != after),
                "{}",
                case()
            );
        }
    }
}

fn check(seeds: u64, sides: RangeInclusive<usize>, pieces: RangeInclusive<usize>, engine: &str) {
    let mut accepted = 0;
    for seed in 0..seeds {
        let level = random::level(seed, sides.clone(), pieces.clone());
        let positions = visited(&level, seed);
        accepted += u64::from(Mover::new(&level, Kernel::Portable).engine_name() == engine);
        for kernel in Kernel::available() {
            agrees(
                &Mover::new(&level, kernel),
                &level,
                &positions,
                &format!("seed {seed}, {kernel:?}"),
            );
        }
        agrees(
            &Mover::plain(&Model::new(&level), Kernel::Portable),
            &level,
            &positions,
            &format!("seed {seed}"),
        );
    }
    assert!(4 * accepted > seeds, "the {engine} engine took only {accepted} of {seeds} levels");
}

#[test]
fn small_boards_move_as_the_plain_move_does() {
    check(3000, 1..=8, 0..=12, "bitboard");
}

#[test]
fn full_words_and_crowded_boards_move_as_the_plain_move_does() {
    check(200, 8..=8, 1..=64, "bitboard");
}

#[test]
fn larger_boards_move_as_the_plain_move_does() {
    check(1600, 7..=17, 1..=20, "list");
}

/// The same level in the corner of a board that is too large for a bitboard.
fn on_a_list(level: &Level) -> Level {
    let mut draft = level.draft().blank(level.width() + 9, level.height() + 9).unwrap();
    draft.tiles.fill(Tile::Outside);
    *draft.tiles.last_mut().unwrap() = Tile::Floor;
    for (cell, tile) in level.tiles() {
        let (row, column) = level.row_column(cell);
        let place = draft.cell(row, column);
        draft.put(place, Symbol { tile, piece: level.start().colour_at(cell) });
        for side in Move::ALL.into_iter().filter(|&side| level.has_thin_wall(row, column, side)) {
            draft.set_thin_wall(place, side, true);
        }
    }
    draft.finish().unwrap()
}

#[test]
fn each_kind_of_piece_moves_on_each_kernel_as_the_plain_move_does() {
    use Feature::*;
    let features = [Cancel, Swap, Match, Stick, Boxes, Mirror, Reverse, Join];
    let mut accepted = ["bitboard", "list"].map(|engine| features.map(|it| (engine, it, 0)));
    for seed in 0..8000 {
        let level = random::with_kinds(seed, if seed % 3 == 0 { 1..=12 } else { 2..=6 }, 1..=14);
        let level = if seed % 7 < 3 { on_a_list(&level) } else { level };
        let positions = visited(&level, seed);
        for mover in Kernel::available().map(|kernel| Mover::new(&level, kernel)) {
            agrees(&mover, &level, &positions, &format!("seed {seed}\n{level}"));
        }
        let used = Mover::new(&level, Kernel::Portable).engine_name();
        for (engine, feature, count) in accepted.iter_mut().flatten() {
            *count += usize::from(used == *engine && level.features().has(*feature));
        }
    }
    assert!(accepted.iter().flatten().all(|&(.., count)| count >= 150), "{accepted:?}");
}

/// Three or more pieces in one row bring about the cases that random boards seldom have.
#[test]
fn crowded_rows_of_each_kind_move_as_the_plain_move_does() {
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    let legend = "> = oneway right\nz = spike right\n% = gate";
    for _ in 0..6000 {
        let mut pick = |choices: &[&'static str]| choices[rng.random_range(0..choices.len())];
        let kind = pick(&["boxes: blue, green", "reverse: blue", "match: red\nmirror: blue"]);
        let motion = pick(&["slide", "slide", "step"]);
        let collision = pick(&["block", "block", "crash", "merge", "cancel", "swap"]);
        let [one, other] = [(); 2].map(|()| pick(&[".", "O", "O", "U", "_", "$", ">", "z", "%"]));
        let row = [(); 11].map(|()| pick(&[".", ".", ".", "R", "R", "B", "B", "G", one, other]));
        let rules = format!("{kind}\nmotion: {motion}\ncollision: {collision}\ngoal: none");
        let text = format!("{rules}\n{legend}\n\n.{}.", row.concat());
        let level: Level = text.parse().unwrap();
        for level in [&on_a_list(&level), &level] {
            agrees(&Mover::new(level, Kernel::best()), level, &[level.start()], &text);
        }
    }
}

#[test]
fn plain_steps_on_larger_boards_move_as_the_plain_move_does() {
    for seed in 0..400 {
        let mut draft = random::ordinary(seed, 9..=17, 1..=16).draft().clone();
        (draft.rules.motion, draft.rules.edge, draft.rules.collision) =
            (Motion::Step, Edge::Wall, Collision::Block);
        let stays = |tile: &Tile| {
            use Tile::*;
            matches!(tile, Wall | Stop | Pickup | Target(_) | Outside | OneWay(_) | Button(_))
        };
        draft.tiles.iter_mut().filter(|tile| !stays(tile)).for_each(|tile| *tile = Tile::Floor);
        let level = draft.finish().unwrap();
        for kernel in Kernel::available() {
            agrees(
                &Mover::new(&level, kernel),
                &level,
                &visited(&level, seed),
                &format!("seed {seed}"),
            );
        }
    }
}

#[test]
fn up_to_ten_pieces_that_merge_fit_one_word() {
    let mut shortened = 0;
    for seed in 0..600 {
        let mut draft = random::ordinary(seed, 8..=8, 7..=10).draft().clone();
        draft.rules.collision = Collision::Merge;
        let level = draft.finish().unwrap();
        let (goal, spendable) =
            (Model::new(&level).goal, level.cells_where(Tile::can_be_spent).len());
        let cells = level.cells_where(|tile| tile.is_ground() && !tile.is_bottomless()).len();
        for mover in Kernel::available().map(|kernel| Mover::new(&level, kernel)) {
            agrees(&mover, &level, &visited(&level, seed), &format!("seed {seed}"));
            let is_long = cells + spendable + level.pieces().len() * goal.colour_bits() > 64;
            shortened += usize::from(is_long && mover.words() == 1);
        }
    }
    assert!(shortened >= 50, "{shortened}");
}

#[test]
fn swarms_move_as_the_plain_move_does() {
    check(60, 12..=20, 60..=200, "plain");
}

#[test]
fn a_border_of_walls_does_not_widen_the_key() {
    let inner = [
        "RB.B.R.#", "..#..B..", "R...#..B", "#.......", "..R..#..", ".#..B...", "...#..#R",
        "#.#..#.#",
    ];
    let bare: Level = format!("goal: none\n{}", inner.join("\n")).parse().unwrap();
    let framed: Level =
        format!("goal: none\n##########\n#{}#\n##########", inner.join("#\n#")).parse().unwrap();
    let key = |level: &Level| Mover::new(level, Kernel::Portable).pack(&level.start());
    assert_eq!(key(&bare).len(), 1);
    assert_eq!(key(&bare), key(&framed));
}

#[test]
fn every_engine_lists_and_packs_the_pieces_of_its_keys() {
    for seed in 0..400 {
        let level = random::level(seed, 2..=12, 1..=10);
        let positions = visited(&level, seed);
        let movers = Kernel::available().map(|kernel| Mover::new(&level, kernel));
        for mover in movers.chain([Mover::plain(&Model::new(&level), Kernel::Portable)]) {
            let (codec, mut columns) = (ColumnCodec::new(&mover), PieceColumns::default());
            let keys: Vec<_> = positions.iter().flat_map(|at| mover.pack(at)).collect();
            codec.list(&keys, &mut columns);
            let (mut rows, mut packed) = (PieceRows::default(), Vec::new());
            for (number, position) in positions.iter().enumerate() {
                let members = 0..level.pieces().len();
                let cells: Vec<_> = members.map(|at| columns.member(at)[number]).collect();
                assert!(codec.colours().iter().zip(&cells).is_sorted(), "seed {seed}");
                rows.cells.extend(cells);
                rows.spent.extend(columns.spent(number));
                assert_eq!(&codec.position(&rows, number), position, "seed {seed}");
            }
            if !level.pieces().is_empty() {
                codec.pack(&rows, &mut packed);
                assert_eq!(packed, keys, "seed {seed}");
            }
        }
    }
}
