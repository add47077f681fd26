//! Messages for people, from one catalogue for each language.
//!
//! A catalogue is a JSON object from keys to texts. In a text, `{name}` stands for a value, and
//! `{name|move|moves}` for a number with its noun in the singular or the plural.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::OnceLock;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Locale {
    #[default]
    En,
    Ko,
}

/// The catalogues of one part of the program. Each is parsed when it is first used.
pub struct Messages {
    /// In the order of [`Locale`].
    pub json: [&'static str; 2],
    parsed: [OnceLock<BTreeMap<String, String>>; 2],
}

impl Messages {
    pub const fn new(english: &'static str, korean: &'static str) -> Self {
        Messages { json: [english, korean], parsed: [OnceLock::new(), OnceLock::new()] }
    }

    pub fn catalogue(&self, locale: Locale) -> &BTreeMap<String, String> {
        let parse = || serde_json::from_str(self.json[locale as usize]).expect("it is valid");
        self.parsed[locale as usize].get_or_init(parse)
    }

    /// A value is never searched for names, so a user's text stays as it is.
    pub fn text(&self, locale: Locale, key: &str, values: &[(&str, &dyn Display)]) -> String {
        let mut parts = self.catalogue(locale)[key].split(['{', '}']);
        let mut text = parts.next().unwrap_or_default().to_owned();
        while let (Some(field), Some(after)) = (parts.next(), parts.next()) {
            let mut words = field.split('|');
            let name = words.next();
            let value = values.iter().find(|value| Some(value.0) == name);
            let value = value.expect("each name has its value").1.to_string();
            let noun = words.nth(usize::from(value != "1")).map(|noun| format!(" {noun}"));
            text.extend([&value, &noun.unwrap_or_default(), after]);
        }
        text
    }
}
