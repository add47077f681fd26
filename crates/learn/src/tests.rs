use std::collections::HashMap;
use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::*;
use tiltwise_core::level::{Colour, Feature, Level, Move, Position, Status, Tile};
use tiltwise_core::runtime::{Context, Kernel, Options};
use tiltwise_core::testing::random;
use tiltwise_design::{Request, Template, sample, table};

fn list(levels: impl IntoIterator<Item = Level>) -> Levels {
    Levels::List(levels.into_iter().map(Arc::new).collect())
}

fn observed(level: &Arc<Level>, position: &Position, channels: &Channels) -> Vec<u8> {
    let mut observation = vec![0; channels.len()];
    Observer::new(level.clone(), channels, &mut observation).draw(position, &mut observation);
    observation
}

/// Plays random moves in a batch, and each of its games by the plain move. Tells whether it was fast.
fn assert_plays_plainly(levels: &Levels, seed: u64, kernel: Kernel) -> bool {
    let (channels, count) = (Channels::new(levels, None, None).unwrap(), 19);
    let context = Context::new(&Options::new().threads(1).kernel(kernel));
    let mut batch = Batch::new(levels, &channels, count, None, &context).unwrap();
    (0..count).for_each(|game| batch.reset(game, Some(seed + game as u64), None));
    let begin = |episode: &Episode| (levels.get(episode.level), levels.get(episode.level).start());
    let mut games = Vec::from_iter(batch.episodes().iter().map(begin));
    let (rng, mut all) = (&mut ChaCha8Rng::seed_from_u64(seed), vec![0; count * channels.len()]);
    for _ in 0..12 {
        let before = batch.episodes().to_vec();
        let moves = Vec::from_iter((0..count).map(|_| Move::ALL[rng.random_range(0..4)]));
        batch.step(&moves);
        batch.observe(&mut all);
        for (game, episode) in batch.episodes().iter().enumerate() {
            let (level, position) = &mut games[game];
            if before[game].has_ended() {
                (*level, *position) = begin(episode);
            } else if before[game].status == Status::Playing {
                *position = level.play(position, moves[game]).0;
            }
            let state = (level.status(position), &position.pieces);
            assert_eq!((episode.status, &batch.position(game).pieces), state, "{level}");
            let observation = &all[game * channels.len()..][..channels.len()];
            assert_eq!(observation, observed(level, position, &channels), "{level}");
        }
    }
    batch.is_fast
}

#[test]
fn a_batch_of_levels_under_any_rules_plays_as_the_plain_move_does() {
    for seed in 0..100 {
        let levels = list((0..6).map(|number| random::level(6 * seed + number, 1..=7, 0..=5)));
        assert_plays_plainly(&levels, seed, Kernel::Portable);
    }
}

#[test]
fn small_boards_play_as_the_plain_move_does() {
    let mut fast = 0;
    for seed in 0..600 {
        let model = random::classic(seed, 3..=6, 2..=5);
        let simplified = |number| {
            let level = random::classic(1000 * seed + number, 1..=8, 1..=9);
            let mut draft = model.draft().blank(level.width(), level.height()).ok()?;
            for (cell, tile) in level.tiles() {
                draft.tiles[cell.index()] = match tile {
                    Tile::Pit(_) | Tile::Hole(_) => Tile::Hole(None),
                    Tile::Pickup => Tile::Outside,
                    Tile::Stop => Tile::Floor,
                    kept => kept,
                };
            }
            draft.pieces = level.pieces().to_vec();
            let is_common = |colour: Colour| colour.index() < 4;
            let is_plain = draft.pieces.iter().all(|piece| is_common(piece.colour))
                && draft.tiles.iter().filter_map(|tile| tile.colour()).all(is_common);
            draft.finish().ok().filter(|it| is_plain && it.status(&it.start()) == Status::Playing)
        };
        let levels = list((0..8).filter_map(simplified));
        if levels.len() > 0 {
            let kernel = Kernel::available().nth(seed as usize % 3).unwrap_or(Kernel::best());
            fast += usize::from(assert_plays_plainly(&levels, seed, kernel));
        }
    }
    assert!(fast > 200, "{fast}");
}

#[test]
fn samples_of_the_small_built_in_templates_get_the_small_mover() {
    for (name, is_fast) in [("thinkfun", true), ("marble-escape", true), ("two-coins", false)] {
        let drawn =
            sample(&Template::built_in(name).unwrap(), &Request::new().count(40), &Options::new());
        assert_eq!(assert_plays_plainly(&Levels::Sample(drawn.into()), 1, Kernel::best()), is_fast);
    }
}

#[test]
fn a_position_is_observed_as_the_level_that_starts_there() {
    for seed in 0..300 {
        let level = Arc::new(random::level(seed, 2..=6, 1..=4));
        let channels =
            Channels::new(&Levels::List([level.clone()].into()), None, Some((7, 6))).unwrap();
        let (table, mut seen) = (table(&level, &Options::new()).unwrap(), HashMap::new());
        for position in (0..table.rows().min(50)).filter_map(|row| table.position(row)) {
            let observation = observed(&level, &position, &channels);
            if let Ok(rest) = level.starting_at(&position).map(Arc::new) {
                assert_eq!(observation, observed(&rest, &rest.start(), &channels), "{level}");
            }
            assert_eq!(seen.insert(observation, ()), None, "{level}");
        }
    }
}

#[test]
fn equal_observations_have_equal_distances_across_levels_and_rules() {
    let mut levels = Vec::new();
    for rules in ["goal: cover", "goal: cover\nedge: fall", "goal: cover\nmotion: step"] {
        for grid in ["....", "..."] {
            let text = format!("{rules}\nD = door\nk = key\nd = button\n{grid}\n{grid}");
            let template =
                Template::new(text.parse().unwrap(), "D=1,k=0..2,d=0..1,R=1,r=1").unwrap();
            levels.extend(sample(&template, &Request::new().count(60), &Options::new()).levels());
        }
    }
    let levels = list(levels);
    let (channels, mut labels, mut twins) =
        (Channels::new(&levels, None, None).unwrap(), HashMap::new(), 0);
    for level in (0..levels.len()).map(|index| levels.get(index)) {
        let table = table(&level, &Options::new()).unwrap();
        for (row, &distance) in table.distances().iter().enumerate() {
            let twin =
                labels.insert(observed(&level, &table.position(row).unwrap(), &channels), distance);
            assert!(twin.is_none_or(|other| other == distance), "{level}");
            twins += usize::from(twin.is_some());
        }
    }
    assert!(twins > 20, "{twins}");
}

#[test]
fn a_preset_fixes_the_colours_and_the_first_channels() {
    let names =
        |text: &str| Channels::new(&list([text.parse().unwrap()]), None, None).unwrap().names();
    assert_eq!(names("rules: thinkfun\nG.O"), ["piece blue", "piece green", "hole", "wall"]);
    assert_eq!(names("rules: thinkfun\nGR_O")[4..], ["piece red", "stop"]);
    assert_eq!(names("rules: two-coins\noo."), ["piece plain", "wall", "outside"]);
    assert_eq!(names("goal: cover\nboxes: red\nR.r"), ["piece red", "kind boxes", "target red"]);
    let level: Level = "rules: thinkfun\nA = piece amber\nAG.O".parse().unwrap();
    let colours = frame_colours(&level).into_iter().map(|colour| level.colour_name(colour));
    assert_eq!(Vec::from_iter(colours), ["blue", "green", "amber"]);
}

#[test]
fn a_prompt_explains_every_character_and_gives_no_par() {
    for seed in 0..300 {
        let level = random::level(seed, 2..=6, 1..=4).with_par(7654).with_title("Secret".into());
        let (text, written) = (prompt(&level), level.to_string());
        let grid = written.split_once("\n\n").unwrap().1;
        assert!(
            text.contains(grid) && !text.contains("7654") && !text.contains("Secret"),
            "{text}"
        );
        for character in grid.chars().filter(|&it| !"+-| \n".contains(it)) {
            assert!(text.contains(&format!("\n{character} is ")), "{text}");
        }
        let has = |feature| level.features().has(feature);
        for (words, is_used) in [
            ("portal", has(Feature::Portal)),
            ("spike that", has(Feature::Spike)),
            ("are boxes", has(Feature::Boxes)),
            ("for ever", has(Feature::Slide) && level.has_jumps()),
        ] {
            assert_eq!(text.contains(words), is_used, "{text}");
        }
    }
}
