//! An analysis, for people.

use crate::output::{grouped, printable};
use tiltwise_core::format::Named;
use tiltwise_core::level::{Level, counted, letters};
use tiltwise_design::{Analysis, Findings, IdlePart, Mechanic, PartKind};
use tiltwise_search::Outcome;

/// Longer lists are cut short. `--json` has them whole.
const MOST_LISTED: usize = 12;
const UNKNOWN: &str = "unknown";

/// `start` says where the analysis starts, if not at the start of the level.
pub(super) fn describe(level: &Level, found: &Findings, start: Option<String>) -> String {
    let mut lines = vec![("solution", solution(level, found)), ("positions", positions(found))];
    if *found.par() != Outcome::Unsolvable {
        let known = |text: &dyn Fn(&Analysis) -> String| {
            found.analysis().map_or_else(|| UNKNOWN.to_owned(), text)
        };
        lines.insert(1, ("unique", uniqueness(found)));
        let uses = Vec::from_iter(found.uses().map(Mechanic::word));
        if !uses.is_empty() {
            lines.insert(2, ("uses", uses.join(", ")));
        }
        lines.push(("dead ends", known(&dead_ends)));
        if let Some(traps) = found.analysis().map(Analysis::traps).filter(|it| !it.is_empty()) {
            let moves = listed(traps.iter().map(usize::to_string), ", ");
            lines.push(("traps", format!("a mistake at move {moves} leads to a dead end")));
        }
        lines.push(("random play", known(&random_play)));
        lines
            .push(("idle parts", known(&|analysis| idle(level, analysis, found.stop().is_some()))));
        lines.push(("difficulty", known(&difficulty)));
    }
    lines.extend(found.stop().map(|stop| ("unfinished", stop.to_string())));
    let lines = start.map(|start| ("start", printable(&start))).into_iter().chain(lines);
    lines.map(|(label, text)| format!("{label:<13}{text}\n")).collect()
}

fn solution(level: &Level, found: &Findings) -> String {
    let moves = match found.par() {
        Outcome::Solved(solution) => solution.moves(),
        Outcome::Unsolvable => return "none: unsolvable".to_owned(),
        Outcome::Unknown(end) => {
            return format!(
                "{UNKNOWN}: none has fewer than {}",
                counted(end.lower_bound(), "move")
            );
        }
    };
    let mut text = match moves {
        [] => "0 moves: won at the start".to_owned(),
        _ => format!("{}: {}", counted(moves.len(), "move"), letters(moves)),
    };
    if let Some(limit) = level.limit().filter(|&limit| limit < moves.len()) {
        text += &format!(" (over the limit of {limit})");
    }
    if let Some(par) = level.par().filter(|&par| par != moves.len()) {
        text += &format!(" (but par is {par})");
    }
    text
}

fn uniqueness(found: &Findings) -> String {
    let Some(digits) = found.shortest_solutions_decimal() else { return UNKNOWN.to_owned() };
    match digits.parse() {
        Ok(1) => "yes: no other solution is as short".to_owned(),
        count => format!("no: {} shortest solutions", count.map_or(digits, grouped)),
    }
}

fn positions(found: &Findings) -> String {
    let (all, deepest) = (found.by_depth().iter().sum(), found.by_depth().len() - 1);
    let (all, deepest) = (grouped(all), counted(deepest, "move"));
    match found.positions() {
        Some(_) => format!("{all}, the deepest {deepest} away"),
        None => format!("{UNKNOWN}: {all} within {deepest}"),
    }
}

fn difficulty(analysis: &Analysis) -> String {
    let rating = analysis.difficulty().expect("a level that can be won has one");
    format!("{rating:.1} (ThinkFun's cards run from 1 to 10)")
}

fn dead_ends(analysis: &Analysis) -> String {
    let Some(first) = analysis.first_dead_end() else {
        return "none: until the game is lost, it can be won".to_owned();
    };
    let (dead, all) = (analysis.dead_positions(), analysis.positions());
    format!(
        "{} of the positions ({}); the nearest is {} away: {}",
        grouped(dead),
        percent(dead as f64 / all as f64),
        counted(first.len(), "move"),
        letters(first),
    )
}

fn random_play(analysis: &Analysis) -> String {
    let random = analysis.random_play();
    let chances = [random.wins(), random.loses(), random.gets_stuck()];
    // A sample shows only what happened in its games, however seldom or often that was.
    let ([wins, loses, gets_stuck], sample) = match random.games() {
        None => (chances.map(percent), String::new()),
        Some(games) => (
            chances.map(|share| grouped((share * games as f64).round() as u64)),
            format!(" of {} games", grouped(games as u64)),
        ),
    };
    let moves = random.moves();
    format!("within {moves} moves, wins {wins}, loses {loses}, gets stuck {gets_stuck}{sample}")
}

/// Only what is impossible is 0%, and only what is certain is 100%.
fn percent(share: f64) -> String {
    match 100.0 * share {
        0.0 => "0%".to_owned(),
        _ if share == 1.0 => "100%".to_owned(),
        percent @ ..0.001 => format!("{percent:.1e}%"),
        percent @ ..0.1 => format!("{percent:.3}%"),
        percent @ ..=99.9 => format!("{percent:.1}%"),
        _ => "over 99.9%".to_owned(),
    }
}

#[deny(clippy::wildcard_enum_match_arm)]
fn idle(level: &Level, analysis: &Analysis, is_stopped: bool) -> String {
    let start = level.start();
    let name = |part: IdlePart| {
        let (row, column) = part.cell();
        let what = match part.kind() {
            PartKind::Wall => "wall at".to_owned(),
            PartKind::Tile(tile) => format!("{} at", tile.word()),
            PartKind::ThinWall => {
                let sides = ["above", "below", "left of", "right of"];
                format!("thin wall {}", part.side().map_or("at", |side| sides[side.index()]))
            }
            PartKind::Piece => {
                let colour = level.piece_at(&start, row, column).map(|it| level.colour_name(it));
                format!("{} piece at", printable(colour.unwrap_or_default()))
            }
            _ => unreachable!(),
        };
        format!("{what} {row},{column}")
    };
    let found = listed(analysis.idle_parts().map(name), "; ") + " (row,column from 0)";
    let advice = if is_stopped { "" } else { ": see --thorough" };
    let untested = format!("{} untested{advice}", grouped(analysis.idle_untested() as u64));
    match (analysis.idle_parts().len(), analysis.idle_untested()) {
        (0, 0) => "none: every part matters".to_owned(),
        (0, _) => format!("none found; {untested}"),
        (_, 0) => found,
        _ => format!("{found}; {untested}"),
    }
}

fn listed(items: impl ExactSizeIterator<Item = String>, separator: &str) -> String {
    let rest = items.len().saturating_sub(MOST_LISTED);
    let shown = Vec::from_iter(items.take(MOST_LISTED)).join(separator);
    if rest == 0 { shown } else { format!("{shown} and {rest} more") }
}
