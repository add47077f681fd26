//! Whole searches with their thresholds lowered, so that random levels cross each hand-over that
//! otherwise takes hundreds of thousands of positions.

use super::{STEPPING, expanded, with_far_goal};
use crate::guided::levels_with_targets;
use crate::task::{Aim, Method, Task};
use crate::{answer, strategy};
use tiltwise_core::level::Status;
use tiltwise_core::runtime::{Context, Options};
use tiltwise_core::testing::reference;

#[test]
fn every_hand_over_keeps_the_answer_on_any_number_of_threads() {
    use Method::*;
    let hand_overs = [
        [Dense, Memory],
        [Memory, Parallel],
        [Memory, Disk],
        [Memory, TwoBit],
        [Memory, Guided],
        [Guided, Backward],
    ];
    let mut crossed = [0; 6];
    let contexts = [1, 2, 3].map(|threads| Context::new(&Options::new().threads(threads)));
    for (seed, level) in levels_with_targets(1300, 4..=9, 2..=6) {
        let is_open = level.status(&level.start()) == Status::Playing;
        let Some(expected) = reference::explore(&level, 5000).filter(|_| is_open) else { continue };
        let memory = if seed % 3 == 0 { 6000 + 4 * expected.positions.len() } else { 1 << 26 };
        let mut outcomes = Vec::new();
        for context in [&contexts[0], &contexts[1 + seed as usize / 2 % 2]] {
            let context =
                context.with_memory(memory as u64).with_lower_thresholds(10 + seed as u32 % 7);
            let tasks =
                [Aim::Count, Aim::Solve, Aim::Solve].map(|aim| Task::new(&level, &context, aim));
            let count = strategy::explore(&tasks[0]).unwrap().into_count();
            assert_eq!(count.by_depth(), expected.by_depth, "seed {seed}\n{level}");
            let outcome = answer(&tasks[1], strategy::solve);
            let shortest = expected.shortest.as_ref().map(Vec::len);
            assert_eq!(
                outcome.solution().map(|it| it.moves().len()),
                shortest,
                "seed {seed}\n{level}"
            );
            assert!(shortest.is_some() || outcome == super::Outcome::Unsolvable, "seed {seed}");
            if let Some(quick) = answer(&tasks[2], strategy::quick).solution() {
                let range = quick.lower_bound()..=quick.moves().len();
                assert!(range.contains(&shortest.unwrap()), "seed {seed}\n{level}");
            }
            outcomes.push(outcome);
            for (count, methods) in crossed.iter_mut().zip(hand_overs) {
                let used_both =
                    |task: &Task| methods.iter().all(|&it| expanded(task)[it as usize] > 0);
                *count += usize::from(tasks[..2].iter().any(used_both));
            }
        }
        assert_eq!(outcomes[0], outcomes[1], "seed {seed}\n{level}");
    }
    assert!(crossed.iter().all(|&count| count >= 40), "{crossed:?} of {hand_overs:?}");
}

/// Guided search takes over only from a search that has grown large, and hands back only when it has
/// filled the memory. Few random levels get that far, so this board does, under many budgets.
#[test]
fn guided_search_takes_over_from_two_bits_and_hands_back_with_the_answer_intact() {
    let mut crossed =
        [([Method::TwoBit, Method::Guided], 0), ([Method::Guided, Method::Memory], 0)];
    let level = with_far_goal(STEPPING);
    let shortest = reference::explore(&level, 300_000).unwrap().shortest.unwrap().len();
    for halvings in [2, 4] {
        for memory in [16, 24, 36, 200, 2048, 65536].map(|kib| kib << 10) {
            let context =
                Context::new(&Options::new()).with_memory(memory).with_lower_thresholds(halvings);
            let task = Task::new(&level, &context, Aim::Solve);
            let outcome = answer(&task, strategy::solve);
            assert_eq!(outcome.solution().map(|it| it.moves().len()), Some(shortest), "{memory}");
            let leaders = task.leaders.lock().unwrap();
            for (hand_over, count) in &mut crossed {
                *count += usize::from(leaders.windows(2).any(|pair| pair == hand_over));
            }
        }
    }
    assert!(crossed.iter().all(|&(_, count)| count >= 2), "{crossed:?}");
}
