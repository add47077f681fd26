//! The levels that a game or the page starts with.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::json;

use tiltwise_core::format::read_levels;
use tiltwise_core::level::Preset;
use tiltwise_design::Template;

/// Generated levels for every preset, the shortest first, as the text of a `.tilt` pack.
pub const BUILT_IN_PACK: &str = include_str!("../../../levels/graded.tilt");
const SAMPLES: &str = include_str!("../../../web/samples.tilt");
const MAZES: [&str; 3] = [
    include_str!("../../../levels/mazes/rooms.tilt"),
    include_str!("../../../levels/mazes/tree.tilt"),
    include_str!("../../../levels/mazes/network.tilt"),
];

/// The file that the server was started with.
#[derive(Hash)]
pub struct OpenFile {
    /// What the page's menu calls it.
    pub name: String,
    /// The comments above its first level.
    pub heading: String,
    /// The text of each level.
    pub levels: Vec<String>,
}

/// The JSON that the page starts with when no file is opened.
pub fn opening() -> Vec<u8> {
    opening_with(None, 0)
}

/// The JSON that the page starts with: its packs, the presets and the templates. `first` is the
/// index of the level to show, in the file or else in [`BUILT_IN_PACK`].
pub fn opening_with(file: Option<OpenFile>, first: usize) -> Vec<u8> {
    // The page names a built-in pack from its catalogue, by this id.
    let built_in = |id: &str, text: &str| {
        let levels = read_levels(text.as_bytes()).flatten().map(|level| level.to_string());
        json!({ "id": id, "name": "", "heading": "", "levels": Vec::from_iter(levels), "source": "built-in" })
    };
    // The page keeps edits under the id, so those of an older file never hide a newer one.
    let own = |file: OpenFile| {
        let mut hasher = DefaultHasher::new();
        file.hash(&mut hasher);
        let (id, OpenFile { name, heading, levels }) =
            (format!("file-{:x}", hasher.finish()), file);
        json!({ "id": id, "name": name, "heading": heading, "levels": levels, "source": "file" })
    };
    let packs = file.map(own).into_iter().chain([
        built_in("pack.graded", BUILT_IN_PACK),
        built_in("pack.samples", SAMPLES),
        built_in("pack.swarms", &MAZES.join("---\n")),
    ]);
    let opening = json!({
        "packs": Vec::from_iter(packs),
        "first": first,
        "presets": Preset::ALL.map(Preset::name),
        "templates": Template::NAMES,
    });
    opening.to_string().into_bytes()
}
