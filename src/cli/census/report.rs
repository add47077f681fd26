//! The result of a census, for people and for scripts.

use super::store::Record;
use crate::cli::Failure;
use crate::cli::output::{self, grouped, object, printable};
use crate::level::counted;

pub(super) fn print(record: &Record, json: bool) -> Result<(), Failure> {
    output::print(if json { json_text(record) } else { text(record) })
}

fn shard(record: &Record) -> Option<String> {
    let shards = record.subject.shards;
    (shards > 1).then(|| format!("{}/{shards}", record.index))
}

fn json_text(record: &Record) -> String {
    let totals = &record.totals;
    let fields = object!({
        "level": record.name,
        "status": "complete",
        "kit": record.subject.kit,
        "boards": totals.boards(),
        "unsolvable": totals.unsolvable(),
        "hardest": totals.hardest(),
        "by_length": totals.by_length(),
        "example": totals.example(),
    });
    output::json_line(&fields.with_some("shard", shard(record)))
}

fn text(record: &Record) -> String {
    let totals = &record.totals;
    let part = shard(record).map(|shard| format!(" in shard {shard}")).unwrap_or_default();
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
