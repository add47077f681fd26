//! A *projection* is a level that forgets something of another: its colours, or its pickups. It has far
//! fewer positions, and each move of the level that does not lose is the same move of the projection.
//! So its whole graph may be at hand where the level's is out of reach.

use std::ops::{ControlFlow, Range};

use super::graph::Explorer;
use tiltwise_core::level::{Colour, Condition, Level, MAX_COLOURS, Move, Tile};
use tiltwise_core::model::{Feature, Features, Model};
use tiltwise_core::runtime::{Context, Stop};
use tiltwise_kernel::{ColumnCodec, Mover, PieceColumns, PieceRows, Successors};

/// Under these rules a pickup is floor to every move, and only `collect` asks whether it is taken.
pub(crate) const PICKUPS_COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .with(&[Wrap, Outside, Portal, OneWay, Spike, Gate, ShutGate, Door, Button, Key])
};
/// Unless pieces merge, colours never decide where a piece goes. They only decide whether it may leave
/// there, and whether the result is won.
pub(crate) const COLOURS_COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .without(&[Merge])
        .with(&[Wrap, Outside, Portal, OneWay, Spike, Gate, ShutGate, Door, Button, Key])
};
/// The words of keys that one job moves.
const JOB_WORDS: usize = 256;

/// The level with one colour. It is won wherever the level is, and where only colours stand in the way.
pub(crate) fn without_colours(level: &Level) -> Level {
    let mut draft = level.draft().clone();
    draft.pieces.iter_mut().for_each(|piece| piece.colour = Colour::PLAIN);
    for tile in &mut draft.tiles {
        if let Tile::Hole(wanted) | Tile::Pit(wanted) | Tile::Target(wanted) = tile {
            *wanted = None;
        }
    }
    draft.rules.goal.retain(|part| !matches!(part, Condition::Keep(_) | Condition::Clear(_)));
    // A goal needs a condition, and this one always holds.
    draft.rules.goal.push(Condition::Keep(Colour::new(MAX_COLOURS - 1)));
    draft.finish().expect("colours are no part of what makes a level valid")
}

/// The level with floor for its pickups. It is won where the rest of the goal holds.
pub(crate) fn without_pickups(level: &Level) -> Level {
    let mut draft = level.draft().clone();
    draft.tiles.iter_mut().filter(|tile| **tile == Tile::Pickup).for_each(|it| *it = Tile::Floor);
    draft.finish().expect("floor may stand anywhere")
}

/// Carries positions between a level and its projection. Each member keeps its number, and what only
/// one of the two can use up counts as not used.
pub(crate) struct Translation {
    /// The two numbers of each cell that both can use up.
    spendable: Vec<(usize, usize)>,
}

/// The memory that a translation needs, kept from one batch to the next.
#[derive(Default)]
pub(crate) struct Translated {
    rows: PieceRows,
    keys: Vec<u64>,
}

impl Translation {
    pub(crate) fn new(from: ColumnCodec, to: ColumnCodec) -> Self {
        let shared = |(number, cell)| Some((number, to.spendable().binary_search(cell).ok()?));
        Translation { spendable: from.spendable().iter().enumerate().filter_map(shared).collect() }
    }

    pub(crate) fn keys<'t>(
        &self,
        columns: &PieceColumns,
        to: ColumnCodec,
        Translated { rows, keys }: &'t mut Translated,
    ) -> &'t [u64] {
        let (members, words) = (to.colours().len(), to.spent_words());
        rows.cells.resize(columns.len() * members, 0);
        for member in 0..members {
            for (row, &cell) in rows.cells.chunks_exact_mut(members).zip(columns.member(member)) {
                row[member] = cell;
            }
        }
        rows.spent.clear();
        rows.spent.resize(columns.len() * words, 0);
        for &(from, to) in &self.spendable {
            for (position, row) in rows.spent.chunks_exact_mut(words).enumerate() {
                row[to / 64] |= u64::from(columns.is_spent(position, from)) << (to % 64);
            }
        }
        keys.clear();
        to.pack(rows, keys);
        keys
    }
}

/// Some positions of a projection, and what their moves do in a level that forgets less.
#[derive(Default)]
pub(crate) struct Replayed {
    pub(crate) numbers: Range<usize>,
    pub(crate) before: PieceColumns,
    /// Of `n` positions, the `i`th under the `d`th move is number `d * n + i`. One that loses stays.
    pub(crate) after: PieceColumns,
    translated: Translated,
    successors: Successors,
}

/// Makes some moves of a projection's graph again in `finer`, to see what the projection forgets.
/// `read` gets them batch by batch, and `take` gets what it returns, in order.
pub(crate) fn replay<T: Send>(
    explorer: &Explorer,
    finer: &Level,
    directions: &[Move],
    context: &Context,
    read: impl Fn(&Replayed) -> T + Sync,
    mut take: impl FnMut(T) -> Result<(), Stop> + Send,
) -> Result<(), Stop> {
    let mover = Mover::affordable(&Model::new(finer), context)?;
    let (from, to) = (ColumnCodec::new(&explorer.mover), ColumnCodec::new(&mover));
    let (translation, words, count) =
        (Translation::new(from, to), mover.words(), explorer.graph.len());
    let (job, mut result) = ((JOB_WORDS / words).max(1), Ok(()));
    let make = |replayed: &mut Replayed, first: usize| {
        let Replayed { numbers, before, after, translated, successors } = replayed;
        *numbers = first..count.min(first + job);
        from.list(explorer.keys(numbers.clone()), before);
        let keys = translation.keys(before, to, translated);
        mover.expand(keys, directions, successors);
        for (at, _) in successors.marks.iter().enumerate().filter(|(_, mark)| mark.is_lost()) {
            successors.keys[at * words..][..words]
                .copy_from_slice(&keys[at * words % keys.len()..][..words]);
        }
        to.list(&successors.keys, after);
        read(replayed)
    };
    context.in_order((0..count).step_by(job), &mut Vec::new(), make, |found| {
        result = take(found).and(context.check());
        result.map_or(ControlFlow::Break(()), ControlFlow::Continue)
    });
    result
}
