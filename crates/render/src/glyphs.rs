//! The built-in font, Noto Sans.

use std::sync::LazyLock;

use ttf_parser::Face;

pub(crate) static FACES: LazyLock<[Face; 2]> = LazyLock::new(|| {
    [notosans::REGULAR_TTF, notosans::BOLD_TTF]
        .map(|bytes| Face::parse(bytes, 0).expect("the built-in fonts are sound"))
});

pub(crate) fn is_built_in(character: char) -> bool {
    character.is_control() || FACES[0].glyph_index(character).is_some()
}

#[cfg(test)]
mod tests {
    use ttf_parser::name_id::{COPYRIGHT_NOTICE, LICENSE, TRADEMARK};

    #[test]
    fn the_notices_state_what_the_font_files_state() {
        for face in &*super::FACES {
            for id in [COPYRIGHT_NOTICE, TRADEMARK, LICENSE] {
                let names = face.names().into_iter().filter(|name| name.name_id == id);
                let statement = names.filter_map(|name| name.to_string()).next().unwrap();
                assert!(include_str!("../../../NOTICES.txt").contains(&statement), "{statement}");
            }
        }
    }
}
