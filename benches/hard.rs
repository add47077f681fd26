//! Gives each level of a pack to `solve_quick`, replays the solutions, and prints the
//! results as Markdown. RECORDS has tab-separated lines with a title, and last a length to match.
//!
//!     cargo bench --bench hard -- PACK [RECORDS]

use std::error::Error;
use std::fs::{self, File};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use tiltwise::{Level, Options, Outcome};

const TIMEOUT: Duration = Duration::from_secs(60);

fn main() -> ExitCode {
    let words = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    let Some(pack) = words.first() else {
        println!("Name a pack: cargo bench --bench hard -- PACK [RECORDS]");
        return ExitCode::SUCCESS;
    };
    if let Err(error) = run(pack, words.get(1)) {
        eprintln!("{}: {error}", words.join(", "));
        return ExitCode::from(2);
    }
    ExitCode::SUCCESS
}

fn run(pack: &str, records: Option<&String>) -> Result<(), Box<dyn Error>> {
    let records = records.map(fs::read_to_string).transpose()?.unwrap_or_default();
    let (mut levels, mut proved, mut with_record, mut matched) = (0, 0, 0, 0);
    println!("| level | record | length | seconds |\n|{}", "---|".repeat(4));
    for level in tiltwise::read_levels(File::open(pack)?) {
        let level = level?;
        let title = level.title().unwrap_or_default();
        let line = records.lines().find(|line| line.split('\t').any(|field| field == title));
        let record = line.and_then(|line| line.rsplit('\t').next()?.parse::<usize>().ok());
        let (outcome, cells) = attempt(&level);
        let length = outcome.solution().map(|solution| solution.moves().len());
        levels += 1;
        proved += usize::from(
            outcome.solution().map_or(outcome == Outcome::Unsolvable, |it| it.is_optimal()),
        );
        with_record += usize::from(record.is_some());
        matched += usize::from(length.zip(record).is_some_and(|(ours, record)| ours <= record));
        let record = record.map(|record| record.to_string()).unwrap_or_default();
        println!("| {title} | {record} | {cells} |");
    }
    println!("\nProved {proved} of {levels}. Matched or beat {matched} of {with_record} records.");
    Ok(())
}

/// The outcome of a search, and its two cells of the table.
fn attempt(level: &Level) -> (Outcome, String) {
    let started = Instant::now();
    let outcome = tiltwise::solve_quick(level, &Options::new().timeout(TIMEOUT));
    let seconds = started.elapsed().as_secs_f64();
    let result = match &outcome {
        Outcome::Solved(solution) => {
            assert!(level.verify(solution.moves()).wins(), "a solution does not win");
            match (solution.moves().len(), solution.lower_bound()) {
                (length, bound) if length == bound => length.to_string(),
                (length, bound) => format!("{length}, at least {bound}"),
            }
        }
        Outcome::Unsolvable => "unsolvable".to_owned(),
        Outcome::Unknown(unfinished) => format!("at least {}", unfinished.lower_bound()),
    };
    (outcome, format!("{result} | {seconds:.1}"))
}
