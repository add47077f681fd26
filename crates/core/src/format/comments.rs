//! Carries a level's comments over to its rewritten `.tilt` text.

use std::collections::HashMap;

use super::lines::{Kind, Line, first_word, legend_parts};
use super::printable;
use super::readers::maze::brackets;
use super::readers::tilt::thin;

/// The line that a comment stands above.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) enum Anchor {
    /// The level's first line, whichever that is.
    Top,
    Key(String),
    Legend(char),
    Row(usize),
    End,
}

/// The comments of a level, as whole lines, under the anchors of its text in their order.
#[derive(Debug, Default)]
pub struct Comments(Vec<(Anchor, String)>);

/// Gives the anchors of a level's lines, in their order and without the blank ones.
#[derive(Default)]
struct Anchors {
    /// The last row, counted as in a grid with thin walls, where cells are in the odd rows.
    row: Option<usize>,
    is_thin: bool,
}

impl Anchors {
    fn next(&mut self, line: &Line) -> Anchor {
        let row = match (self.row, line.kind(), legend_parts(line.bare())) {
            (None, Kind::Setting, Some((character, _))) => return Anchor::Legend(character),
            (None, Kind::Setting, None) => {
                return Anchor::Key(first_word(line.bare()).0.to_lowercase());
            }
            (None, ..) => {
                self.is_thin = thin::starts(line);
                usize::from(!self.is_thin)
            }
            (Some(last), ..) => last + if self.is_thin { 1 } else { 2 },
        };
        Anchor::Row(*self.row.insert(row))
    }
}

/// The lines of a `.tilt` level, each with its anchor unless it is empty or a comment.
pub(super) fn anchored(tilt: &str) -> impl Iterator<Item = (Option<Anchor>, &str)> {
    let mut anchors = Anchors::default();
    tilt.lines().map(move |typed| {
        let line = Line::new(0, typed);
        let is_filled = !matches!(line.kind(), Kind::Blank | Kind::Divider | Kind::Fence);
        (is_filled.then(|| anchors.next(&line)), typed)
    })
}

impl Comments {
    pub fn of(written: &str) -> Self {
        let lines = || written.lines().map(|typed| (typed, Line::new(0, typed)));
        // In MATLAB's matrices, a semicolon starts a row.
        let first = || lines().map(|(_, line)| line).find(|line| line.kind() != Kind::Blank);
        if !lines().any(|(_, line)| line.is_comment())
            || first().is_some_and(|it| brackets::opens(&it))
        {
            return Comments::default();
        }
        // Where semicolons part the cells, a line of them is an empty row.
        let has_semicolons = lines().any(|(_, line)| {
            matches!(line.kind(), Kind::Row | Kind::Numbers) && line.text().contains(';')
        });
        let (mut anchored, mut waiting, mut anchors) =
            (Vec::new(), String::new(), Anchors::default());
        for (typed, line) in lines() {
            match line.kind() {
                Kind::Blank if !line.is_comment() || has_semicolons && line.bare().is_empty() => {}
                Kind::Blank => waiting += &(printable(typed.trim()) + "\n"),
                Kind::Divider | Kind::Fence => {}
                _ => {
                    if anchored.is_empty() {
                        anchored.push((Anchor::Top, std::mem::take(&mut waiting)));
                    }
                    anchored.push((anchors.next(&line), std::mem::take(&mut waiting)));
                }
            }
        }
        anchored.push((Anchor::End, waiting));
        Comments(anchored)
    }

    /// Puts each comment above the same line of `tilt` as before. If that is gone, it goes above
    /// the next that is left.
    pub fn put_into(&self, tilt: String) -> String {
        if self.0.is_empty() {
            return tilt;
        }
        let lines = Vec::from_iter(tilt.split_inclusive('\n'));
        let mut places = HashMap::from([(Anchor::Top, 0), (Anchor::End, lines.len())]);
        places.extend(anchored(&tilt).zip(0..).filter_map(|(line, place)| Some((line.0?, place))));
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

#[cfg(test)]
mod tests {
    use super::Comments;

    #[test]
    fn a_comment_keeps_its_row_when_thin_walls_come_and_go() {
        let plain = "goal: none\n\n; One\nR.\n; Two\n..\n";
        let thin = "goal: none\n\n+ + +\n; One\n R|.\n+ + +\n; Two\n . .\n+ + +\n";
        let bare = |text: &str| text.replace("; One\n", "").replace("; Two\n", "");
        assert_eq!(Comments::of(plain).put_into(bare(thin)), thin);
        assert_eq!(Comments::of(thin).put_into(bare(plain)), plain);
    }

    #[test]
    fn a_row_that_starts_with_a_semicolon_is_no_comment() {
        for written in ["[1 1\n; 0 1]", "1;1;0\n;;\n0;1;1", "R;.\n;\n.;r"] {
            assert_eq!(Comments::of(written).put_into("R\n".to_owned()), "R\n");
        }
    }
}
