//! The public interface of levels and positions, used as a game would use it.

use std::cell::Cell;

use rayon::prelude::*;
use tiltwise::{
    AfterError, Colour, Condition, Edge, Fate, Level, LevelError, Loss, Move, Options, Outcome,
    PieceKind, Preset, Rules, Status, Tile,
};

/// Levels that mix every rule.
fn levels() -> impl Iterator<Item = Level> {
    let packs = [
        &include_bytes!("search/rules.tilt")[..],
        include_bytes!("search/tiles.tilt"),
        include_bytes!("search/pieces.tilt"),
    ];
    packs.into_iter().flat_map(tiltwise::read_levels).map(Result::unwrap)
}

#[test]
fn what_can_be_read_of_a_level_builds_it_again() {
    let mut built = 0;
    // A level's own colours are added by name, and have a test of their own.
    for level in levels().filter(|level| !level.to_string().contains(" = ")) {
        let mut builder = Level::builder(level.height(), level.width(), level.rules().clone());
        builder.title(level.title().unwrap_or("")).par(level.par());
        for (row, column) in
            (0..level.height()).flat_map(|row| (0..level.width()).map(move |it| (row, it)))
        {
            builder.tile(row, column, level.tile_at(row, column).unwrap());
            builder.piece(row, column, level.piece_at(&level.start(), row, column));
            for side in Move::ALL {
                builder.thin_wall(row, column, side, level.has_thin_wall(row, column, side));
            }
        }
        assert_eq!(builder.build().unwrap().to_string(), level.to_string());
        built += 1;
    }
    assert!(built > 50, "{built}");
}

#[test]
fn a_built_level_reads_back_from_its_text() {
    let mut builder = Level::builder(1, 3, Rules::default());
    let teal = builder.colour("Teal");
    builder.rules(Rules::default().with_goal([Condition::Clear(teal), Condition::Clear(teal)]));
    let level = builder
        .title("two\nlines")
        .piece(0, 0, teal)
        .tile(0, 2, Tile::Pit(Some(teal)))
        .build()
        .unwrap();
    let read: Level = level.to_string().parse().unwrap();
    assert_eq!(
        (read.title(), read.colour("TEAL"), read.rules()),
        (Some("two lines"), Some(teal), level.rules())
    );
    assert!(read.verify(&[Move::Right]).wins());
}

#[test]
fn a_piece_is_followed_over_the_edge_and_through_portals() {
    let rules = Rules::default().with_edge(Edge::Wrap).with_goal([Condition::Never]);
    let mut builder = Level::builder(2, 4, rules);
    let far = builder.name("Far");
    builder.piece(0, 3, Colour::RED).tile(0, 1, Tile::Portal(far));
    assert!(matches!(builder.build(), Err(LevelError::UnpairedPortal { row: 0, column: 1, .. })));
    let level = builder.tile(1, 1, Tile::Portal(far)).tile(1, 2, Tile::Gate).build().unwrap();
    assert_eq!((level.name("FAR"), level.name_text(far)), (Some(far), "far"));

    let turn = level.turn(&level.start(), Move::Right);
    let first_round =
        [(0, 3), (0, 0), (0, 1), (1, 1), (1, 2), (1, 3), (1, 0), (1, 1), (0, 1), (0, 2)];
    assert_eq!(turn.paths()[0].cells(), [&first_round[..], &first_round[..2]].concat());
    assert_eq!(level.current_tile(turn.position(), 1, 2), Some(Tile::ShutGate));
    assert_eq!(level.turn(&level.start(), Move::Up).paths()[0].fate(), Fate::Endless);

    let other = Level::builder(1, 1, level.rules().clone()).tile(0, 0, Tile::Key(far)).build();
    assert_eq!(other, Err(LevelError::ForeignName));
}

#[test]
fn a_turn_tells_which_way_each_piece_went_and_when_a_box_set_off() {
    let level: Level = "boxes: blue\ncollision: cancel\ngoal: none\nR..B..B".parse().unwrap();
    let turn = level.turn(&level.start(), Move::Right);
    let ends = Vec::from_iter(turn.paths().iter().map(|it| (it.waits(), it.to().1, it.fate())));
    assert_eq!(ends, [(0, 6, Fate::Halted), (2, 6, Fate::Cancelled), (0, 6, Fate::Cancelled)]);

    let rules = Rules::default().with_goal([Condition::Never]);
    let mut builder = Level::builder(1, 5, rules.with_kind(PieceKind::Mirror, [Colour::BLUE]));
    let level = builder.piece(0, 0, Colour::RED).piece(0, 4, Colour::BLUE).build().unwrap();
    let turn = level.turn(&level.start(), Move::Right);
    let ends = Vec::from_iter(turn.paths().iter().map(|it| (it.heading(), it.to().1)));
    assert_eq!((ends, turn.legs().count()), (vec![(Move::Right, 1), (Move::Left, 3)], 1));

    let mixed = level.rules().clone().with_kind(PieceKind::Box, [Colour::RED]);
    let refused = builder.rules(mixed).build();
    assert!(matches!(refused, Err(LevelError::Mixture { kind: PieceKind::Box, .. })));
}

#[test]
fn a_piece_is_endless_only_if_none_halts_behind_it() {
    // Red passes blue by a swap, and finds it halted on the next round.
    let rules = "edge: wrap\ncollision: swap\nreverse: blue\ngoal: none\n> = oneway right";
    let level: Level = format!("{rules}\n.RB.>").parse().unwrap();
    let turn = level.turn(&level.start(), Move::Right);
    let ends = Vec::from_iter(turn.paths().iter().map(|it| (it.to().1, it.fate())));
    assert_eq!(ends, [(4, Fate::Halted), (0, Fate::Halted)]);
}

#[test]
fn a_kind_that_no_piece_has_is_warned_of() {
    let level: Level = "boxes: bleu\ngoal: none\nRB".parse().unwrap();
    assert_eq!(level.warnings(), ["`boxes` names bleu, but no piece is bleu"]);
}

#[test]
fn the_rest_of_a_game_with_a_piece_on_a_gate_can_be_saved() {
    let level: Level = "motion: step\ngoal: cover\n% = gate\nBR%.r".parse().unwrap();
    let rest: Level = level.after(&[Move::Right]).unwrap().to_string().parse().unwrap();
    let (position, _) = rest.play(&rest.start(), Move::Right);
    assert_eq!(Vec::from_iter(rest.pieces_in(&position)), [(0, 1, "blue"), (0, 3, "red")]);
}

#[test]
fn doors_that_nothing_opens_and_openers_without_doors_are_warned_of() {
    let legend = "goal: none\nD = door\nd = button\nE = door Red\nk = key red\nj = key j";
    let warnings = |grid| format!("{legend}\n{grid}").parse::<Level>().unwrap().warnings();
    assert_eq!(warnings("RDdDEk"), [""; 0]);
    let [door, key] = &warnings("REEdDj")[..] else { panic!("two names lack a part") };
    assert!(door.starts_with("nothing opens the door at row 0, column 1"), "{door}");
    assert!(key.starts_with("the key at row 0, column 5") && key.ends_with("named j"), "{key}");
    assert!(warnings("Rd")[0].contains("no door without a name"));
}

#[test]
fn a_builder_reports_its_first_mistake() {
    let builder = || Level::builder(2, 2, Preset::MarbleEscape.rules());
    let off = builder().tile(2, 0, Tile::Wall).piece(0, 9, Colour::RED).build();
    assert_eq!(off, Err(LevelError::OffTheBoard { row: 2, column: 0 }));
    let buried = builder().piece(1, 1, Colour::RED).tile(1, 1, Tile::Wall).build();
    assert_eq!(buried, Err(LevelError::BadGround { row: 1, column: 1 }));
    let foreign = builder().colour("teal");
    assert_eq!(
        builder().tile(0, 0, Tile::Hole(Some(foreign))).build(),
        Err(LevelError::ForeignColour)
    );
    for name in ["", "light blue", "a+b", "a,b", "\u{1b}"] {
        let mut builder = builder();
        builder.colour(name);
        assert_eq!(builder.build(), Err(LevelError::BadColourName(name.to_owned())));
    }
    assert_eq!(Level::builder(1, 1, Rules::default()).build(), Err(LevelError::NoGoal));
    assert_eq!(Level::builder(usize::MAX, 2, Rules::default()).build(), Err(LevelError::TooLarge));
}

#[test]
fn a_lost_position_stays_lost() {
    let level: Level = "rules: marble-escape\nR.#\nB.O".parse().unwrap();
    let (mut position, loss) = (level.start(), Loss::KeptPieceLeft(Colour::BLUE));
    // The last two moves would sink red.
    for direction in [Move::Right, Move::Down, Move::Right] {
        let (after, status) = level.play(&position, direction);
        assert_eq!(
            (status, level.status(&after), level.loss(&after)),
            (Status::Lost, Status::Lost, Some(loss))
        );
        position = after;
    }
    assert_eq!(Vec::from_iter(level.pieces_in(&position)), [(0, 1, "red")]);
    assert_eq!(tiltwise::solve_from(&level, &position, &Options::new()), Outcome::Unsolvable);
    assert_eq!(level.starting_at(&position), Err(loss));
    assert!(matches!(level.after(&[Move::Right]), Err(AfterError::Lost { played: 1, .. })));
}

#[test]
fn paths_lead_from_one_position_to_the_next() {
    let mut fates = Vec::new();
    for (number, level) in levels().enumerate() {
        let mut position = level.start();
        for direction in [number, number / 4, number / 16].map(|bits| Move::ALL[bits % 4]) {
            let turn = level.turn(&position, direction);
            assert_eq!((turn.position().clone(), turn.status()), level.play(&position, direction));
            let piece = |(row, column), colour| (row, column, level.colour_name(colour));
            let before = turn.paths().iter().map(|path| piece(path.from(), path.colour()));
            assert!(before.eq(level.pieces_in(&position)), "{level}");
            let staying =
                turn.paths().iter().filter(|it| matches!(it.fate(), Fate::Halted | Fate::Crashed));
            let mut after = Vec::from_iter(staying.map(|path| piece(path.to(), path.colour())));
            after.sort_unstable();
            assert!(after.into_iter().eq(level.pieces_in(turn.position())), "{level}");
            let steps = turn
                .paths()
                .iter()
                .flat_map(|path| path.cells().windows(2).map(move |it| (path, it)));
            for (path, step) in steps {
                let direction = path.heading();
                let change = |to: usize, from: usize| to as isize - from as isize;
                let (down, right) = (change(step[1].0, step[0].0), change(step[1].1, step[0].1));
                let [from, to] = [step[0], step[1]].map(|(row, column)| level.tile_at(row, column));
                let jumps = matches!(from, Some(Tile::Portal(_))) && from == to;
                let wraps = level.rules().edge() == Edge::Wrap
                    && [direction.offset(), (0, 0)].contains(&(-down.signum(), -right.signum()));
                assert!((down, right) == direction.offset() || jumps || wraps, "{level}");
            }
            fates.extend(turn.paths().iter().map(|path| path.fate()));
            if turn.status() != Status::Playing {
                break;
            }
            position = turn.into_position();
        }
    }
    use Fate::*;
    for fate in [Halted, Merged, FellOff, Sank, WrongHole, Crashed, Endless, Cancelled, Matched] {
        assert!(fates.contains(&fate), "{fate:?}");
    }
}

#[test]
fn the_rest_of_a_shortest_solution_is_shortest_from_halfway() {
    let (options, mut checked) = (Options::new().threads(1), 0);
    for level in levels() {
        let Outcome::Solved(whole) = tiltwise::solve(&level, &options) else { continue };
        let (first, second) = whole.moves().split_at(whole.moves().len() / 2);
        let rest = level.after(first).unwrap();
        assert_eq!(rest.limit(), level.limit().map(|limit| limit - first.len()));
        assert_eq!(
            tiltwise::solve(&rest, &options).solution().unwrap().moves().len(),
            second.len()
        );
        assert!(rest.verify(second).wins(), "{level}");
        let too_many = level.after(&[whole.moves(), &[Move::Up]].concat());
        assert!(matches!(too_many, Err(AfterError::Won { extra: 1, .. })), "{level}");
        checked += usize::from(!first.is_empty());
    }
    assert!(checked > 50, "{checked}");
}

#[test]
fn a_search_from_the_callers_pool_runs_none_of_the_callers_other_jobs() {
    thread_local!(static IS_SEARCHING: Cell<bool> = const { Cell::new(false) });
    let level: Level = include_str!("../benches/levels/slide-1m.tilt").parse().unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.install(|| {
        (0..2).into_par_iter().for_each(|_| {
            assert!(!IS_SEARCHING.replace(true), "one search began inside another");
            tiltwise::count(&level, &Options::new().threads(2)).unwrap();
            IS_SEARCHING.set(false);
        });
    });
}
