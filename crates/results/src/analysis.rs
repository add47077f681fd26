//! The result of `analyze`.

use serde::Serialize;
use serde_json::value::RawValue;
use tiltwise_core::format::Named;
use tiltwise_core::level::letters;
use tiltwise_design::{Analysis, Findings, IdlePart, Mechanic, PartKind, RandomPlay};
use tiltwise_search::Outcome;

use crate::{Answer, Size};

/// What is not known is left out, since `null` means that there is none.
#[derive(Serialize)]
pub struct AnalysisResult {
    #[serde(flatten)]
    answer: Answer,
    #[serde(flatten)]
    size: Option<Size>,
    #[serde(flatten)]
    par: Option<Par>,
    #[serde(flatten)]
    solutions: Option<Solutions>,
    #[serde(flatten)]
    play: Option<Play>,
    /// Only the depths that were finished.
    pub by_depth: Vec<u64>,
    /// Why the position is lost, if it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

#[derive(Serialize)]
struct Par {
    solvable: bool,
    length: Option<usize>,
    moves: Option<String>,
    uses: Vec<&'static str>,
}

#[derive(Serialize)]
struct Solutions {
    /// It may have any number of digits.
    shortest_solutions: Box<RawValue>,
    unique: bool,
}

#[derive(Serialize)]
struct Play {
    dead_positions: u64,
    first_dead_end: Option<String>,
    traps: Vec<usize>,
    random_play: RandomPlay,
    difficulty: Option<f64>,
    idle: Vec<Part>,
    idle_untested: usize,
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
    pub fn new(found: &Findings, most_idle: usize) -> Self {
        let (by_depth, solution) = (found.by_depth().to_vec(), found.par().solution());
        let answer = match found.unfinished() {
            None => Answer::Complete(()),
            Some(end) if *found.par() == Outcome::Unsolvable => Answer::unknown(end),
            Some(end) => end.into(),
        };
        let par = (!matches!(found.par(), Outcome::Unknown(_))).then(|| Par {
            solvable: solution.is_some(),
            length: solution.map(|solution| solution.moves().len()),
            moves: solution.map(|solution| letters(solution.moves())),
            uses: found.uses().map(Mechanic::word).collect(),
        });
        let solutions = found.shortest_solutions_decimal().map(|digits| Solutions {
            shortest_solutions: RawValue::from_string(digits).expect("digits are JSON"),
            unique: found.is_unique() == Some(true),
        });
        AnalysisResult {
            answer,
            size: found.positions().map(|positions| Size { positions, depth: by_depth.len() - 1 }),
            par,
            solutions,
            play: found.analysis().map(|analysis| play(analysis, most_idle)),
            by_depth,
            reason: None,
        }
    }

    /// Adds why the position is lost, unless `reason` must say which budget ran out.
    pub fn with_loss(self, loss: Option<String>) -> Self {
        let reason = loss.filter(|_| matches!(self.answer, Answer::Complete(())));
        AnalysisResult { reason, ..self }
    }
}

fn play(analysis: &Analysis, most_idle: usize) -> Play {
    let idle = analysis.idle_parts();
    Play {
        dead_positions: analysis.dead_positions(),
        first_dead_end: analysis.first_dead_end().map(letters),
        traps: analysis.traps().to_vec(),
        random_play: analysis.random_play().to_owned(),
        difficulty: analysis.difficulty(),
        idle_untested: analysis.idle_untested() + idle.len().saturating_sub(most_idle),
        idle: idle.take(most_idle).map(part).collect(),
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
