//! Finds the hardest board of a small kit by a census, and prints its whole state space as CSV.
//!
//! `cargo run --example state_space > positions.csv`

use std::error::Error;

use tiltwise::design::{self, Census, Table, Template};
use tiltwise::{Level, Options};

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::new();
    let template = Template::built_in("thinkfun").ok_or("no such template")?;
    let totals = Census::new(&template.with_kit("#=0..2,G=1,B=0..2")?)?.run(&options)?;
    let hardest: Level = totals.example().ok_or("no board can be won")?.parse()?;
    eprintln!("The hardest of {} boards:\n{hardest}", totals.boards());

    let table = design::table(&hardest, &options)?;
    let field = |entry: u32| if entry == Table::NONE { String::new() } else { entry.to_string() };
    println!("position,moves_to_win,up,down,left,right");
    for (row, (&distance, next)) in table.distances().iter().zip(table.successors()).enumerate() {
        println!("{row},{},{}", field(distance), next.map(field).join(","));
    }
    Ok(())
}
