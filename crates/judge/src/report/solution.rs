//! Shows why the expected answer is right: the solution step by step, or why there is none.

use super::section::{Block, Section};
use crate::{Case, Locale, say};
use tiltwise_contest::Problem;
use tiltwise_core::level::{Colour, Loss, Move, PiecePath, Status, Turn, letters};
use tiltwise_search::{Successor, Textbook};

/// A clue has already `shown` so many moves from the start.
pub(super) fn sections(case: &Case, shown: usize, locale: Locale) -> Vec<Section> {
    let Some(moves) = case.solution_without_limit() else {
        return no_solution(case, locale).split_off(usize::from(shown == Move::ALL.len()));
    };
    if moves.len() == 1 && shown > 0 {
        return Vec::new();
    }
    let title = match case.variant.limit.filter(|&limit| moves.len() > limit) {
        Some(limit) => say!(locale, "report.too-long", length = moves.len(), limit = limit),
        None => say!(locale, "report.solution", moves = letters(&moves)),
    };
    vec![Section::new(title, [Block::Steps(moves)])]
}

/// What each of these moves does from the start, if there are any.
pub(super) fn first_moves(case: &Case, moves: &[Move], locale: Locale) -> Option<Block> {
    let level = case.level();
    let describe = |&direction: &Move| {
        let turn = level.turn(&level.start(), direction);
        (direction, say!(locale, what_happens(&turn, is_coins(case))))
    };
    (!moves.is_empty()).then(|| Block::FirstMoves(moves.iter().map(describe).collect()))
}

fn is_coins(case: &Case) -> bool {
    case.variant.problem == Problem::TwoCoins
}

fn drops_both(turn: &Turn) -> bool {
    turn.position().pieces.is_empty() && turn.loss() != Some(Loss::Crash)
}

fn no_solution(case: &Case, locale: Locale) -> Vec<Section> {
    let level = case.level();
    let mut search = Textbook::new(&level, Move::ALL);
    let mut near_miss = None;
    while let Some(number) = search.front() {
        for (direction, successor) in search.expand() {
            if near_miss.is_none()
                && matches!(&successor, Successor::Loses(turn) if drops_both(turn))
            {
                near_miss = Some([search.moves_to(number), vec![direction]].concat());
            }
        }
    }
    let ending = match search.nodes().len() {
        1 => vec![Block::Words(say!(locale, "report.one-position"))],
        count => vec![
            Block::Words(say!(locale, "report.positions", count = count)),
            Block::Advice(say!(locale, "report.trace")),
        ],
    };
    let every_move = first_moves(case, &Move::ALL, locale);
    let mut sections = vec![Section::new(say!(locale, "report.no-solution"), every_move)];
    // The first moves already show one that takes a single move.
    if let Some(moves) = near_miss.filter(|moves| moves.len() > 1) {
        let key = if is_coins(case) { "report.only-both-fall" } else { "report.only-both-drop" };
        let title = say!(locale, key, moves = letters(&moves));
        sections.push(Section::new(title, [Block::Steps(moves)]));
    }
    sections.push(Section::new(say!(locale, "report.search-ends"), ending));
    sections
}

fn what_happens(turn: &Turn, is_coins: bool) -> &'static str {
    let stays = |path: &PiecePath| path.from() == path.to();
    let staying = turn.paths().iter().find(|path| stays(path));
    // The one behind would have gone on to the other's cell.
    let follows = |(path, other): (&PiecePath, &PiecePath)| match *path.cells() {
        [.., before, last] => (2 * last.0 - before.0, 2 * last.1 - before.1) == other.to(),
        _ => false,
    };
    let paths = turn.paths();
    match (turn.status(), is_coins) {
        (Status::Won, true) => "report.one-falls",
        (Status::Won, false) => "report.red-drops",
        (Status::Playing, _) if paths.iter().all(stays) => "report.nothing-moves",
        (Status::Playing, true) if staying.is_some() => "report.one-coin-stays",
        (Status::Playing, false) if paths.iter().zip(paths.iter().rev()).any(follows) => {
            "report.marbles-meet"
        }
        (Status::Playing, _) => match staying.map(PiecePath::colour) {
            Some(Colour::RED) => "report.red-is-still",
            Some(_) => "report.blue-is-still",
            None => "report.both-move",
        },
        (_, true) if drops_both(turn) => "report.both-fall",
        (_, true) => "report.coins-meet",
        (_, false) if drops_both(turn) => "report.both-drop",
        (_, false) => "report.blue-drops",
    }
}
