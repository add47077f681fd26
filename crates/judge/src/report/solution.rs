//! Shows why the expected answer is right: the solution step by step, or why there is none.

use crate::{Case, Locale, say};
use tiltwise_contest::Problem;
use tiltwise_core::level::{Colour, Level, Loss, Move, PiecePath, Position, Status, Turn, letters};
use tiltwise_core::text::{Paint, add_side_by_side, rows};
use tiltwise_search::{Successor, Textbook};

struct Painter {
    level: Level,
    is_coins: bool,
    locale: Locale,
    paint: Paint,
}

/// Each section's title and body. A clue has already `shown` so many moves from the start.
pub(super) fn sections(
    case: &Case,
    shown: usize,
    locale: Locale,
    paint: Paint,
) -> Vec<(String, String)> {
    let painter = Painter::new(case, locale, paint);
    let Some(moves) = case.solution_without_limit() else {
        return painter.no_solution().split_off(usize::from(shown == Move::ALL.len()));
    };
    if moves.len() == 1 && shown > 0 {
        return Vec::new();
    }
    let title = match case.variant.limit.filter(|&limit| moves.len() > limit) {
        Some(limit) => say!(locale, "report.too-long", length = moves.len(), limit = limit),
        None => say!(locale, "report.solution", moves = letters(&moves)),
    };
    vec![(title, painter.steps(&moves))]
}

/// The board before and after each of these moves from the start, if there are any.
pub(super) fn moves(case: &Case, moves: &[Move], locale: Locale, paint: Paint) -> Option<String> {
    (!moves.is_empty()).then(|| Painter::new(case, locale, paint).first_moves(moves))
}

fn drops_both(turn: &Turn) -> bool {
    turn.position().pieces.is_empty() && turn.loss() != Some(Loss::Crash)
}

impl Painter {
    fn new(case: &Case, locale: Locale, paint: Paint) -> Painter {
        let is_coins = case.variant.problem == Problem::TwoCoins;
        Painter { level: case.level(), is_coins, locale, paint }
    }

    fn side_by_side(&self, boards: impl Iterator<Item = (String, Position)>) -> String {
        let draw = |(label, position)| (label, rows(&self.level, &position, self.paint));
        let mut text = String::new();
        add_side_by_side(
            &mut text,
            &Vec::from_iter(boards.map(draw)),
            self.level.width(),
            self.paint,
        );
        text
    }

    fn start(&self) -> (String, Position) {
        (say!(self.locale, "report.start"), self.level.start())
    }

    fn steps(&self, moves: &[Move]) -> String {
        let later = (1..).zip(moves).scan(self.level.start(), |position, (number, &direction)| {
            *position = self.level.play(position, direction).0;
            Some((format!("{number}. {direction}"), position.clone()))
        });
        self.side_by_side([self.start()].into_iter().chain(later))
    }

    fn no_solution(&self) -> Vec<(String, String)> {
        let (locale, mut search) = (self.locale, Textbook::new(&self.level, Move::ALL));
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
            1 => say!(locale, "report.one-position"),
            count => say!(locale, "report.positions", count = count),
        };
        let mut sections = vec![(say!(locale, "report.no-solution"), self.first_moves(&Move::ALL))];
        // The first moves already show one that takes a single move.
        if let Some(moves) = near_miss.filter(|moves| moves.len() > 1) {
            let key = if self.is_coins { "report.only-both-fall" } else { "report.only-both-drop" };
            sections.push((say!(locale, key, moves = letters(&moves)), self.steps(&moves)));
        }
        sections.push((say!(locale, "report.search-ends"), ending + "\n"));
        sections
    }

    /// The board after each move from the start, and a line for what that move does.
    fn first_moves(&self, moves: &[Move]) -> String {
        let start = self.level.start();
        let turns = Vec::from_iter(moves.iter().map(|&it| (it, self.level.turn(&start, it))));
        let boards =
            turns.iter().map(|(direction, turn)| (direction.to_string(), turn.position().clone()));
        let mut text = self.side_by_side([self.start()].into_iter().chain(boards));
        for (direction, turn) in &turns {
            text += &format!("{direction}: {}\n", say!(self.locale, self.what_happens(turn)));
        }
        text
    }

    fn what_happens(&self, turn: &Turn) -> &'static str {
        let stays = |path: &PiecePath| path.from() == path.to();
        let staying = turn.paths().iter().find(|path| stays(path));
        // The one behind would have gone on to the other's cell.
        let follows = |(path, other): (&PiecePath, &PiecePath)| match *path.cells() {
            [.., before, last] => (2 * last.0 - before.0, 2 * last.1 - before.1) == other.to(),
            _ => false,
        };
        let paths = turn.paths();
        match (turn.status(), self.is_coins) {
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
}
