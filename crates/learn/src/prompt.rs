//! A level as a task for a language model. Where a picture's notes lean on what a player sees, these
//! sentences must be enough to work out every move.

use std::fmt::Write;

use tiltwise_core::format::{Named, detail, grid_with_legend};
use tiltwise_core::level::{
    Collision, Condition, Edge, Feature, Level, Motion, Name, PieceKind, Symbol, Tile, counted,
};

/// The rules that the level uses, its goal and its board, with no title and no par.
pub fn prompt(level: &Level) -> String {
    let mut text = String::from(
        "Solve this puzzle. A move is U (up), D (down), L (left) or R (right), and it tilts the \
        whole board, which sends all pieces that way at once.\n\nRules:\n",
    );
    let rules = Feature::ALL.iter().filter(|&&it| level.features().has(it));
    let rules = rules.filter_map(|&feature| rule(level, feature)).chain(interplay(level));
    rules.for_each(|rule| _ = writeln!(text, "- {rule}"));
    text += "\nGoal, which is tested at the start and after each whole move:\n";
    level.rules().goal.iter().for_each(|&part| _ = writeln!(text, "- {}", condition(level, part)));
    if let Some(limit) = level.limit() {
        let _ = writeln!(text, "- You may make at most {}.", counted(limit, "move"));
    }
    text += "The game is won as soon as all of this holds, and no move may follow. A move that both \
        wins and loses is a loss.\n\n";
    let (grid, legend) = grid_with_legend(level);
    let (rows, columns) = (counted(level.height(), "row"), counted(level.width(), "column"));
    let _ = write!(
        text,
        "The board has {rows} and {columns}. Up is towards the first line.\n\n{grid}\n"
    );
    for (character, symbol) in legend {
        let _ = writeln!(text, "{character} is {}.", meaning(level, symbol));
    }
    text + "\nFind a shortest winning sequence. End with a line that gives it in this form, with one \
        of the letters U, D, L and R for each move:\nAnswer: <moves>\n"
}

/// What a feature does, unless the goal says that. A new one does not compile without its sentence.
fn rule(level: &Level, feature: Feature) -> Option<String> {
    use Feature::*;
    let of_kind = |kind, what: &str| {
        let names = level.rules().colours_of(kind).map(|colour| level.colour_name(colour));
        Some(format!("Pieces that are {} {what}", Vec::from_iter(names).join(" or ")))
    };
    let slides = level.rules().motion == Motion::Slide;
    let sentence = match feature {
        Slide => {
            "Each piece slides, cell by cell, until something halts it or it leaves the board."
        }
        Step => "Each piece advances by one cell, unless something halts it.",
        WalledEdge => "The edge of the board halts a piece.",
        OpenEdge => "A piece that goes over the edge of the board leaves the board.",
        Wrap => {
            "A piece that goes over the edge of the board comes in at the far end of its row or \
            column, if nothing there halts it."
        }
        Block => {
            "A piece that runs into a halted piece halts behind it. It may follow one that moves."
        }
        Merge => {
            "A piece that runs into a halted piece of its own colour merges with it into one, which \
            does not count as leaving the board. It halts behind any other halted piece."
        }
        Crash => {
            "If a piece runs into a halted piece, the game is lost. It may follow one that moves."
        }
        Cancel => {
            "A piece that runs into a halted piece of its own colour vanishes together with it: both \
            leave the board, and their cells are free. It halts behind any other halted piece."
        }
        Swap => {
            "A piece that runs into a halted piece halts behind it. Two pieces that would enter each \
            other's cells change places and go on."
        }
        Match => {
            let again = " If any did, the same move is then made again, without being counted, until none do.";
            let vanish = "match: when all have come to rest after a move, each that touches one of \
                its own colour vanishes, and so leaves the board. None does before the first move.";
            return of_kind(
                PieceKind::Match,
                &(vanish.to_owned() + if slides { again } else { "" }),
            );
        }
        Stick => {
            let what = "stick: those of one colour that touch at the start of a move form a rigid \
                body. When any piece of a body halts, all of it halts.";
            return of_kind(PieceKind::Stick, what);
        }
        Boxes => {
            let what = "are boxes. A box ignores the tilt until a moving piece is about to enter its \
                cell. It is then struck, and at once moves the same way like any piece, so it may \
                strike another. A box is struck at most once in a move.";
            return of_kind(PieceKind::Box, what);
        }
        Mirror => {
            let what = "are mirrored: they go right on L and left on R, and as usual on U and D.";
            return of_kind(PieceKind::Mirror, what);
        }
        Reverse => {
            return of_kind(
                PieceKind::Reverse,
                "are reversed: they go the opposite way on every move.",
            );
        }
        Wall => "A wall halts a piece, which stays on the cell before it.",
        ThinWall => {
            "A thin wall between two cells, or on the edge, halts a piece. The board is drawn with a \
            line or a column between any two of its cells: there, | and - are thin walls, a space \
            is none, and + is only a corner."
        }
        ColouredHole if level.features().has(Hole) => return None,
        Hole | ColouredHole => "A piece that enters a hole drops in, and leaves the board.",
        Pit => {
            "The first piece to enter a pit drops in, and leaves the board. The pit is then floor."
        }
        Stop => "A piece that enters a stop halts on it, and is free again at the next move.",
        Pickup => "A piece that enters a pickup takes it in passing. Its cell is then floor.",
        Target => "Pieces move over a target as over floor.",
        Outside => {
            "A cell that is outside is no part of the board. It counts as the edge, so a row or a \
            column ends there."
        }
        Portal => {
            "A piece that enters a portal goes on in the same direction from the other portal of \
            that name, and arrives on the cell after that one. No piece rests on a portal: if the way \
            out is blocked, it halts before the entrance."
        }
        OneWay => {
            "A one-way tile is floor to a piece that moves the way it points, and halts any other \
            before it. A piece may leave it in any direction."
        }
        Spike => {
            "A piece that runs into the point of a spike, against the way it points, leaves the \
            board. The spike halts any other piece before it."
        }
        Gate => {
            "A gate is floor for the first piece to enter it. From then on it halts every piece \
            before it, that one too once it has left."
        }
        ShutGate => "A shut gate halts a piece before it. A piece that is on it may leave.",
        Door => {
            "A door is floor while it is open, and otherwise halts a piece before it. A door is open \
            while a piece stands on it. Which doors are open is settled before each move, and stays \
            so throughout that move."
        }
        Button => "A button is floor. While a piece stands on it, the doors of its name are open.",
        Key => {
            "A piece that enters a key takes it in passing. From the next move on, the doors of its \
            name are open for good."
        }
        Floor | Clear | Keep | Left | Cover | Collect | Join | Never | Unlisted => return None,
    };
    Some(sentence.to_owned())
}

/// What follows from several rules together.
fn interplay(level: &Level) -> impl Iterator<Item = String> {
    use Feature::*;
    let has = |features: &[Feature]| features.iter().any(|&feature| level.features().has(feature));
    let (rules, is_opposed) = (level.rules(), has(&[Mirror, Reverse]));
    let is_choosy = |(_, tile): (_, Tile)| matches!(tile, Tile::Hole(Some(_)) | Tile::Pit(Some(_)));
    let meeting = match rules.collision {
        Collision::Crash => {
            "If two pieces that go opposite ways would enter the same cell, or each other's cells, the game is lost."
        }
        Collision::Swap => {
            "Two pieces that go opposite ways both halt if they would enter the same cell."
        }
        _ => {
            "Two pieces that go opposite ways both halt if they would enter the same cell, or each other's cells."
        }
    };
    let sentences = [
        (has(&[Slide]) && level.pieces().len() > 1, "All moving pieces advance at the same speed."),
        (
            level.tiles().any(is_choosy),
            "If a piece enters a hole or pit for another colour, the game is lost.",
        ),
        (is_opposed, meeting),
        (
            level.tiles().any(|(_, tile)| tile.name() == Some(Name::NONE)),
            "Tiles without a name count as having the same name.",
        ),
        (
            has(&[Boxes]) && has(&[Spike, Pickup, Key]),
            "A box halts before a spike, a pickup or a key.",
        ),
        (
            has(&[Boxes]) && has(&[Merge, Cancel]),
            "A box is not struck by a piece of its own colour, which runs into it as into a halted piece.",
        ),
        (
            has(&[Slide]) && (rules.edge == Edge::Wrap || has(&[Portal])),
            "A piece that would slide for ever leaves the board, after taking what lies on its way.",
        ),
        (
            has(&[Match, Stick, Join]),
            "Two pieces touch if their cells share a side on the grid, with no wall between them.",
        ),
    ];
    sentences.into_iter().filter(|it| it.0).map(|it| it.1.to_owned())
}

#[deny(clippy::wildcard_enum_match_arm)]
fn condition(level: &Level, condition: Condition) -> String {
    let name = |colour| level.colour_name(colour);
    match condition {
        Condition::Clear(it) => format!("No {} piece is left on the board.", name(it)),
        Condition::Keep(it) => {
            format!("No {} piece has left the board. If one does, the game is lost.", name(it))
        }
        Condition::Left(0) => "No piece is left on the board.".to_owned(),
        Condition::Left(count) => {
            format!(
                "The board has exactly {}. With fewer, the game is lost.",
                counted(count, "piece")
            )
        }
        Condition::Cover => {
            "On every target stands a piece, of the target's colour if it has one.".to_owned()
        }
        Condition::Collect => "Every pickup is taken.".to_owned(),
        Condition::Join(it) => {
            format!("All {} pieces are linked into one group by touch.", name(it))
        }
        Condition::Never => "This level has no goal, so it cannot be won.".to_owned(),
        _ => unreachable!(),
    }
}

fn meaning(level: &Level, Symbol { tile, piece }: Symbol) -> String {
    let noun = match tile {
        Tile::Floor => "floor".to_owned(),
        Tile::Outside => "outside the board".to_owned(),
        Tile::OneWay(_) => "a one-way tile".to_owned(),
        Tile::ShutGate => "a shut gate".to_owned(),
        _ => format!("a {}", tile.word()),
    };
    let ground = match detail(level, tile) {
        Some(("colour", colour)) => format!("{noun} for {colour}"),
        Some(("name", name)) => format!("{noun} named {name}"),
        Some((_, direction)) => format!("{noun} that points {direction}"),
        None => noun,
    };
    piece.map_or(ground.clone(), |colour| {
        format!("a {} piece on {ground}", level.colour_name(colour))
    })
}
