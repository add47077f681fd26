//! The result of `analyze`.

use serde::Serialize;
use serde_json::value::RawValue;
use tiltwise_core::format::Named;
use tiltwise_core::level::letters;
use tiltwise_design::{Analysis, IdlePart, PartKind, RandomPlay};

#[derive(Serialize)]
pub struct AnalysisResult {
    positions: u64,
    depth: usize,
    length: Option<usize>,
    moves: Option<String>,
    /// It may have any number of digits.
    shortest_solutions: Box<RawValue>,
    unique: bool,
    dead_positions: u64,
    first_dead_end: Option<String>,
    traps: Vec<usize>,
    random_play: RandomPlay,
    difficulty: Option<f64>,
    idle: Vec<Part>,
    idle_untested: usize,
    pub by_depth: Vec<u64>,
    /// Why the position is lost, if it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Serialize)]
struct Part {
    part: &'static str,
    row: usize,
    column: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    side: Option<char>,
}

impl AnalysisResult {
    /// Idle parts past `most_idle` count as untested.
    pub fn new(analysis: &Analysis, most_idle: usize) -> Self {
        let (idle, solutions) = (analysis.idle_parts(), analysis.shortest_solutions_decimal());
        AnalysisResult {
            positions: analysis.positions(),
            depth: analysis.depth(),
            length: analysis.length(),
            moves: analysis.solution().map(letters),
            shortest_solutions: RawValue::from_string(solutions).expect("digits are JSON"),
            unique: analysis.is_unique(),
            dead_positions: analysis.dead_positions(),
            first_dead_end: analysis.first_dead_end().map(letters),
            traps: analysis.traps().to_vec(),
            random_play: analysis.random_play().to_owned(),
            difficulty: analysis.difficulty(),
            idle_untested: analysis.idle_untested() + idle.len().saturating_sub(most_idle),
            idle: idle.take(most_idle).map(part).collect(),
            by_depth: analysis.by_depth().to_vec(),
            reason: None,
        }
    }
}

#[deny(clippy::wildcard_enum_match_arm)]
fn part(idle: IdlePart) -> Part {
    let part = match idle.kind() {
        PartKind::Wall => "wall",
        PartKind::ThinWall => "thin-wall",
        PartKind::Piece => "piece",
        PartKind::Tile(tile) => tile.word(),
        _ => unreachable!(),
    };
    let (row, column) = idle.cell();
    Part { part, row, column, side: idle.side().map(|side| side.letter()) }
}
