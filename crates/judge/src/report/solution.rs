//! Shows why the expected answer is right: the solution step by step, or why there is none.

use crate::{Case, Locale, say};
use tiltwise_contest::Problem;
use tiltwise_core::level::{Level, Loss, Move, Position, Turn, letters};
use tiltwise_core::text::{Paint, add_side_by_side, rows};
use tiltwise_search::{Successor, Textbook};

struct Painter {
    level: Level,
    is_coins: bool,
    locale: Locale,
    paint: Paint,
}

/// Each section's title and body.
pub(super) fn sections(case: &Case, locale: Locale, paint: Paint) -> Vec<(String, String)> {
    let is_coins = case.variant.problem == Problem::TwoCoins;
    let painter = Painter { level: case.level(), is_coins, locale, paint };
    let Some(moves) = case.solution_without_limit() else { return painter.no_solution() };
    let title = match case.variant.limit.filter(|&limit| moves.len() > limit) {
        Some(limit) => say!(locale, "report.too-long", length = moves.len(), limit = limit),
        None => say!(locale, "report.solution", moves = letters(&moves)),
    };
    vec![(title, painter.steps(&moves))]
}

fn drops_both(turn: &Turn) -> bool {
    turn.position().pieces.is_empty() && turn.loss() != Some(Loss::Crash)
}

impl Painter {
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
        let mut sections = vec![(say!(locale, "report.no-solution"), self.first_moves())];
        // The first moves already show one that takes a single move.
        if let Some(moves) = near_miss.filter(|moves| moves.len() > 1) {
            let key = if self.is_coins { "report.only-both-fall" } else { "report.only-both-drop" };
            sections.push((say!(locale, key, moves = letters(&moves)), self.steps(&moves)));
        }
        sections.push((say!(locale, "report.search-ends"), ending + "\n"));
        sections
    }

    /// The board after each move from the start, and a line for what that move does.
    fn first_moves(&self) -> String {
        let start = self.level.start();
        let turns = Move::ALL.map(|direction| (direction, self.level.turn(&start, direction)));
        let boards =
            turns.iter().map(|(direction, turn)| (direction.to_string(), turn.position().clone()));
        let mut text = self.side_by_side([self.start()].into_iter().chain(boards));
        for (direction, turn) in &turns {
            let key = match (turn.loss(), self.is_coins) {
                (None, _) if *turn.position() == start => "report.nothing-moves",
                (None, _) => "report.goes-on",
                (Some(_), true) if drops_both(turn) => "report.both-fall",
                (Some(_), true) => "report.coins-meet",
                (Some(_), false) if drops_both(turn) => "report.both-drop",
                (Some(_), false) => "report.blue-drops",
            };
            text += &format!("{direction}: {}\n", say!(self.locale, key));
        }
        text
    }
}
