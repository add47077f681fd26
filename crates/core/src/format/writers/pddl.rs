//! Writes a level as a planning task. One domain serves every level, and explains the encoding.

#[cfg(test)]
mod interpreter;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use crate::format::WriteError;
use crate::format::names::DIRECTIONS;
use crate::level::{
    Ahead, Cell, Collision, Colour, Condition, Level, Motion, Move, Name, Piece, Tile,
};
use crate::model::{Feature, Features};

/// The rules that the domain encodes.
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .with(&[Wrap, Outside, Portal, OneWay, Spike, Gate, ShutGate, Door, Button, Key])
};
/// Each move that a limit allows is an object of the task.
const MAX_LIMIT: usize = 10_000;
const OUTSIDE: &str = "outside";

/// The PDDL domain of every [`pddl_problem`].
pub const PDDL_DOMAIN: &str = include_str!("domain.pddl");

/// A level as a problem in [`PDDL_DOMAIN`], in which a plan's cost is its number of moves. The text
/// takes over a hundred bytes a cell, so it is made as it is displayed.
///
/// # Errors
///
/// Fails if the level's limit is over 10,000, or the domain lacks one of its rules.
pub fn pddl_problem(level: &Level) -> Result<impl Display, WriteError> {
    if let Some(feature) = COVERS.first_uncovered(level.features()) {
        return Err(WriteError(format!("PDDL is not written for {}", feature.name())));
    }
    if level.limit().is_some_and(|limit| limit > MAX_LIMIT) {
        return Err(WriteError(format!("PDDL is written for a `limit` of at most {MAX_LIMIT}")));
    }
    Ok(Task { level, colours: level.piece_colours() })
}

/// Names are made up, as a colour's own may be any text.
fn colour_name(colour: Colour) -> String {
    let standard = Colour::STANDARD_NAMES.get(colour.index());
    standard.map_or_else(|| format!("colour-{}", colour.index()), |name| (*name).to_owned())
}

/// What a door, its buttons and its keys have in common.
fn lock_name(name: Name) -> String {
    format!("lock-{}", name.index())
}

fn line(out: &mut Formatter, text: impl Display) -> fmt::Result {
    write!(out, "\n    {text}")
}

fn lines(out: &mut Formatter, texts: impl IntoIterator<Item: Display>) -> fmt::Result {
    texts.into_iter().try_for_each(|text| line(out, text))
}

fn declare(
    out: &mut Formatter,
    kind: &str,
    mut names: impl Iterator<Item = String>,
) -> fmt::Result {
    let next_line = || Some(Vec::from_iter(names.by_ref().take(10))).filter(|it| !it.is_empty());
    lines(out, std::iter::from_fn(next_line).map(|names| format!("{} - {kind}", names.join(" "))))
}

struct Task<'a> {
    level: &'a Level,
    /// Those of the pieces.
    colours: Vec<Colour>,
}

impl Display for Task<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        if let Some(title) = self.level.title() {
            writeln!(out, "; {}", title.escape_default())?;
        }
        write!(out, "(define (problem level)\n  (:domain tiltwise)\n  (:objects")?;
        self.write_objects(out)?;
        write!(out, ")\n  (:init")?;
        self.write_rules(out)?;
        self.write_board(out)?;
        self.write_counting(out)?;
        write!(out, ")\n  (:goal (and")?;
        self.write_goal(out)?;
        writeln!(out, "))\n  (:metric minimize (total-cost)))")
    }
}

impl Task<'_> {
    /// Those that a piece can be on.
    fn cells(&self) -> impl Iterator<Item = Cell> {
        self.level.tiles().filter(|(_, tile)| tile.is_ground()).map(|(cell, _)| cell)
    }

    fn name(&self, cell: Cell) -> String {
        let (row, column) = self.level.row_column(cell);
        format!("r{row}c{column}")
    }

    fn names(&self) -> impl Iterator<Item = String> {
        self.cells().map(|cell| self.name(cell)).chain([OUTSIDE.to_owned()])
    }

    /// The greatest N of a `left N` that can hold. Pieces are counted up to one more. A position
    /// with too few needs no rule of its own: pieces never come back, so it cannot reach the goal.
    fn most_left(&self) -> Option<usize> {
        let wanted = self.level.rules().goal.iter().filter_map(|condition| match *condition {
            Condition::Left(count) if count <= self.level.pieces().len() => Some(count),
            _ => None,
        });
        wanted.max()
    }

    fn write_objects(&self, out: &mut Formatter) -> fmt::Result {
        declare(out, "direction", DIRECTIONS.into_iter().map(str::to_owned))?;
        declare(out, "colour", self.colours.iter().copied().map(colour_name))?;
        let mut locks = BTreeSet::new();
        locks.extend(self.cells().filter_map(|cell| self.level.tile(cell).name()));
        declare(out, "lock", locks.into_iter().map(lock_name))?;
        let limit = self.level.limit().unwrap_or(0);
        declare(out, "count", (0..=limit).map(|moves| format!("moves-{moves}")))?;
        declare(out, "cell", self.names())?;
        let counts = 1..=self.most_left().map_or(0, |most| most + 1);
        declare(out, "count", counts.map(|count| format!("pieces-{count}")))
    }

    fn write_rules(&self, out: &mut Formatter) -> fmt::Result {
        let rules = self.level.rules();
        let flags = [
            ("(= (total-cost) 0)", true),
            ("(ready)", true),
            ("(sliding)", rules.motion == Motion::Slide),
            ("(merging)", rules.collision == Collision::Merge),
            ("(crashing)", rules.collision == Collision::Crash),
        ];
        lines(out, flags.iter().filter(|flag| flag.1).map(|flag| flag.0))?;
        let has_no_rings = Features::CLASSIC.covers(self.level.features());
        if rules.motion == Motion::Slide && !has_no_rings {
            line(out, format_args!("(drain {OUTSIDE})"))?;
        }
        let limit = rules.limit.unwrap_or(0);
        line(out, format_args!("(moves-left moves-{limit})"))?;
        lines(out, (0..limit).map(|left| format!("(spends moves-{} moves-{left})", left + 1)))?;
        lines(out, rules.limit.is_none().then_some("(spends moves-0 moves-0)"))
    }

    fn write_board(&self, out: &mut Formatter) -> fmt::Result {
        self.write_ground(out, OUTSIDE, Tile::Hole(None))?;
        for (cell, name) in self.cells().zip(self.names()) {
            self.write_ground(out, &name, self.level.tile(cell))?;
            let sides = Move::ALL.map(|direction| {
                let way = DIRECTIONS[direction.index()];
                match self.level.ahead(cell, direction) {
                    Ahead::Blocked => format!("(walled {name} {way})"),
                    Ahead::Off => format!("(next {name} {way} {OUTSIDE})"),
                    Ahead::Cell(next) => format!("(next {name} {way} {})", self.name(next)),
                }
            });
            line(out, sides.join(" "))?;
        }
        let at =
            |piece: &Piece| format!("(at {} {})", self.name(piece.cell), colour_name(piece.colour));
        lines(out, self.level.pieces().iter().map(at))
    }

    fn write_ground(&self, out: &mut Formatter, name: &str, tile: Tile) -> fmt::Result {
        let predicate = match tile {
            Tile::Hole(_) | Tile::Spike(_) => "hole",
            Tile::Pit(_) => "pit",
            Tile::Stop => "stop",
            Tile::Pickup => "pickup",
            Tile::Gate => "gate",
            Tile::Door(_) => "door",
            Tile::Button(_) => "button",
            Tile::Key(_) => {
                line(out, format_args!("(pickup {name})"))?;
                "key"
            }
            Tile::Floor | Tile::Target(_) => return Ok(()),
            // `next` and `walled` say all about these.
            Tile::Wall | Tile::Outside | Tile::Portal(_) | Tile::OneWay(_) | Tile::ShutGate => {
                return Ok(());
            }
        };
        let lock = tile.name().map(|lock| format!(" {}", lock_name(lock))).unwrap_or_default();
        line(out, format_args!("({predicate} {name}{lock})"))?;
        let wanted = match tile {
            Tile::Hole(wanted) | Tile::Pit(wanted) => wanted,
            Tile::Spike(_) => None,
            _ => return Ok(()),
        };
        let rules = self.level.rules();
        let loses = |c: &&Colour| !c.fits(wanted) || rules.wants(Condition::Keep(**c));
        let losers = self.colours.iter().filter(loses);
        lines(out, losers.map(|&colour| format!("(fatal {name} {})", colour_name(colour))))
    }

    fn write_counting(&self, out: &mut Formatter) -> fmt::Result {
        let Some(most) = self.most_left() else { return Ok(()) };
        line(out, "(least pieces-1)")?;
        lines(out, (1..=most).map(|n| format!("(one-more pieces-{} pieces-{n})", n + 1)))?;
        let pairs = self.names().skip(1).zip(self.names());
        lines(out, pairs.map(|(cell, last)| format!("(follows {cell} {last})")))
    }

    fn write_goal(&self, out: &mut Formatter) -> fmt::Result {
        line(out, "(ready)")?;
        self.level.rules().goal.iter().try_for_each(|&condition| match condition {
            Condition::Clear(colour) if self.colours.contains(&colour) => {
                line(out, format_args!("(not (present {}))", colour_name(colour)))
            }
            Condition::Clear(_) | Condition::Keep(_) => Ok(()),
            Condition::Left(count) if count <= self.level.pieces().len() => {
                lines(out, (count > 0).then(|| format!("(at-least pieces-{count} {OUTSIDE})")))?;
                line(out, format_args!("(not (at-least pieces-{} {OUTSIDE}))", count + 1))
            }
            Condition::Left(_) | Condition::Never => line(out, "(never)"),
            Condition::Join(_) => unreachable!("`COVERS` lacks it"),
            Condition::Cover | Condition::Collect => {
                lines(out, self.cells().filter_map(|cell| self.demand(condition, cell)))
            }
        })
    }

    /// What `cover` or `collect` asks of a cell.
    fn demand(&self, condition: Condition, cell: Cell) -> Option<String> {
        let name = self.name(cell);
        Some(match (condition, self.level.tile(cell)) {
            (Condition::Collect, Tile::Pickup) => format!("(not (pickup {name}))"),
            (Condition::Cover, Tile::Target(None)) => format!("(taken {name})"),
            (Condition::Cover, Tile::Target(Some(colour))) if self.colours.contains(&colour) => {
                format!("(at {name} {})", colour_name(colour))
            }
            (Condition::Cover, Tile::Target(_)) => "(never)".to_owned(),
            _ => return None,
        })
    }
}
