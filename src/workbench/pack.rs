//! The levels that a game or the page starts with.

use serde_json::{Value, json};

use super::job::MOST_REQUEST_BYTES;
use crate::design::Template;
use crate::format::read_levels;
use crate::level::{Level, Preset};

/// Generated levels for every preset, the shortest first, as the text of a `.tilt` pack.
pub(crate) const BUILT_IN_PACK: &str = include_str!("../../levels/graded.tilt");
const SAMPLES: &str = include_str!("../../web/samples.tilt");
const MAZES: [&str; 3] = [
    include_str!("../../levels/mazes/rooms.tilt"),
    include_str!("../../levels/mazes/tree.tilt"),
    include_str!("../../levels/mazes/network.tilt"),
];

#[derive(Default)]
pub(crate) struct Pack {
    /// What the page's menu calls it. [`BUILT_IN_PACK`] has none, as the menu always lists that.
    pub(crate) name: Option<String>,
    pub(crate) levels: Vec<Level>,
    /// The index of the level to start at.
    pub(crate) first: usize,
    /// The file as its author wrote it, if it holds one level and needs no flags to be read.
    pub(crate) text: Option<String>,
}

pub(super) fn menu_entry(level: &Level) -> Value {
    json!({ "title": level.title(), "text": level.to_string() })
}

/// The JSON that the page starts with when no file is opened.
pub fn opening() -> Vec<u8> {
    Pack::default().opening()
}

impl Pack {
    /// The JSON that the page starts with: its menu of levels, and the presets and templates.
    pub(crate) fn opening(&self) -> Vec<u8> {
        let built_in = |name: &str, text: &str| {
            let levels = read_levels(text.as_bytes()).flatten().map(|level| menu_entry(&level));
            json!({ "name": name, "levels": Value::from_iter(levels) })
        };
        let mut packs = vec![
            built_in("Graded pack", BUILT_IN_PACK),
            built_in("Other rules", SAMPLES),
            built_in("Swarms", &MAZES.join("---\n")),
        ];
        if let Some(name) = &self.name {
            let mut levels: Vec<_> = self.levels.iter().map(menu_entry).collect();
            // The page sends the text back as JSON, with escapes, in each request.
            if let Some(text) =
                self.text.as_deref().filter(|text| text.len() < MOST_REQUEST_BYTES / 2)
            {
                levels[0]["text"] = text.into();
            }
            packs.insert(0, json!({ "name": name, "levels": levels }));
        }
        let opening = json!({
            "shelves": packs,
            "first": self.first,
            "presets": Preset::ALL.map(Preset::name),
            "templates": Template::NAMES,
        });
        opening.to_string().into_bytes()
    }
}
