//! Carries a change of a level over to the text that its author wrote, line by line.

use std::collections::HashMap;

use super::comments::{Anchor, anchored};

/// The text `written`, with just those lines changed in which `before` and `after` differ. These
/// two are its level and the changed one, both as `Level` displays them.
///
/// The author's lines may not map onto those one to one, as with a preset that a key overrides. So
/// the caller must read the result, and check that it gives the changed level.
pub fn amended(written: &str, before: &str, after: &str) -> String {
    let only_anchored = |text| anchored(text).filter_map(|(anchor, line)| Some((anchor?, line)));
    let old: HashMap<_, _> = only_anchored(before).collect();
    let new: HashMap<_, _> = only_anchored(after).collect();
    let lines = Vec::from_iter(anchored(written));
    let anchors = || lines.iter().enumerate().filter_map(|(at, line)| Some((line.0.as_ref()?, at)));
    let places: HashMap<_, _> = anchors().collect();
    let first_place = |is_row: bool| {
        let mut like = anchors().filter(|it| !is_row || matches!(it.0, Anchor::Row(_)));
        like.next().map_or(lines.len(), |it| it.1)
    };

    // A new line follows the one that it follows in `after`, but a new first row stays in the grid.
    let mut inserted = vec![String::new(); lines.len() + 1];
    let (mut place, first_row) = (first_place(false), first_place(true));
    for (anchor, line) in only_anchored(after) {
        if matches!(anchor, Anchor::Row(_)) {
            place = place.max(first_row);
        }
        match places.get(&anchor) {
            Some(at) => place = at + 1,
            None if old.get(&anchor) != Some(&line) => inserted[place].extend([line, "\n"]),
            None => {}
        }
    }
    let mut text = String::new();
    for ((anchor, typed), above) in lines.iter().zip(&inserted) {
        let changed = anchor.as_ref().filter(|anchor| old.get(anchor) != new.get(anchor));
        let line = changed.map_or(Some(typed), |anchor| new.get(anchor));
        text += above;
        text.extend(line.into_iter().flat_map(|line| [line, "\n"]));
    }
    text + &inserted[lines.len()]
}
