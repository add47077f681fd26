//! Holds the catalogues of messages to the code that uses them, and to each other.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::text::{Locale, Messages};

const SOURCE_ENDINGS: [&str; 3] = ["rs", "js", "html"];

fn source_in(path: &Path) -> String {
    let is_source = SOURCE_ENDINGS.iter().any(|it| path.extension() == Some(it.as_ref()));
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source_in(&entry.unwrap().path())).collect(),
        Err(_) if is_source => fs::read_to_string(path).unwrap(),
        Err(_) => String::new(),
    }
}

/// Panics unless each catalogue has just the keys that stand in quotes in the folders' code, and
/// each Korean text is translated and names the same values. The code puts together the keys of the
/// `composed` groups, so those need not stand in it.
pub fn check(messages: &Messages, folders: &[&str], composed: &[&str]) {
    let [english, korean] = [Locale::En, Locale::Ko].map(|locale| messages.catalogue(locale));
    let group = |key: &str| key.split('.').next().unwrap().to_owned();
    let groups = BTreeSet::from_iter(english.keys().map(|key| group(key)));
    let is_key = |text: &&str| {
        text.split_once('.').is_some_and(|(group, name)| {
            groups.contains(group)
                && !composed.contains(&group)
                && !["", "js", "css", "svg"].contains(&name)
                && name.bytes().all(|it| matches!(it, b'a'..=b'z' | b'-'))
        })
    };
    let source = String::from_iter(folders.iter().map(|folder| source_in(Path::new(folder))));
    let used = BTreeSet::from_iter(source.split('"').filter(is_key));
    let known = english.keys().filter(|key| !composed.contains(&group(key).as_str()));
    let known = BTreeSet::from_iter(known.map(String::as_str));
    assert_eq!(Vec::from_iter(used.symmetric_difference(&known)), [] as [&&str; 0]);

    assert!(english.keys().eq(korean.keys()), "the catalogues have different keys");
    let names = |text: &str| -> BTreeSet<String> {
        let fields = text.split(['{', '}']).skip(1).step_by(2);
        fields.map(|field| field.split('|').next().unwrap().to_owned()).collect()
    };
    for (key, text) in english {
        assert_eq!(names(text), names(&korean[key]), "{key}");
        assert!(korean[key].contains(|letter| ('가'..='힣').contains(&letter)), "{key}");
    }
}
