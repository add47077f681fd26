//! The machine's fonts, for text that the built-in font cannot draw. A page in a browser has none.

use std::sync::{Arc, LazyLock};

use resvg::usvg::fontdb::{Database, ID, Source, Style, Weight};
use ttf_parser::Face;

use super::lettering::is_built_in;

/// Loaded at the first need, which a picture in the built-in font's scripts never has.
pub(crate) static DATABASE: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let (mut machine, mut database) = (Database::new(), Database::new());
    for bytes in [notosans::REGULAR_TTF, notosans::BOLD_TTF] {
        database.load_font_source(Source::Binary(Arc::new(bytes)));
    }
    database.set_sans_serif_family("Noto Sans");
    machine.load_system_fonts();
    // The first font that has a letter draws it, so those most like the built-in one go first.
    let mut faces = Vec::from_iter(machine.faces().filter(|face| has_outlines(&machine, face.id)));
    faces.sort_by_key(|face| {
        let name = &face.post_script_name;
        let is_sans = ["Sans", "Gothic"].iter().any(|word| name.contains(word));
        let weight = face.weight.0.abs_diff(Weight::NORMAL.0);
        (face.style != Style::Normal, weight, !is_sans, face.monospaced, name.len(), name)
    });
    for face in faces {
        database.push_face_info(face.clone());
    }
    Arc::new(database)
});

fn ask(database: &Database, id: ID, question: impl Fn(&Face) -> bool) -> bool {
    let answer = |bytes: &[u8], index| Face::parse(bytes, index).is_ok_and(|face| question(&face));
    database.with_face_data(id, answer) == Some(true)
}

/// A font of bitmaps, as some for emoji are, would draw nothing.
fn has_outlines(database: &Database, id: ID) -> bool {
    ask(database, id, |face| {
        let tables = face.tables();
        tables.sbix.is_none() && tables.cbdt.is_none()
    })
}

pub(crate) fn is_missing(letter: char) -> bool {
    let has_glyph = |face: &Face| face.glyph_index(letter).is_some();
    !is_built_in(letter) && !DATABASE.faces().any(|face| ask(&DATABASE, face.id, has_glyph))
}

/// `text` with U+FFFD for what no font has. At such a letter, resvg would stop looking for fonts.
pub(crate) fn drawable(text: &str) -> String {
    text.replace(is_missing, "\u{fffd}")
}
