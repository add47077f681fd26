//! What the judge says to people, from one catalogue for each language.
//!
//! A catalogue is a JSON object from keys to texts. In a text, `{name}` stands for a value.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::LazyLock;

type Catalogue = BTreeMap<String, String>;

/// In the order of [`Locale`].
static CATALOGUES: LazyLock<[Catalogue; 2]> = LazyLock::new(|| {
    [include_str!("en.json"), include_str!("ko.json")]
        .map(|json| serde_json::from_str(json).expect("a catalogue is valid"))
});

#[derive(Clone, Copy, Debug)]
pub enum Locale {
    En,
    Ko,
}

/// The text of a key in a locale, with the values that it names: `say!(locale, key, name = value)`.
#[macro_export]
macro_rules! say {
    ($locale:expr, $key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $locale.text($key, &[$((stringify!($name), &$value)),*])
    };
}

impl Locale {
    /// A value is never searched for names, so a user's text stays as it is.
    pub fn text(self, key: &str, values: &[(&str, &dyn Display)]) -> String {
        let mut parts = CATALOGUES[self as usize][key].split(['{', '}']);
        let mut text = parts.next().unwrap_or_default().to_owned();
        while let (Some(name), Some(after)) = (parts.next(), parts.next()) {
            let value = values.iter().find(|value| value.0 == name);
            text += &format!("{}{after}", value.expect("each name has its value").1);
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::fs;
    use std::path::Path;

    use super::*;

    fn source_in(path: &Path) -> String {
        match fs::read_dir(path) {
            Ok(entries) => entries.map(|entry| source_in(&entry.unwrap().path())).collect(),
            Err(_) if path.extension().unwrap() == "rs" => fs::read_to_string(path).unwrap(),
            Err(_) => String::new(),
        }
    }

    #[test]
    fn each_catalogue_has_just_the_keys_that_the_code_uses() {
        let source = ["src", "../cli/src/judge"].map(Path::new).map(source_in).concat();
        let groups = ["build", "class", "guess", "hint", "report", "verdict"];
        let is_key = |text: &&str| {
            text.split_once('.').is_some_and(|(group, name)| {
                groups.contains(&group)
                    && !name.is_empty()
                    && name.bytes().all(|it| matches!(it, b'a'..=b'z' | b'-'))
            })
        };
        let used: BTreeSet<&str> = source.split('"').filter(is_key).collect();
        for catalogue in &*CATALOGUES {
            let known: BTreeSet<&str> = catalogue.keys().map(String::as_str).collect();
            assert_eq!(Vec::from_iter(used.symmetric_difference(&known)), [] as [&&str; 0]);
        }
    }

    #[test]
    fn each_korean_text_is_translated_and_names_the_same_values() {
        let names = |text: &str| -> BTreeSet<String> {
            text.split(['{', '}']).skip(1).step_by(2).map(str::to_owned).collect()
        };
        let [english, korean] = &*CATALOGUES;
        for (key, text) in english {
            assert_eq!(names(text), names(&korean[key]), "{key}");
            assert!(korean[key].contains(|letter| ('가'..='힣').contains(&letter)), "{key}");
        }
    }

    #[test]
    fn each_guess_asks_a_question() {
        let mut texts = CATALOGUES.iter().flatten();
        assert_eq!(texts.find(|it| it.0.starts_with("guess") && !it.1.contains('?')), None);
    }
}
