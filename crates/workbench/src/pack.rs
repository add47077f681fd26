//! The levels that a game or the page starts with.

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
pub struct OpenFile {
    /// What the page's menu calls it.
    pub name: String,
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
    let built_in = |name: &str, text: &str| {
        let levels = read_levels(text.as_bytes()).flatten().map(|level| level.to_string());
        json!({ "name": name, "levels": Vec::from_iter(levels), "source": "built-in" })
    };
    let own =
        |OpenFile { name, levels }| json!({ "name": name, "levels": levels, "source": "file" });
    let packs = file.map(own).into_iter().chain([
        built_in("Graded pack", BUILT_IN_PACK),
        built_in("Other rules", SAMPLES),
        built_in("Swarms", &MAZES.join("---\n")),
    ]);
    let opening = json!({
        "packs": Vec::from_iter(packs),
        "first": first,
        "presets": Preset::ALL.map(Preset::name),
        "templates": Template::NAMES,
    });
    opening.to_string().into_bytes()
}
