//! The label and the colour that tie a portal to its partner, and a door to its buttons and keys.

use std::collections::HashSet;

use super::theme::{Rgb, colour_named, rgb};

/// Apart from each other, and as far as may be from the pieces' standard colours.
const HUES: [u32; 8] =
    [0x0f9b8e, 0xd6409f, 0xe0700f, 0x7474e8, 0x6a9a12, 0x1190c4, 0x9b45c4, 0xa5714b];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NameLook {
    pub colour: Rgb,
    /// A few ASCII letters or digits, so never markup. Empty for no name.
    pub label: String,
}

impl NameLook {
    pub(crate) const NONE: NameLook = NameLook { colour: rgb(0xb9810f), label: String::new() };

    /// The look of each of these names, which are in lower case. No two have the same label.
    pub fn all(names: &[String]) -> Vec<NameLook> {
        let is_label =
            |text: &str| text.len() <= 2 && text.bytes().all(|it| it.is_ascii_alphanumeric());
        // A name that is short enough is its own label, and no other name may take that.
        let mut taken: HashSet<String> =
            names.iter().filter(|name| is_label(name)).cloned().collect();
        let mut number = 0;
        let look = |name: &String| {
            let beginnings = [1, 2].map(|length| name.get(..length).filter(|it| is_label(it)));
            let numbers = std::iter::repeat_with(|| {
                number += 1;
                number.to_string()
            });
            let mut labels = beginnings.into_iter().flatten().map(str::to_owned).chain(numbers);
            let label = match is_label(name) {
                true => name.to_owned(),
                false => labels.find(|it| taken.insert(it.clone())).expect("numbers never run out"),
            };
            let colour = colour_named(name).unwrap_or_else(|| hue(&label));
            NameLook { colour, label: label.to_ascii_uppercase() }
        };
        names.iter().map(look).collect()
    }
}

/// It depends on the label alone, so a name keeps its colour while others come and go in an editor.
fn hue(label: &str) -> Rgb {
    // Letters start at the first hue and numbers at the fourth, as an editor gives letters to doors
    // and numbers to portals.
    let place = |byte: u8| usize::from(if byte.is_ascii_digit() { byte + 2 } else { byte - 1 });
    let turn = label.bytes().map(place).sum::<usize>() % HUES.len();
    rgb(HUES[turn])
}
