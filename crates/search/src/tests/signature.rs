//! The search's signature: how many positions each engine expands on fixed boards. One thread does
//! the work, since several may expand more positions of the last depth before they see the win.
//!
//! A refactoring or a faster kernel keeps these numbers. A commit that changes what is pruned, or
//! when engines hand over, updates them and says why.

use super::{SLIDING, STEPPING, expanded, solved, with_far_goal};
use crate::strategy;
use crate::task::{Aim, Task};
use tiltwise_core::runtime::{Context, Kernel, Options};
use tiltwise_kernel::Mover;

const THREE_PIECES: &str =
    "goal: cover\nR..#....\n.#....#.\n...B#...\n#.....G.\n..#.....\n.....#..";
const WIDE: &str = "goal: cover\nR..#.....#.\n.#....#....\n...B#....R.\n#.....B.#..\n..#.......#\n.R...#.....\n#...#...#..";
const PICKUPS: &str = "goal: collect\nR$$$#$$$\n$#$$$$#$\n$$$#$$$$\n#$$$$#$$\n$$#$$$$#\n$$$$#$$$";
const TOUR: &str = "motion: step\ngoal: collect\n$..#.$.\n.R$...$\n$#..R#.\n..$#..$\n$..R.$.";
const DOORS: &str = "motion: step\ngoal: cover\nD = door\nd = button\nE = door two\nk = key two\nR..D..k\n.#R...#\nd..#B.E\n.#...#.\nB...#R.";

#[test]
fn each_engine_expands_the_recorded_number_of_positions() {
    // More pits and pickups than the list engine takes, behind a wall.
    let littered = format!(
        "goal: cover\nR..#...{0}\n.#R....{0}\n...#B.#{0}\n.#...#.{0}",
        "#".to_owned() + &"$".repeat(65)
    );
    let (plenty, little) = (1 << 30, 1 << 18);
    // The board, the memory, and how often the thresholds are halved.
    let cases = [
        (THREE_PIECES, plenty, 0),
        (SLIDING, plenty, 0),
        (WIDE, plenty, 0),
        (&littered, plenty, 0),
        (SLIDING, little, 0),
        (STEPPING, plenty, 6),
        (SLIDING, plenty, 4),
        (PICKUPS, plenty, 6),
        (TOUR, plenty, 6),
        (DOORS, plenty, 6),
        (STEPPING, little, 2),
    ];
    // The mover, the positions that counting expands, and those that solving does by each engine:
    // dense, table, two-bit, disk, reachability, sweep, bounds, beam, forward and backward.
    let recorded = [
        ("bitboard", 2043, [25, 0, 0, 0, 0, 0, 0, 0, 0, 0]),
        ("bitboard", 227985, [0, 59489, 0, 0, 0, 0, 0, 0, 0, 0]),
        ("list", 48406, [0, 1057, 0, 0, 0, 0, 0, 0, 0, 0]),
        ("plain", 241, [0, 67, 0, 0, 0, 0, 0, 0, 0, 0]),
        ("bitboard", 227985, [0, 2894, 0, 60111, 0, 0, 265, 27, 57, 0]),
        ("bitboard", 99162, [0, 2323, 0, 0, 0, 0, 0, 116, 2352, 961]),
        ("bitboard", 229432, [0, 6447, 63096, 0, 0, 0, 29, 1, 29, 0]),
        ("bitboard", 1970855, [0, 45405, 0, 0, 0, 499185, 0, 0, 0, 0]),
        ("bitboard", 826881, [0, 53794, 0, 0, 0, 0, 3530, 372, 3978, 0]),
        ("bitboard", 819442, [0, 18360, 54592, 0, 0, 0, 0, 3802, 48472, 7205]),
        ("bitboard", 96839, [0, 5456, 0, 0, 0, 0, 0, 148, 2554, 961]),
    ];
    for kernel in Kernel::available() {
        let found = cases.map(|(board, memory, halvings)| {
            let level = if board.contains("collect") {
                board.parse().unwrap()
            } else {
                with_far_goal(board)
            };
            let context = Context::new(&Options::new().threads(1).kernel(kernel));
            let context = context.with_memory(memory).with_lower_thresholds(halvings);
            let [count, solve] =
                [Aim::Count, Aim::Solve].map(|aim| Task::new(&level, &context, aim));
            strategy::count(&count).unwrap();
            assert!(solved(&solve).solution().is_some());
            let mover = Mover::new(&level, kernel).engine_name();
            (mover, expanded(&count).iter().sum::<u64>(), expanded(&solve))
        });
        assert_eq!(found, recorded, "{kernel:?}");
    }
}
