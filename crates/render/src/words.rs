//! Rules, goals and endings in the words of a player.

use std::collections::BTreeSet;

use super::replay::Ending;
use tiltwise_core::level::{Collision, Condition, Edge, Level, Motion, Move, Tile, counted};

pub fn direction_name(direction: Move) -> &'static str {
    ["Up", "Down", "Left", "Right"][direction.index()]
}

/// The goal, such as "Get red off the board, keep blue on it.", and then the [`notes`].
pub fn describe_goal(level: &Level) -> String {
    notes(level).iter().fold(goal_sentence(level), |line, note| line + " " + note)
}

/// The most lines that a picture gives to [`describe_goal`]. Only a very long goal is cut short.
pub(crate) fn goal_lines(level: &Level) -> usize {
    3 + 3 * notes(level).len() / 2
}

/// A sentence for each rule of the level that a player could not guess from its goal.
pub(crate) fn notes(level: &Level) -> Vec<&'static str> {
    let mut tiles = BTreeSet::new();
    tiles.extend(
        level.tiles().map(|entry| entry.1).filter(|it| !matches!(it, Tile::Floor | Tile::Wall)),
    );
    let has = |wanted: fn(Tile) -> bool| tiles.iter().copied().any(wanted);
    let (wraps, has_portals) =
        (level.rules().edge == Edge::Wrap, has(|tile| matches!(tile, Tile::Portal(_))));
    let may_loop = (wraps || has_portals) && level.rules().motion == Motion::Slide;
    let has_doors = has(|tile| matches!(tile, Tile::Door(_)));
    let (has_buttons, has_keys) =
        (has(|tile| matches!(tile, Tile::Button(_))), has(|tile| matches!(tile, Tile::Key(_))));
    let notes = [
        (wraps, "Pieces wrap around the edges."),
        (has(|tile| tile == Tile::Outside), "Gaps in the board count as its edge."),
        (has_portals, "A portal leads to its twin."),
        (may_loop, "A piece that slides for ever is gone."),
        (
            has(|tile| matches!(tile, Tile::OneWay(_))),
            "Arrows let pieces in only the way they point.",
        ),
        (
            has(|tile| matches!(tile, Tile::Spike(_))),
            "Spikes take a piece head-on, and block any other.",
        ),
        (
            has(|tile| matches!(tile, Tile::Gate | Tile::ShutGate)),
            "A gate lets one piece through, then shuts.",
        ),
        (has_doors && has_buttons, "A piece resting on a button holds its doors open."),
        (has_doors && has_keys, "A key opens its doors from the next move on."),
        (has_doors && !has_buttons && !has_keys, "A door is a wall once no piece is on it."),
        (!has_doors && (has_buttons || has_keys), "Buttons and keys do nothing here."),
    ];
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
}

#[deny(clippy::wildcard_enum_match_arm)]
fn goal_sentence(level: &Level) -> String {
    let rules = level.rules();
    let (mut cleared, mut kept, mut phrases) = (Vec::new(), Vec::new(), Vec::<String>::new());
    for &condition in &rules.goal {
        match condition {
            Condition::Clear(colour) => cleared.push(level.colour_name(colour)),
            Condition::Keep(colour) => kept.push(level.colour_name(colour)),
            Condition::Left(0) => phrases.push("get every piece off the board".into()),
            Condition::Left(1) if rules.collision == Collision::Merge => {
                phrases.push("end with a single piece".into());
            }
            Condition::Left(1) => phrases.push("leave exactly one piece on the board".into()),
            Condition::Left(n) => phrases.push(format!("leave exactly {n} pieces on the board")),
            Condition::Cover => phrases.push("cover every target".into()),
            Condition::Collect => phrases.push("take every pickup".into()),
            Condition::Never => phrases.push("explore: there is no goal".into()),
            _ => unreachable!(),
        }
    }
    if !cleared.is_empty() {
        phrases.insert(0, format!("get {} off the board", listed(&cleared)));
    }
    if !kept.is_empty() {
        let board = if cleared.is_empty() { "the board" } else { "it" };
        phrases.push(format!("keep {} on {board}", listed(&kept)));
    }
    phrases.extend(rules.limit.map(|limit| format!("in at most {}", counted(limit, "move"))));
    let mut sentence = phrases.join(", ") + ".";
    sentence[..1].make_ascii_uppercase();
    sentence
}

/// How the pieces move, as a sentence.
#[deny(clippy::wildcard_enum_match_arm)]
pub fn describe_rules(level: &Level) -> String {
    let rules = level.rules();
    let motion = match rules.motion {
        Motion::Slide => "slide as far as they can",
        Motion::Step => "step one cell",
        _ => unreachable!(),
    };
    let edge = match rules.edge {
        // The goal's line tells of a wrapping edge.
        Edge::Wall | Edge::Wrap => None,
        Edge::Fall => Some("fall off the edge"),
        _ => unreachable!(),
    };
    let collision = match rules.collision {
        Collision::Block => None,
        Collision::Merge => Some("merge with their like"),
        Collision::Crash => Some("must not collide"),
        _ => unreachable!(),
    };
    let parts: Vec<_> = [Some(motion), edge, collision].into_iter().flatten().collect();
    format!("All pieces {}.", listed(&parts))
}

/// How a game ended after `played` moves.
pub fn describe_ending(level: &Level, ending: Ending, played: usize) -> String {
    match ending {
        Ending::Won if played == 0 => "Won at the start".to_owned(),
        Ending::Won => format!("Solved in {}", counted(played, "move")),
        Ending::Lost(loss) => format!("Lost: {}", level.describe_loss(loss)),
        Ending::OutOfMoves => format!("Out of moves: the limit is {played}"),
    }
}

fn listed(parts: &[&str]) -> String {
    match parts {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => parts.concat(),
    }
}
