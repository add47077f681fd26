//! Surveys under any rules, on the graph of positions.

use super::{Engine, Tally, Visit, Wanted};
use crate::design::crew::Crew;
use crate::design::graph::{Explorer, Grade};
use crate::design::template::{Ground, Hand, Template, arrangements};
use crate::level::{Piece, Position, Tile};
use crate::runtime::Stop;

/// Searches from all starts of a hand at once, then backwards from the wins.
pub(super) struct General<'a> {
    template: &'a Template,
    /// Of every start, hand by hand.
    grades: Vec<Grade>,
}

/// The starts of a hand, with the layout's own pieces.
fn starts(ground: &Ground, hand: &Hand) -> impl Iterator<Item = Vec<Piece>> {
    arrangements(hand, &ground.free).map(|mut pieces| {
        pieces.extend(ground.level.pieces());
        pieces.sort_unstable();
        pieces
    })
}

impl<'a> General<'a> {
    pub(super) fn new(template: &'a Template) -> Self {
        General { template, grades: Vec::new() }
    }
}

impl Engine for General<'_> {
    fn solve(&mut self, ground: &Ground, tally: &mut Tally, crew: &Crew) -> Result<bool, Stop> {
        self.grades.clear();
        let all = self.template.starts(ground.free.len()).and_then(|all| usize::try_from(all).ok());
        let held = all.unwrap_or(usize::MAX).saturating_mul(size_of::<Grade>());
        let crew = &crew.less(held)?;
        self.grades.try_reserve_exact(held / size_of::<Grade>()).map_err(|_| Stop::Memory)?;
        for hand in self.template.hands(ground.free.len()) {
            let first = arrangements(&hand, &ground.free).next().expect("the hand fits");
            let level = ground.with_start(&first);
            let positions = starts(ground, &hand).map(|pieces| Position::new(pieces, vec![]));
            let mut explorer = Explorer::new(&level, positions, crew)?;
            while explorer.advance()? {}
            let graph = explorer.into_graph();
            self.grades.extend(&graph.grades(crew)?[graph.layer(0)]);
        }
        self.grades.iter().for_each(|&grade| tally.add(grade, 1));
        Ok(true)
    }

    fn each(
        &self,
        ground: &Ground,
        wanted: &Wanted,
        visit: Visit,
        crew: &Crew,
    ) -> Result<(), Stop> {
        let mut grades = self.grades.iter().enumerate();
        for hand in self.template.hands(ground.free.len()) {
            for (pieces, (number, &grade)) in starts(ground, &hand).zip(&mut grades) {
                if number % (1 << 16) == 0 {
                    crew.check()?;
                }
                if let Some(length) = grade.length().filter(|_| wanted.accepts(grade)) {
                    visit(length, &|| pieces.clone());
                }
            }
        }
        Ok(())
    }
}

/// For layouts with too many starts. It searches from one board, and grades those positions that
/// the template and the kit could have made too.
pub(in crate::design) struct Nearby<'a> {
    template: &'a Template,
    most_positions: usize,
    starts: Vec<(Grade, Vec<Piece>)>,
}

impl<'a> Nearby<'a> {
    pub(in crate::design) fn new(template: &'a Template, most_positions: usize) -> Self {
        Nearby { template, most_positions, starts: Vec::new() }
    }
}

impl Engine for Nearby<'_> {
    fn solve(&mut self, ground: &Ground, tally: &mut Tally, crew: &Crew) -> Result<bool, Stop> {
        const MOST_STARTS: usize = 4096;
        self.starts.clear();
        let level = &ground.level;
        let mut explorer = Explorer::new(level, [level.start()], crew)?;
        let mut is_whole = false;
        while !is_whole && explorer.graph().len() <= self.most_positions {
            is_whole = !explorer.advance()?;
        }
        if explorer.graph().first_win().is_none() {
            return Ok(true);
        }
        // A search that was cut short still holds every shortest solution of its own start.
        let mut grades = explorer.graph().grades(crew)?;
        grades.truncate(if is_whole { MOST_STARTS } else { 1 });
        let is_loose = |piece: &&Piece| {
            level.tile(piece.cell) == Tile::Floor
                && self.template.floor().binary_search(&piece.cell).is_ok()
        };
        let pinned = |pieces: &[Piece]| -> Vec<Piece> {
            pieces.iter().filter(|piece| !is_loose(piece)).copied().collect()
        };
        let own_pinned = pinned(level.pieces());
        for (number, &grade) in grades.iter().enumerate().filter(|it| *it.1 != Grade::NO_WIN) {
            let Position { pieces, spent, .. } = explorer.position(number);
            let is_complete = spent.is_empty() && pieces.len() == level.pieces().len();
            if is_complete && pinned(&pieces) == own_pinned {
                tally.add(grade, 1);
                self.starts.push((grade, pieces));
            }
        }
        Ok(true)
    }

    fn each(&self, _: &Ground, wanted: &Wanted, visit: Visit, _: &Crew) -> Result<(), Stop> {
        for (grade, pieces) in self.starts.iter().filter(|start| wanted.accepts(start.0)) {
            visit(grade.length().expect("an accepted start wins"), &|| pieces.clone());
        }
        Ok(())
    }
}
