//! Builds a level in code, then makes it harder: four times, it adds the wall that lengthens the
//! shortest solution most.
//!
//! `cargo run --example add_walls`

use std::error::Error;

use tiltwise::{Colour, Level, Options, Preset, Tile, design};

fn par(level: &Level) -> Option<usize> {
    tiltwise::solve(level, &Options::new()).solution().map(|solution| solution.moves().len())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut level = Level::builder(6, 6, Preset::MarbleEscape.rules())
        .title("Four walls")
        .piece(0, 0, Colour::RED)
        .piece(5, 5, Colour::BLUE)
        .tile(3, 2, Tile::Hole(None))
        .build()?;
    for _ in 0..4 {
        let cells = (0..6).flat_map(|row| (0..6).map(move |column| (row, column)));
        let floor = cells.filter(|&(row, column)| level.tile_at(row, column) == Some(Tile::Floor));
        // `build` refuses a wall under a piece.
        let edits = floor
            .filter_map(|(row, column)| level.edit().tile(row, column, Tile::Wall).build().ok());
        level = edits.max_by_key(par).ok_or("no floor is left")?;
    }
    let analysis = design::analyze(&level, &Options::new())?;
    print!("{}", level.edit().par(analysis.length()).build()?);
    println!(
        "; {} of its {} positions are dead ends",
        analysis.dead_positions(),
        analysis.positions()
    );
    Ok(())
}
