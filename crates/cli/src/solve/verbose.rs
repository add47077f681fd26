//! What `--verbose` says of a search.

use std::fmt::Write;

use tiltwise_core::level::counted;
use tiltwise_search::Turn;

/// A line for each engine, in the order of their first turns.
pub(super) fn describe(turns: &[Turn]) -> String {
    let mut engines: Vec<Turn> = Vec::new();
    for &turn in turns {
        match engines.iter_mut().find(|it| it.engine == turn.engine) {
            Some(earlier) => earlier.add(turn),
            None => engines.push(turn),
        }
    }
    let mut text = String::new();
    for Turn { engine, time, proved, found } in engines {
        let found = found.map(|length| format!("found {}", counted(length, "move")));
        let proved = proved.map(|bound| match bound {
            usize::MAX => "proved that no moves win".to_owned(),
            _ => format!("proved at least {bound}"),
        });
        let results = Vec::from_iter(found.into_iter().chain(proved)).join(", ");
        let line = format!("  {:<18}{:>9.3} s  {results}", engine.name(), time.as_secs_f64());
        let _ = writeln!(text, "{}", line.trim_end());
    }
    if text.is_empty() {
        "  no engine ran: the game is over at the start\n".to_owned()
    } else {
        text
    }
}
