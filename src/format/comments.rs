//! Carries a level's comments over to its rewritten `.tilt` text.

use std::collections::HashMap;

use super::lines::{Kind, Line, first_word, legend_parts};
use super::printable;

/// The line that a comment stands above.
#[derive(Debug, PartialEq, Eq, Hash)]
enum Anchor {
    /// The level's first line, whichever that is.
    Top,
    Key(String),
    Legend(char),
    Row(usize),
    End,
}

/// The comments of a level, as whole lines, under the anchors of its text in their order.
#[derive(Debug, Default)]
pub(crate) struct Comments(Vec<(Anchor, String)>);

/// The anchor of a line that is not blank. `rows` counts the rows so far.
fn anchor(line: &Line, rows: &mut usize) -> Anchor {
    match legend_parts(line.bare()) {
        _ if *rows > 0 || line.kind() != Kind::Setting => {
            *rows += 1;
            Anchor::Row(*rows)
        }
        Some((character, _)) => Anchor::Legend(character),
        None => Anchor::Key(first_word(line.bare()).0.to_lowercase()),
    }
}

impl Comments {
    pub(crate) fn of(written: &str) -> Self {
        let lines = || written.lines().map(|typed| (typed, Line::new(0, typed)));
        if !lines().any(|(_, line)| line.is_comment()) {
            return Comments::default();
        }
        // Where semicolons part the cells, a line of them is an empty row.
        let has_semicolons =
            lines().any(|(_, line)| line.kind() == Kind::Row && line.text().contains(';'));
        let (mut anchored, mut waiting, mut rows) = (Vec::new(), String::new(), 0);
        for (typed, line) in lines() {
            match line.kind() {
                Kind::Blank if !line.is_comment() || has_semicolons && line.bare().is_empty() => {}
                Kind::Blank => waiting += &(printable(typed.trim()) + "\n"),
                Kind::Divider | Kind::Fence => {}
                _ => {
                    if anchored.is_empty() {
                        anchored.push((Anchor::Top, std::mem::take(&mut waiting)));
                    }
                    anchored.push((anchor(&line, &mut rows), std::mem::take(&mut waiting)));
                }
            }
        }
        anchored.push((Anchor::End, waiting));
        Comments(anchored)
    }

    /// Puts each comment above the same line of `tilt` as before. If that is gone, it goes above
    /// the next that is left.
    pub(crate) fn put_into(&self, tilt: String) -> String {
        if self.0.is_empty() {
            return tilt;
        }
        let (lines, mut rows) = (Vec::from_iter(tilt.split_inclusive('\n')), 0);
        let mut places = HashMap::from([(Anchor::Top, 0), (Anchor::End, lines.len())]);
        for (place, line) in lines.iter().enumerate().filter(|(_, line)| **line != "\n") {
            places.insert(anchor(&Line::new(0, line.trim_end()), &mut rows), place);
        }
        let (mut above, mut waiting) = (vec![String::new(); lines.len() + 1], String::new());
        for (anchor, comments) in &self.0 {
            waiting += comments;
            if let Some(&place) = places.get(anchor) {
                above[place] += &std::mem::take(&mut waiting);
            }
        }
        let lines = lines.into_iter().chain([""]);
        above.iter().zip(lines).flat_map(|(comments, line)| [comments, line]).collect()
    }
}
