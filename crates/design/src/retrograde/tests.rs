use std::collections::HashMap;

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::*;
use crate::census::Census;
use crate::template::{Layouts, arrangements};
use tiltwise_core::level::{Move, Name, Position, Preset, Status, Symbol, Tile};
use tiltwise_core::model::Feature;
use tiltwise_core::runtime::Options;
use tiltwise_core::testing::random;

/// The shortest length by the plain move, and whether only one solution has it.
fn reference_distance(level: &Level) -> Option<(usize, bool)> {
    let mut layer = HashMap::from([(level.start(), 1u64)]);
    let mut seen = std::collections::HashSet::from([level.start()]);
    for length in 0.. {
        let is_won = |position: &Position| level.status(position) == Status::Won;
        match layer.iter().filter(|it| is_won(it.0)).map(|it| it.1).sum::<u64>() {
            0 if layer.is_empty() => break,
            0 => {}
            ways => return Some((length, ways == 1)),
        }
        let mut next = HashMap::new();
        for (position, ways) in &layer {
            for (after, status) in Move::ALL.map(|direction| level.play(position, direction)) {
                if status != Status::Lost && !seen.contains(&after) {
                    *next.entry(after).or_default() += ways.min(&2);
                }
            }
        }
        seen.extend(next.keys().cloned());
        layer = next;
    }
    None
}

fn one_thread() -> Options {
    Options::new().threads(1).memory(1 << 30)
}

/// The histogram, and each start that can be won with its length and whether that is unique.
fn solve_all(
    mut solver: Solver,
    assignment: &[u8],
) -> (Histogram, HashMap<Vec<Piece>, (usize, bool)>) {
    let context = Context::new(&one_thread());
    let histogram = solver.solve(assignment, &context).unwrap().clone();
    let mut distances = HashMap::new();
    for unique in [false, true] {
        let wanted = Filter { lengths: 0..=usize::MAX, unique };
        let levels = solver.levels(&wanted, &context, |_| true).unwrap();
        assert_eq!(histogram.lengths(&wanted).map(|it| it.1).sum::<u64>(), levels.len() as u64);
        distances
            .extend(levels.iter().map(|it| (it.pieces().to_vec(), (it.par().unwrap(), unique))));
    }
    (histogram, distances)
}

fn without_pieces(level: &Level, keep: impl Fn(Tile) -> bool) -> tiltwise_core::level::Draft {
    let mut draft = level.draft().clone();
    draft.pieces.clear();
    draft.tiles.iter_mut().filter(|tile| !keep(**tile)).for_each(|tile| *tile = Tile::Floor);
    draft
}

/// Kits of the tiles that need a legend, for [`with_legend`].
const LEGEND_KITS: [&str; 6] =
    ["1=2,R=1", "%=1,*=0..1,R=2", "D=1,d=1,R=2", "D=1,k=1,R=1", ">=1,R=1,r=1", "^=1,R=1,B=1"];

fn with_legend(level: Level) -> Level {
    let (mut draft, name) = (level.draft().clone(), Name::NONE);
    let portal = Tile::Portal(draft.name("kit").unwrap());
    let tiles = [portal, Tile::Gate, Tile::Outside, Tile::Door(name), Tile::Button(name)];
    let more = [Tile::Key(name), Tile::OneWay(Move::Right), Tile::Spike(Move::Up)];
    draft.legend.extend("1%*Ddk>^".chars().zip(tiles.into_iter().chain(more).map(Symbol::tile)));
    draft.finish().unwrap()
}

/// Each start of a layout that the plain move can win, with its length and whether that is unique.
fn reference_starts(template: &Template, assignment: &[u8]) -> HashMap<Vec<Piece>, (usize, bool)> {
    let layout = template.layout(assignment);
    let starts =
        template.piece_sets(layout.free.len()).flat_map(|set| arrangements(&set, &layout.free));
    let levels = starts.map(|pieces| layout.with_start(&pieces));
    levels
        .filter_map(|level| Some((level.pieces().to_vec(), reference_distance(&level)?)))
        .collect()
}

/// Holds one random layout to the plain rules. Returns how many of its starts can be won.
fn check(template: &Template, rng: &mut ChaCha8Rng) -> usize {
    let layouts = Layouts::new(template).unwrap();
    let assignment = layouts.get(rng.random_range(0..layouts.len()));
    let (layout, expected) =
        (template.layout(&assignment), reference_starts(template, &assignment));
    for kernel in Kernel::available() {
        let found = solve_all(Solver::new(template, kernel), &assignment).1;
        assert_eq!(found, expected, "{}\n{}", template.kit_text(), layout.level);
    }
    let longest = expected.values().map(|distance| distance.0).max().unwrap_or(0);
    if let Some(mut refinement) = Refinement::new(template) {
        assert_eq!(refinement.longest(&layout.level), longest, "{}", layout.level);
    }
    if let Some(mut estimator) = Estimator::new(template)
        && !template.features.has(Feature::Target)
    {
        let estimate = estimator.longest(&assignment);
        let slides = template.level().rules().motion == tiltwise_core::level::Motion::Slide;
        assert!(estimate <= longest + 1 && (estimate >= longest || !slides), "{}", layout.level);
    }
    expected.len()
}

#[test]
fn any_rules_agree_with_the_plain_move() {
    let kits = ["R=1", "#=1,R=0..2", "R=1,B=1,$=0..1", "R=1..2,U=1,x=1", "B=0..1,O=1", "R=2,_=1"];
    let (kits, mut solvable) = ([kits, LEGEND_KITS].concat(), 0);
    for seed in 0..900 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let level = with_legend(random::level(seed, 2..=4, 0..=1));
        if let Ok(template) = Template::new(level, kits.choose(rng).unwrap()) {
            solvable += check(&template, rng);
        }
    }
    assert!(solvable > 1000, "{solvable}");
}

#[test]
fn pairs_agree_with_the_plain_move() {
    let (mut layouts, mut refined, mut estimated, mut solvable) = (0, 0, [0; 2], 0);
    for seed in 0..1200 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let is_kept = |tile: Tile| !tile.can_be_spent() && !matches!(tile, Tile::Hole(Some(_)));
        let mut draft = without_pieces(&random::level(seed, 1..=5, 2..=2), is_kept);
        match *Preset::ALL.choose(rng).unwrap() {
            preset if seed % 2 == 0 => draft.rules.goal = preset.rules().goal,
            _ if seed % 3 == 0 => draft.rules = Preset::TwoCoins.rules(),
            _ => {}
        }
        let kit = ["R=2", "R=1,B=1", "R=1,B=1,O=1", "o=2,#=0..3"].choose(rng).unwrap();
        let template = Template::new(draft.finish().unwrap(), kit).ok();
        if let Some(template) = template.filter(|template| Pairs::new(template).is_some()) {
            solvable += check(&template, rng);
            refined += usize::from(Refinement::new(&template).is_some());
            if Estimator::new(&template).is_some() && !template.features.has(Feature::Target) {
                estimated[usize::from(template.features.has(Feature::Slide))] += 1;
            }
            layouts += 1;
        }
    }
    assert!(layouts > 100 && solvable > 3000, "{layouts} {solvable}");
    assert!(refined > 20 && estimated.iter().all(|&it| it > 5), "{refined} {estimated:?}");
}

#[test]
fn a_census_that_skips_mirror_images_agrees_with_the_plain_move() {
    let kits = ["#=1,R=1,B=1", "R=2,U=1", "R=1..2,$=1,O=1", "R=1,B=0..1,_=1,r=1"];
    let (kits, mut skipped, mut solvable) = ([&kits[..], &LEGEND_KITS].concat(), 0, 0);
    for seed in 0..250 {
        let level = without_pieces(&random::level(seed, 2..=3, 1..=2), |_| false).finish().unwrap();
        let level = with_legend(level);
        let Ok(template) = Template::new(level, kits[seed as usize % kits.len()]) else { continue };
        let (layouts, mut by_length) = (Layouts::new(&template).unwrap(), Vec::new());
        for assignment in (0..layouts.len()).map(|number| layouts.get(number)) {
            skipped += usize::from(layouts.weight(&assignment) == 0);
            for (length, _) in reference_starts(&template, &assignment).into_values() {
                by_length.resize(by_length.len().max(length + 1), 0);
                by_length[length] += 1;
                solvable += 1;
            }
        }
        let totals = Census::new(&template).unwrap().run(&one_thread()).unwrap();
        assert_eq!(totals.by_length(), by_length, "{}\n{}", template.kit_text(), template.level());
    }
    assert!(skipped > 1000 && solvable > 1000, "{skipped} {solvable}");
}

/// The levels that a search from one random board of the template gives.
fn nearby_levels(template: &Template, seed: u64, most_positions: usize) -> Vec<Level> {
    let kit = (1..).zip(&template.kit);
    let mut board = Vec::from_iter(kit.flat_map(|(choice, entry)| vec![choice; entry.least]));
    board.resize(template.floor.len(), 0);
    board.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    let context = Context::new(&one_thread());
    let mut solver = Solver::nearby(template, most_positions, usize::MAX);
    solver.solve(&board, &context).unwrap();
    solver
        .levels(&Filter { lengths: 0..=usize::MAX, unique: seed % 2 == 1 }, &context, |_| true)
        .unwrap()
}

#[test]
fn starts_near_a_board_agree_with_the_plain_move() {
    let mut others = 0;
    for seed in 0..500 {
        let Ok(template) = Template::new(random::level(seed, 3..=4, 0..=1), "R=1,B=1") else {
            continue;
        };
        let levels = nearby_levels(&template, seed, if seed % 3 == 0 { 10 } else { 1000 });
        for level in &levels {
            let (length, is_unique) = reference_distance(level).unwrap();
            assert!(level.par() == Some(length) && (is_unique || seed % 2 == 0), "{level}");
        }
        others += levels.len().saturating_sub(1);
    }
    assert!(others > 200, "{others}");
}

#[test]
fn every_shortcut_declines_a_rule_that_it_does_not_cover() {
    let shortcuts = |template: &Template| {
        let layouts = Layouts::new(template).unwrap();
        [
            Pairs::new(template).is_some(),
            runs::applies(template),
            Refinement::new(template).is_some(),
            Estimator::new(template).is_some(),
            (0..layouts.len()).any(|number| layouts.weight(&layouts.get(number)) != 1),
            (0..10).any(|seed| nearby_levels(template, seed, 1000).len() > 1),
        ]
    };
    let mut used = [false; 6];
    for (name, kit) in [("thinkfun", "#=2,G=1,B=1"), ("two-coins", "#=1,o=2")] {
        let template = Template::built_in(name).unwrap().with_kit(kit).unwrap();
        used.iter_mut().zip(shortcuts(&template)).for_each(|(used, is_used)| *used |= is_used);
        // Only the kit has a pit.
        let with_pit = template.clone().with_kit(&format!("{kit},U=0..1")).unwrap();
        assert_eq!(shortcuts(&with_pit)[..4], [false; 4]);
        assert_eq!(shortcuts(&template.with_unlisted_feature()), [false; 6]);
    }
    assert_eq!(used, [true; 6]);
}

fn sliding_template(seed: u64, sides: RangeInclusive<usize>, kit: &str) -> Option<Template> {
    let is_kept = |tile| matches!(tile, Tile::Wall | Tile::Hole(None) | Tile::Target(_));
    let mut draft = without_pieces(&random::classic(seed, sides, 1..=1), is_kept);
    draft.rules =
        tiltwise_core::level::Rules { edge: draft.rules.edge, ..Preset::ThinkFun.rules() };
    let template = Template::new(draft.finish().unwrap(), kit).ok()?;
    assert!(runs::applies(&template));
    Some(template)
}

#[test]
fn runs_agree_with_the_plain_move() {
    let kits = ["G=0..2,B=0..1,O=1", "G=1,B=1..2,O=1", "G=3,O=0..1", "G=1..2,B=0..1"];
    let mut solvable = 0;
    for seed in 0..60 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let template = sliding_template(seed, 2..=4, kits.choose(rng).unwrap());
        solvable += template.map_or(0, |template| check(&template, rng));
    }
    assert!(solvable > 2000, "{solvable}");
}

#[test]
fn runs_agree_with_the_general_engine_on_many_pieces() {
    let kits = ["G=2,B=4,O=1", "G=2,B=5,O=1", "G=3..4,B=4,O=1"];
    let mut solvable = 0;
    for (seed, kit) in (0..12).zip(kits.iter().cycle()) {
        let Some(template) = sliding_template(seed, 3..=4, kit) else { continue };
        let assignment = Layouts::new(&template).unwrap().get(0);
        if template.floor.len() <= 13 {
            let mut general = Solver::new(&template, Kernel::best());
            general.engines.remove(0);
            let expected = solve_all(general, &assignment);
            let kernel = if seed % 2 == 0 { Kernel::best() } else { Kernel::Portable };
            assert!(
                solve_all(Solver::new(&template, kernel), &assignment) == expected,
                "seed {seed}"
            );
            solvable += expected.1.len();
        }
    }
    assert!(solvable > 5000, "{solvable}");
}
