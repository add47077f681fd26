//! Holds each ranking to the reference search, whether or not it would be chosen.

use std::collections::BTreeSet;

use super::coloured_shapes::ColouredShapes;
use super::colourings::{Colourings, Palette};
use super::shapes::Shapes;
use super::{Ranking, Search};
use crate::graph::Explorer;
use crate::memory::Halt;
use crate::task::{Aim, Task};
use crate::tests::{
    SLIDING, STEPPING, cases, expanded, hold_to_reference, settled_length, with_far_goal,
};
use crate::{Engine, breadth_first, projection};
use tiltwise_core::level::{Level, Move};
use tiltwise_core::model::Model;
use tiltwise_core::runtime::{Context, Kernel, Options};
use tiltwise_kernel::{Mover, PlacingCount, Placings};

fn kernel(seed: u64) -> Kernel {
    Kernel::available().nth(seed as usize % Kernel::available().count()).unwrap()
}

fn search<'a>(task: &'a Task<'a>, ranking: Ranking<'a>, seed: u64) -> bool {
    let batch = [1, 7, 256][seed as usize / 3 % 3];
    let mut search = Search::new(task, ranking, batch).unwrap();
    let halt = search.run(u64::MAX).unwrap();
    task.keep_counts(search.by_depth());
    halt == Halt::Ended
}

#[test]
fn coloured_shapes_agree_with_the_reference() {
    let cases = cases(2500, 2..=7, 1..=7).chain(cases(300, 8..=12, 1..=4));
    hold_to_reference(cases, (Engine::TwoBit, 1200), |task, seed, _| {
        let model = &task.model;
        let palette =
            Palette::new(model).filter(|_| projection::COLOURS_COVERS.covers(model.features));
        let mut explorer = Explorer::past_wins(task.colourless(), task.context.clone()).unwrap();
        // Moves that lose by their colours alone can hide far more shapes than there are positions.
        while explorer.graph.len() < 3000 && explorer.advance().unwrap() {}
        let Some(palette) = palette.filter(|_| explorer.graph.len() < 3000) else { return false };
        let context = &Context::new(&Options::new().threads(1).kernel(kernel(seed)));
        let graph = Shapes::new(model, explorer, context).unwrap();
        let shapes = ColouredShapes::new(model, &palette, &graph, context).unwrap();
        search(task, Ranking::Shapes(Box::new(shapes)), seed)
    });
}

#[test]
fn placings_agree_with_the_reference_on_both_kernels() {
    let cases = cases(6000, 2..=5, 1..=6).chain(cases(3000, 9..=12, 1..=2));
    let lists = std::cell::Cell::new(0);
    hold_to_reference(cases, (Engine::TwoBit, 150), |task, seed, _| {
        let mover = Mover::fastest(&task.model, kernel(seed));
        let Some(placings) = PlacingCount::new(&mover).map(Placings::new) else { return false };
        lists.set(lists.get() + usize::from(mover.engine_name() == "list"));
        search(task, Ranking::Placings(Box::new(placings), &mover), seed)
    });
    assert!(lists.get() >= 20, "{lists:?}");
}

/// Most of these have too many placings to search, and keys of two words.
#[test]
fn a_placing_comes_back_from_its_rank() {
    for (side, pieces) in [(8, "RRRRRRRRR"), (8, "RRBBBGG"), (9, "RRRRBBB"), (25, "RBGY")] {
        let mut cells = format!("{pieces:.<0$}", side * side).into_bytes();
        cells[side + 3] = b'#';
        let rows = Vec::from_iter(cells.chunks(side).map(String::from_utf8_lossy));
        let level: Level =
            format!("motion: step\ngoal: none\n{}", rows.join("\n")).parse().unwrap();
        let mover = Mover::new(&level, Kernel::best());
        let placings = Placings::new(PlacingCount::new(&mover).unwrap());
        let size = placings.count().size;
        let ranks =
            Vec::from_iter((0..5000).chain((1..3000).map(|at| size / 3000 * at)).chain([size - 1]));
        let (mut keys, mut back) = (Vec::new(), Vec::new());
        placings.unrank(&ranks, &mut keys);
        placings.rank(&keys, &mut back);
        assert_eq!(back, ranks, "{pieces}");
        for key in keys.chunks(mover.words()) {
            let (after, _) = level.play(&mover.unpack(key), Move::Up);
            assert_eq!(after.pieces.len(), pieces.len());
            assert_eq!(mover.pack(&mover.unpack(key)), key);
        }
    }
}

#[test]
fn pieces_that_walls_keep_apart_have_no_ranks_together() {
    let empty = "#".to_owned() + &".".repeat(30);
    let text = format!("motion: step\ngoal: none\nR..#B.{empty}\n.R.#..{empty}");
    let level: Level = text.parse().unwrap();
    let mover = Mover::new(&level, Kernel::best());
    let placings = Placings::new(PlacingCount::new(&mover).unwrap());
    // Two of six cells, one of four, and three orders of the colours.
    let (ranks, mut keys, mut back) = (Vec::from_iter(0..15 * 4 * 3), Vec::new(), Vec::new());
    assert_eq!(placings.count().size, ranks.len() as u64);
    placings.unrank(&ranks, &mut keys);
    placings.rank(&keys, &mut back);
    assert_eq!(back, ranks);
}

#[test]
fn every_colouring_has_its_own_rank() {
    let many = "R".repeat(29) + "BBB";
    for (goal, pieces) in [("none", "RRBBBGGY"), ("keep blue, left 4", "RBRBRBRG"), ("none", &many)]
    {
        let level: Level = format!("goal: {goal}\n{pieces}").parse().unwrap();
        let palette = Palette::new(&Model::new(&level)).unwrap();
        for length in 0..=pieces.len() {
            let colourings = Colourings::new(&palette, length as u32);
            let count = colourings.words.len();
            assert!(colourings.words.iter().map(|&word| colourings.rank(word)).eq(0..count as u32));
            assert_eq!(BTreeSet::from_iter(&colourings.words).len(), count);
            assert!(count as u64 <= palette.most_colourings());
            assert!(length < pieces.len() || count as u64 == palette.most_colourings());
        }
    }
}

/// As the budget falls, solving first cannot keep its layers, and then the ranking does not fit. The
/// sliding board's layers are small beside its ranking, so it skips the first of these.
#[test]
fn a_search_that_runs_out_of_memory_goes_back_to_the_table() {
    // Whether two-bit search ran, and whether the disk was used.
    let (fits, goes_back, never_starts) = ((true, false), (true, true), (false, true));
    for (text, wanted) in [(SLIDING, [fits, never_starts]), (STEPPING, [fits, goes_back])] {
        let (level, mut seen) = (with_far_goal(text), BTreeSet::new());
        let length = crate::solve(&level, &Options::new()).solution().unwrap().moves().len();
        for memory in (0..48).map(|step| (3e6 * 0.965f64.powi(step)) as u64) {
            let context =
                Context::new(&Options::new()).with_memory(memory).with_lower_thresholds(8);
            let task = Task::new(&level, &context, Aim::Solve);
            let mover = Mover::fastest(&task.model, Kernel::best());
            breadth_first::Search::new(&task, &mover).finish().unwrap();
            assert_eq!(settled_length(&task), Some(length), "in {memory} bytes");
            let used = |method| expanded(&task)[method as usize] > 0;
            seen.insert((used(Engine::TwoBit), used(Engine::Disk)));
        }
        assert!(seen.is_superset(&wanted.into()), "{seen:?} for\n{text}");
    }
}
