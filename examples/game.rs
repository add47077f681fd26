//! A small game: it draws the board, tells where each piece went, and gives hints.
//!
//! `cargo run --example game`, then type `u`, `d`, `l` or `r`, `hint` or `undo`.

use std::error::Error;
use std::io::{self, BufRead, Write};

use tiltwise::{Fate, Level, Options, Position, Status, Tile, design};

const LEVEL: &str = "rules: marble-escape
#######
#..#.B#
#R....#
##..#.#
#..O..#
#######";

fn draw(level: &Level, position: &Position) -> String {
    let cell = |row, column| match level.piece_at(position, row, column) {
        Some(colour) => level.colour_name(colour).to_uppercase().chars().next().unwrap_or('?'),
        None => match level.current_tile(position, row, column) {
            Some(Tile::Wall) => '#',
            Some(Tile::Hole(_)) => 'O',
            _ => '.',
        },
    };
    let row = |row| (0..level.width()).map(move |column| cell(row, column)).chain(['\n']);
    (0..level.height()).flat_map(row).collect()
}

fn play(input: impl BufRead, mut out: impl Write) -> Result<(), Box<dyn Error>> {
    let level: Level = LEVEL.parse()?;
    // One search at the start answers every later request for a hint.
    let table = design::table(&level, &Options::new())?;
    let (mut position, mut history) = (level.start(), Vec::new());
    writeln!(
        out,
        "{}Sink red and keep blue. Type u, d, l, r, hint or undo.",
        draw(&level, &position)
    )?;
    for line in input.lines() {
        let line = line?;
        match (line.trim(), tiltwise::parse_moves(&line).as_deref()) {
            ("undo", _) => position = history.pop().unwrap_or(position),
            ("hint", _) => match table.best_moves(&position).first() {
                Some(direction) => writeln!(out, "Try {direction}.")?,
                None => writeln!(out, "No moves win from here. Undo.")?,
            },
            (_, Ok(&[direction])) => {
                let turn = level.turn(&position, direction);
                for path in turn.paths().iter().filter(|path| path.from() != path.to()) {
                    let end = if path.fate() == Fate::Sank { "sinks" } else { "halts" };
                    let name = level.colour_name(path.colour());
                    writeln!(
                        out,
                        "{name} rolls from {:?} and {end} at {:?}",
                        path.from(),
                        path.to()
                    )?;
                }
                history.push(std::mem::replace(&mut position, turn.into_position()));
            }
            _ => writeln!(out, "Type u, d, l, r, hint or undo.")?,
        }
        write!(out, "{}", draw(&level, &position))?;
        if let Some(loss) = level.loss(&position) {
            writeln!(out, "Lost: {}. Undo.", level.describe_loss(loss))?;
        } else if level.status(&position) == Status::Won {
            writeln!(out, "Won in {} moves.", history.len())?;
            break;
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    play(io::stdin().lock(), io::stdout())
}

#[test]
fn a_player_loses_undoes_and_follows_the_hints() {
    let mut out = Vec::new();
    play("d\nl\nhint\nundo\nundo\nhint\nr\nd\nl\n".as_bytes(), &mut out).unwrap();
    let out = String::from_utf8(out).unwrap();
    for said in ["Lost: blue leaves the board", "No moves win", "Try R.", "Won in 3 moves"] {
        assert!(out.contains(said), "{out}");
    }
}
