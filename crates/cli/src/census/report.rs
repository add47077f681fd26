//! The result of a census, for people and for scripts.

use crate::Failure;
use crate::output::{self, grouped, printable};
use tiltwise_core::level::counted;
use tiltwise_design::{CensusRecord, Totals};
use tiltwise_results::Answer;

#[derive(serde::Serialize)]
struct CensusResult<'a> {
    kit: &'a str,
    boards: u64,
    unsolvable: u64,
    hardest: Option<usize>,
    by_length: &'a [u64],
    example: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<String>,
}

pub(super) fn print(record: &CensusRecord, json: bool) -> Result<(), Failure> {
    let (totals, (index, shards)) = (&record.totals, record.shard());
    let shard = (shards > 1).then(|| format!("{index}/{shards}"));
    if !json {
        return output::print(text(totals, shard));
    }
    let result = Answer::Complete(CensusResult {
        kit: record.kit(),
        boards: totals.boards(),
        unsolvable: totals.unsolvable(),
        hardest: totals.hardest(),
        by_length: totals.by_length(),
        example: totals.example(),
        shard,
    });
    output::print(output::result_line(&record.name, result))
}

fn text(totals: &Totals, shard: Option<String>) -> String {
    let part = shard.map(|shard| format!(" in shard {shard}")).unwrap_or_default();
    let mut text = format!("boards      {}{part}\n", grouped(totals.boards()));
    text += &format!("unsolvable  {}\n", grouped(totals.unsolvable()));
    let Some((hardest, example)) = totals.hardest().zip(totals.example()) else { return text };
    text += &format!("hardest     {}\n\n", counted(hardest, "move"));
    let width = grouped(totals.boards()).len().max("boards".len());
    text += &format!("moves  {:>width$}\n", "boards");
    for (length, &boards) in totals.by_length().iter().enumerate().filter(|row| *row.1 > 0) {
        text += &format!("{length:>5}  {:>width$}\n", grouped(boards));
    }
    example.lines().fold(text + "\n", |text, line| text + &printable(line) + "\n")
}
