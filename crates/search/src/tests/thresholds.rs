//! Whole searches with their thresholds lowered, so that random levels cross each hand-over that
//! otherwise takes hundreds of thousands of positions.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering::Relaxed;

use super::{SLIDING, STEPPING, length, solved, with_far_goal};
use crate::guided::levels_with_targets;
use crate::sweep::levels_with_pickups;
use crate::task::{Aim, Task};
use crate::{Accept, Engine, answer, strategy};
use tiltwise_core::level::{Level, Status};
use tiltwise_core::runtime::{Context, Options};
use tiltwise_core::testing::reference;

/// Each pair of engines of which the first has had a turn before the second.
fn hand_overs(task: Task) -> BTreeSet<[Engine; 2]> {
    let (mut earlier, mut pairs) = (BTreeSet::new(), BTreeSet::new());
    for turn in task.into_turns() {
        pairs.extend(earlier.iter().map(|&first| [first, turn.engine]));
        earlier.insert(turn.engine);
    }
    pairs
}

#[test]
fn every_hand_over_keeps_the_answer_on_any_number_of_threads() {
    use Engine::*;
    let (mut crossed, mut shared) = (BTreeMap::<_, usize>::new(), 0);
    let contexts = [1, 2, 3].map(|threads| Context::new(&Options::new().threads(threads)));
    for (seed, level) in
        levels_with_targets(1300, 4..=9, 2..=6).chain(levels_with_pickups(500, 1..=3))
    {
        let is_open = level.status(&level.start()) == Status::Playing;
        let Some(expected) = reference::explore(&level, 5000).filter(|_| is_open) else { continue };
        let memory = if seed % 3 == 0 { 6000 + 4 * expected.positions.len() } else { 1 << 26 };
        let mut outcomes = Vec::new();
        for context in [&contexts[0], &contexts[1 + seed as usize / 2 % 2]] {
            let context =
                context.with_memory(memory as u64).with_lower_thresholds(10 + seed as u32 % 7);
            let count = Task::new(&level, &context, Aim::Count);
            strategy::count(&count).unwrap();
            shared += usize::from(count.shared_rounds.load(Relaxed) > 0);
            assert_eq!(count.into_counts(), expected.by_depth, "seed {seed}\n{level}");
            let task = Task::new(&level, &context, Aim::Solve).logged();
            let outcome = solved(&task);
            assert_eq!(
                length(&outcome),
                expected.shortest.as_ref().map(Vec::len),
                "seed {seed}\n{level}"
            );
            outcomes.push(outcome);
            hand_overs(task).into_iter().for_each(|pair| *crossed.entry(pair).or_default() += 1);
            let quick = Task::new(&level, &context, Aim::Solve);
            outcomes.push(answer(&quick, Accept::Best, strategy::solve));
        }
        assert!(outcomes.iter().all(|it| *it == outcomes[0]), "seed {seed}\n{level}");
    }
    let wanted = [
        [Dense, Table],
        [Table, TwoBit],
        [Table, Disk],
        [Table, Reachability],
        [Table, Sweep],
        [Sweep, Table],
        [Table, Bounds],
        [Bounds, Table],
        [Bounds, Forward],
        [Forward, Table],
        [Forward, Backward],
        [Backward, Forward],
        [TwoBit, Forward],
        [Forward, TwoBit],
        [Forward, Disk],
    ];
    let rare = Vec::from_iter(
        wanted.iter().map(|pair| (pair, crossed.get(pair))).filter(|it| it.1 < Some(&6)),
    );
    assert!(rare.is_empty() && shared >= 40, "{rare:?}, and {shared} on several threads");
}

/// Beams and the end of memory come only to a search that has grown large. Few random levels get that
/// far, so these boards do, under many budgets.
#[test]
fn larger_searches_hand_over_with_the_answer_intact_in_any_memory() {
    use Engine::*;
    let pickups: Level =
        "motion: step\ngoal: collect\n$..#.$\n.R$..$\n$#..R.\n..$#.$\n$...$.".parse().unwrap();
    let mut crossed = BTreeSet::new();
    for level in [with_far_goal(STEPPING), with_far_goal(SLIDING), pickups] {
        let shortest = reference::explore(&level, 500_000).unwrap().shortest.map(|it| it.len());
        for (halvings, kib) in
            [2, 4, 8].into_iter().flat_map(|it| [16, 36, 200, 2048, 65536].map(|kib| (it, kib)))
        {
            let context = Context::new(&Options::new())
                .with_memory(kib << 10)
                .with_lower_thresholds(halvings);
            let task = Task::new(&level, &context, Aim::Solve).logged();
            assert_eq!(length(&solved(&task)), shortest, "{halvings} halvings, {kib} KiB\n{level}");
            crossed.extend(hand_overs(task));
        }
    }
    let wanted = [
        [Beam, Forward],
        [Beam, Table],
        [Beam, TwoBit],
        [Beam, Disk],
        [Backward, Disk],
        [Sweep, Forward],
    ];
    assert!(wanted.iter().all(|pair| crossed.contains(pair)), "{crossed:?}");
}
