//! Parts of a level that are legal, but most likely slips.

use std::collections::BTreeMap;

use super::{Cell, Collision, Colour, Condition, Level, Name, PieceKind, Preset, Tile};

impl Level {
    /// Doubts about how the level was read, such as grey pixels in its picture, and parts of the
    /// goal and the grid that are legal but most likely slips.
    pub fn warnings(&self) -> Vec<String> {
        let doubts = self.draft.doubts.0.iter().cloned();
        let slips = self.rules().goal.iter().filter_map(|&condition| self.slip(condition));
        doubts.chain(slips).chain(self.idle_kinds()).chain(self.unmatched_doors()).collect()
    }

    fn slip(&self, condition: Condition) -> Option<String> {
        match condition {
            // Some of ThinkFun's own cards have no blue piece.
            Condition::Keep(_) if self.rules().goal == Preset::ThinkFun.rules().goal => None,
            Condition::Clear(colour) | Condition::Keep(colour) | Condition::Join(colour)
                if self.pieces().iter().all(|piece| piece.colour != colour) =>
            {
                let name = self.colour_name(colour);
                Some(format!("the goal names {name}, but no piece is {name}"))
            }
            Condition::Clear(colour) if !self.may_lose(colour) => {
                let name = self.colour_name(colour);
                Some(format!(
                    "the goal clears {name}, but the grid has no hole or pit (a hole is a capital `O`)"
                ))
            }
            Condition::Cover if self.targets == 0 => {
                Some("the goal is `cover`, but the grid has no target".to_owned())
            }
            Condition::Collect if self.pickups == 0 => {
                Some("the goal is `collect`, but the grid has no pickup".to_owned())
            }
            _ => None,
        }
    }

    /// False only if no piece of the colour can leave the board.
    fn may_lose(&self, colour: Colour) -> bool {
        self.draft.may_have_an_exit()
            || self.rules().collision == Collision::Cancel
            || self.rules().is_kind(colour, PieceKind::Match)
    }

    /// A misspelt colour would otherwise leave its pieces ordinary without a word.
    fn idle_kinds(&self) -> impl Iterator<Item = String> {
        let is_idle = |colour| self.pieces().iter().all(|piece| piece.colour != colour);
        self.rules().kinds.iter().filter(move |entry| is_idle(entry.1)).map(|&(kind, colour)| {
            let name = self.colour_name(colour);
            format!("`{}` names {name}, but no piece is {name}", kind.key())
        })
    }

    /// One warning for each name that has doors but no button or key, or those but no door.
    #[doc(hidden)]
    pub fn unmatched_doors(&self) -> impl Iterator<Item = String> {
        // By name: its first tile, unless it has both kinds.
        let mut firsts = BTreeMap::<Name, _>::new();
        let is_door = |tile| matches!(tile, Tile::Door(_));
        for (cell, tile) in self.tiles() {
            let (Tile::Door(name) | Tile::Button(name) | Tile::Key(name)) = tile else { continue };
            let is_match = |first: &mut Cell| is_door(self.tile(*first)) != is_door(tile);
            firsts.entry(name).or_insert(Some(cell)).take_if(is_match);
        }
        firsts.into_iter().filter_map(|(name, first)| {
            let (row, column) = self.row_column(first?);
            let place = format!("at row {row}, column {column} (from 0)");
            let named = match self.name_text(name) {
                "" => "without a name".to_owned(),
                text => format!("named {text}"),
            };
            Some(match self.tile(first?) {
                Tile::Door(_) => {
                    format!("nothing opens the door {place}: the grid has no button or key {named}")
                }
                opener => {
                    let kind = if matches!(opener, Tile::Key(_)) { "key" } else { "button" };
                    format!("the {kind} {place} opens nothing: the grid has no door {named}")
                }
            })
        })
    }
}
