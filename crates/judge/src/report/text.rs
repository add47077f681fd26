//! Lays a report out for a terminal, with its boards as characters.

use super::Report;
use super::section::{Block, Section};
use crate::say;
use tiltwise_core::level::{Level, Position};
use tiltwise_core::text::{Paint, add_side_by_side, rows};

impl Report<'_> {
    pub fn text(&self, paint: Paint) -> String {
        let section = |Section { title, blocks }| {
            let mut text = title.map_or_else(String::new, |title| paint.bold(title) + "\n");
            let mut follows_boards = false;
            for (index, block) in blocks.iter().enumerate() {
                let is_boards = matches!(block, Block::FirstMoves(_));
                if follows_boards || is_boards && index > 0 {
                    text.push('\n');
                }
                text += &self.block(block, paint);
                follows_boards = is_boards;
            }
            text
        };
        Vec::from_iter(self.sections(paint).into_iter().map(section)).join("\n")
    }

    fn block(&self, block: &Block, paint: Paint) -> String {
        let level = || self.diagnosis().expect("only a failure has moves").judged.case.level();
        match block {
            Block::Words(line) | Block::Advice(line) => format!("{line}\n"),
            Block::Verbatim(lines) => lines.clone(),
            Block::Steps(moves) => {
                let level = level();
                let later =
                    (1..).zip(moves).scan(level.start(), |position, (number, &direction)| {
                        *position = level.play(position, direction).0;
                        Some((format!("{number}. {direction}"), position.clone()))
                    });
                self.beside_the_start(&level, later, paint)
            }
            Block::FirstMoves(moves) => {
                let level = level();
                let after = |direction| level.play(&level.start(), direction).0;
                let later = moves.iter().map(|it| (it.0.to_string(), after(it.0)));
                let mut text = self.beside_the_start(&level, later, paint);
                text.extend(moves.iter().map(|(direction, line)| format!("{direction}: {line}\n")));
                text
            }
        }
    }

    fn beside_the_start(
        &self,
        level: &Level,
        later: impl Iterator<Item = (String, Position)>,
        paint: Paint,
    ) -> String {
        let boards = [(say!(self.locale, "report.start"), level.start())].into_iter().chain(later);
        let draw = |(label, position)| (label, rows(level, &position, paint));
        let mut text = String::new();
        add_side_by_side(&mut text, &Vec::from_iter(boards.map(draw)), level.width(), paint);
        text
    }
}
