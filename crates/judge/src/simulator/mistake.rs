//! The known mistakes: how likely each is, and which family of tests exposes it.

use crate::board::{Game, LONGEST_SIDE};
use crate::variant::Variant;
use tiltwise_core::level::Move::{self, Down, Left, Right, Up};

/// Which pieces a mistake touches. The first is red, or the coin that is read first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Who {
    First,
    Second,
    Either,
}

impl Who {
    pub(super) fn includes(self, piece: usize) -> bool {
        self == Who::Either || self as usize == piece
    }
}

/// Something that happens in a move, and that a program may need a branch of its own for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Situation {
    /// Every move.
    Always,
    /// The piece stays where it is, and the game goes on.
    Still(Who),
    /// The piece moves up to the other, which is in front.
    Follows(Who),
    /// The pieces start one right behind the other, and both move.
    Touching,
    /// The pieces are in line, with a wall between them.
    WallBetween,
    /// The piece comes to rest where the other started.
    RestsOnStart(Who),
    /// The piece comes to rest beside the hole.
    RestsByHole(Who),
    /// The piece leaves the board, and so wins.
    Leaves(Who),
    /// The move wins while the pieces are in line.
    WinsInLine,
}

/// What a program takes for "this position was seen before".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    /// The piece has stood on its cell before.
    Cell(Who),
    /// Each piece has stood on its cell before, but perhaps not at the same time.
    Apart,
    /// Red and blue are not told apart.
    Colourless,
    /// A cell is numbered with the wrong side of the board.
    WrongStride,
    /// The right position is looked up, but one coordinate of the mark is from before the move.
    Stale { piece: Who, row: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mistake {
    // In the search.
    Limit(Option<usize>),
    /// The first position that is past the limit still gets to win.
    LateLimit,
    EmptyQueue,
    Seen(Key),
    Stack,
    DepthFirst,
    CountsPositions,
    LossEndsSearch,
    DoubleLossEndsSearch,
    LossEndsPosition,
    NeverBack,
    NeverAgain,
    // In a move.
    BothOutWins,
    StartIsWall(Who),
    MovesFirst(Who),
    /// The move is left out in this situation. That stands for any way of mishandling it, and so
    /// needs boards on which every shortest solution meets the situation.
    Skips(Situation),
    RedPlugsHole,
    BlueOutGoesOn,
    BlueOutWins,
    BlueAvoidsHole,
    RollsOverHole(Who),
    Overlap,
    Overtakes(Who),
    StopsWith(Who),
    TouchingSticks,
    /// A marble rolls so many cells at most.
    ShortRoll(i8),
    MeetingWins,
    PassesWalls(Who),
    FallsEarly,
    /// An index of -1 reads the far side of the board, as in Python.
    WrapsAround,
    /// The cell past the end of a row is the first of the next, as in a C array whose rows have
    /// this length, or else the board's own.
    RowWraps {
        stride: Option<i8>,
    },
}

/// A mistake, its likelihood against the others, and the name of the tests that are made for it.
pub(crate) type CatalogueRow = (Mistake, u32, &'static str);

use Mistake::*;
use Situation::*;
use Who::*;

const COMMON: &[CatalogueRow] = &[
    (EmptyQueue, 6, "few-positions"),
    (BothOutWins, 6, "both-out"),
    (StartIsWall(Either), 4, "past-a-start"),
    (StartIsWall(First), 2, "past-a-start"),
    (StartIsWall(Second), 2, "past-a-start"),
    (Seen(Key::Cell(First)), 6, "revisit"),
    (Seen(Key::Cell(Second)), 1, "revisit"),
    (Seen(Key::Cell(Either)), 2, "revisit"),
    (Seen(Key::Apart), 6, "revisit"),
    (Seen(Key::WrongStride), 1, "oblong"),
    (LossEndsSearch, 4, "near-a-loss"),
    (LossEndsPosition, 4, "near-a-loss"),
    (Stack, 3, "detour"),
    (DepthFirst, 4, "detour"),
    (CountsPositions, 1, "detour"),
    (Skips(Still(Either)), 2, "one-stays"),
    (Skips(Still(First)), 5, "one-stays"),
    (Skips(Still(Second)), 3, "one-stays"),
    (Skips(Touching), 2, "in-line"),
    (Skips(WallBetween), 2, "wall-between"),
    (Skips(RestsOnStart(First)), 2, "rest-on-a-start"),
    (Skips(RestsOnStart(Second)), 2, "rest-on-a-start"),
    (Skips(Leaves(First)), 2, "each-way-out"),
    (Skips(WinsInLine), 3, "in-line"),
];

const MARBLES: &[CatalogueRow] = &[
    (RedPlugsHole, 6, "both-out"),
    (DoubleLossEndsSearch, 4, "near-a-loss"),
    (BlueOutGoesOn, 4, "blue-out"),
    (BlueOutWins, 1, "blue-out"),
    (BlueAvoidsHole, 2, "blue-out"),
    (RollsOverHole(Either), 1, "over-the-hole"),
    (RollsOverHole(Second), 3, "over-the-hole"),
    (MovesFirst(First), 4, "in-line"),
    (MovesFirst(Second), 4, "in-line"),
    (Overlap, 4, "in-line"),
    (Overtakes(Either), 2, "in-line"),
    (Overtakes(First), 4, "in-line"),
    (Overtakes(Second), 4, "in-line"),
    (TouchingSticks, 2, "in-line"),
    (StopsWith(First), 2, "long-roll"),
    (StopsWith(Either), 1, "long-roll"),
    (ShortRoll(6), 1, "long-roll"),
    (Seen(Key::Colourless), 1, "revisit"),
    (Skips(Follows(First)), 2, "in-line"),
    (Skips(Follows(Second)), 2, "in-line"),
    (Skips(RestsByHole(First)), 1, "beside-the-hole"),
    (Skips(RestsByHole(Second)), 2, "beside-the-hole"),
];

const COINS: &[CatalogueRow] = &[
    (Seen(Key::Stale { piece: First, row: true }), 1, "revisit"),
    (Seen(Key::Stale { piece: First, row: false }), 1, "revisit"),
    (Seen(Key::Stale { piece: Second, row: true }), 1, "revisit"),
    (Seen(Key::Stale { piece: Second, row: false }), 1, "revisit"),
    (MeetingWins, 5, "coins-meet"),
    (NeverBack, 4, "there-and-back"),
    (NeverAgain, 1, "straight-on"),
    (StopsWith(Either), 2, "one-stays"),
    (PassesWalls(First), 2, "one-stays"),
    (PassesWalls(Second), 2, "one-stays"),
    (FallsEarly, 2, "each-way-out"),
    (WrapsAround, 3, "each-way-out"),
    (RowWraps { stride: None }, 2, "each-way-out"),
    (Skips(Leaves(Second)), 3, "each-way-out"),
];

fn mistakes_in_the_limit(variant: Variant) -> Vec<CatalogueRow> {
    let Some(limit) = variant.limit else { return vec![(Limit(Some(10)), 20, "long")] };
    let mut rows = vec![
        (Limit(Some(limit + 1)), 10, "one-too-many"),
        (Limit(Some(limit - 1)), 10, "just-enough"),
        (LateLimit, 4, "one-too-many"),
        (Limit(None), 2, "too-many"),
    ];
    // An entry for the original problem must not pass a variant of it.
    rows.extend((limit.abs_diff(10) > 1).then_some((Limit(Some(10)), 10, "other-limit")));
    rows
}

pub(crate) fn catalogue(variant: Variant) -> impl Iterator<Item = CatalogueRow> {
    let own = if Game::of(variant.problem) == Game::Marbles { MARBLES } else { COINS };
    mistakes_in_the_limit(variant).into_iter().chain(COMMON.iter().chain(own).copied())
}

/// The orders of the four moves that programs mostly use.
const USUAL_ORDERS: [[Move; 4]; 6] = [
    [Up, Down, Left, Right],
    [Right, Left, Down, Up],
    [Down, Up, Right, Left],
    [Left, Right, Up, Down],
    [Up, Right, Down, Left],
    [Right, Down, Left, Up],
];

/// No legal board of marbles is known to need more tilts.
const LONGEST_SOLUTION: usize = 100;

/// One form of a mistake: the directions that it affects, and the order in which moves are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub(crate) mistake: Mistake,
    /// The one direction that is affected: programs often have a copy of the code for each.
    pub(crate) only: Option<Move>,
    pub(super) order: [Move; 4],
    /// Whether the start is marked as seen. With a wrong key, that changes which positions are lost.
    pub(super) marks_start: bool,
    /// A second mistake: the program's own limit.
    pub(super) limit: Option<Option<usize>>,
}

impl Mistake {
    pub(super) fn is_in_search(self) -> bool {
        matches!(self, Limit(_) | EmptyQueue | LossEndsSearch | DoubleLossEndsSearch)
            || self.depends_on_order()
    }

    /// Whether it only overlooks ways to win, and so is harmless where there are none.
    pub(super) fn only_overlooks(self) -> bool {
        matches!(self, Skips(_)) || self.depends_on_order() && self != LateLimit
    }

    fn depends_on_order(self) -> bool {
        matches!(self, LateLimit | Seen(_) | Stack | DepthFirst | CountsPositions)
            || matches!(self, LossEndsSearch | DoubleLossEndsSearch | LossEndsPosition)
            || matches!(self, NeverBack | NeverAgain)
    }

    /// The ways to make this mistake. The first is [`Fault::basic`].
    fn forms(self, orders: &[[Move; 4]]) -> Vec<Fault> {
        let basic = Fault::basic(self);
        if self.depends_on_order() {
            orders.iter().map(|&order| Fault { order, ..basic }).collect()
        } else if self.is_in_search()
            || matches!(self, BlueOutGoesOn | WrapsAround | RowWraps { stride: None })
        {
            vec![basic]
        } else {
            [basic]
                .into_iter()
                .chain(Move::ALL.map(|only| Fault { only: Some(only), ..basic }))
                .collect()
        }
    }

    pub(crate) fn usual_forms(self) -> Vec<Fault> {
        // Two orders suffice for a stale key: the boards for its other forms cover the rest.
        let orders = if let Seen(Key::Stale { .. }) = self { 2 } else { USUAL_ORDERS.len() };
        self.forms(&USUAL_ORDERS[..orders])
    }
}

impl Fault {
    /// The mistake in every direction, with the moves in the order of [`Move::ALL`].
    pub(super) fn basic(mistake: Mistake) -> Fault {
        Fault { mistake, only: None, order: Move::ALL, marks_start: true, limit: None }
    }

    /// For a mistake in the limit, the shortest length of solution at which it shows.
    pub(crate) fn decisive_length(&self, variant: Variant) -> Option<usize> {
        let own = match self.mistake {
            Limit(own) => own,
            LateLimit => None,
            _ => return None,
        };
        own.into_iter().chain(variant.limit).min().map(|lower| lower + 1)
    }

    /// This fault beside each usual mistake in the limit.
    pub(crate) fn with_wrong_limits(self, variant: Variant) -> impl Iterator<Item = Fault> {
        mistakes_in_the_limit(variant).into_iter().filter_map(move |row| {
            match (row.0, self.mistake) {
                (_, Limit(_) | LateLimit) => None,
                (Limit(own), _) => Some(Fault { limit: Some(own), ..self }),
                _ => None,
            }
        })
    }

    /// Its likelihood against the others, as in the catalogue. A form for one direction has none.
    pub(crate) fn likelihood(&self, variant: Variant) -> u32 {
        let known = catalogue(variant).find(|known| known.0 == self.mistake);
        known.map_or(1, |known| known.1) * u32::from(self.only.is_none())
    }

    /// Every form of every known mistake. Those that touch one direction only come last.
    pub(crate) fn every(variant: Variant) -> Vec<Fault> {
        let digits = |code: usize| [0, 2, 4, 6].map(|shift| Move::ALL[code >> shift & 3]);
        let is_order = |order: &[Move; 4]| Move::ALL.iter().all(|each| order.contains(each));
        let orders: Vec<[Move; 4]> = (0..256).map(digits).filter(is_order).collect();
        // No boards are searched for to expose these, but other tests do.
        let longest = variant.limit.map_or(LONGEST_SOLUTION, |it| LONGEST_SOLUTION.min(it + 2));
        let limits = (1..=longest).filter(|&limit| Some(limit) != variant.limit);
        let others = match Game::of(variant.problem) {
            Game::Marbles => vec![Skips(Always), ShortRoll(1)],
            Game::Coins => vec![Skips(Always), RowWraps { stride: Some(LONGEST_SIDE as i8) }],
        };
        let mistakes = (catalogue(variant).map(|known| known.0))
            .chain(limits.map(|limit| Limit(Some(limit))))
            .chain(others);
        let mut faults: Vec<Fault> = mistakes.flat_map(|mistake| mistake.forms(&orders)).collect();
        // Skipping every move stands for any reason to find no win at all.
        faults.retain(|fault| *fault != Fault::basic(Skips(Always)));
        let keys = faults.iter().filter(|fault| matches!(fault.mistake, Seen(_)));
        faults.extend(Vec::from_iter(keys.map(|&fault| Fault { marks_start: false, ..fault })));
        faults.sort_by_key(|fault| fault.only.is_some());
        faults
    }
}
