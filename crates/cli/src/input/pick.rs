//! Finds the levels that `--level` names.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;

use super::RawEntry;
use tiltwise_core::format::{Chunk, printable};
use tiltwise_design::parse_range;

/// A list may turn out to be a title, so its levels wait for the end of the file, up to this size.
const MOST_WAITING_BYTES: usize = 1 << 20;

/// What `--level` says. A lone number outranks a title that looks like one. A title outranks a list
/// that looks like it, and an exact title one in another letter case.
#[derive(Clone)]
pub(crate) struct Wanted {
    text: String,
    items: Vec<Item>,
}

/// One of the things between the commas.
#[derive(Clone)]
enum Item {
    Numbers(RangeInclusive<usize>),
    Title(String),
}

fn loosely(title: &str) -> String {
    printable(title).trim().nfkc().collect::<String>().to_lowercase()
}

impl Item {
    fn new(text: &str) -> Self {
        let range = parse_range(&text.replacen('-', "..", 1)).ok();
        let has_number = text.contains(|character: char| character.is_ascii_digit());
        let is_negative = text.trim_start().starts_with('-');
        match range.filter(|_| has_number && !is_negative) {
            Some(range) if text.trim_start().starts_with("..") => Item::Numbers(1..=*range.end()),
            Some(range) if *range.start() > 0 => Item::Numbers(range),
            _ => Item::Title(text.trim().to_owned()),
        }
    }

    /// The level that must exist: the last of a range, or the first if it has no end.
    fn needed(&self) -> String {
        match self {
            Item::Numbers(range) if *range.end() == usize::MAX => range.start().to_string(),
            Item::Numbers(range) => range.end().to_string(),
            Item::Title(title) => title.clone(),
        }
    }
}

impl Wanted {
    pub(super) fn new(text: &str) -> Self {
        Wanted { text: text.to_owned(), items: text.split(',').map(Item::new).collect() }
    }

    /// Whether it has the form of a range or a list, though it may still be a title.
    fn is_list(&self) -> bool {
        self.text.trim().parse::<usize>().is_err() && !matches!(self.items[..], [Item::Title(_)])
    }
}

/// The wanted levels of one input after another, each in its own order. If something that is named
/// is in none of them, an error follows.
pub(super) struct Picker<Inputs: Iterator> {
    inputs: Inputs,
    current: Option<Inputs::Item>,
    wanted: Wanted,
    /// For each item, whether some input has had it.
    is_met: Vec<bool>,
    /// Whether the last input's levels were picked as a list, and not as one level.
    pub(super) was_list: bool,
    ready: VecDeque<RawEntry>,
    search: Search,
    /// The last entry of the longest input, without its text.
    longest: Option<RawEntry>,
}

/// What is known of the input that is being read.
#[derive(Default)]
struct Search {
    listed: Vec<RawEntry>,
    listed_bytes: usize,
    loose_title: Option<RawEntry>,
}

impl<Inputs: Iterator<Item: Iterator<Item = RawEntry>>> Picker<Inputs> {
    pub(super) fn new(inputs: Inputs, wanted: Wanted) -> Self {
        Picker {
            inputs,
            current: None,
            is_met: vec![false; wanted.items.len()],
            wanted,
            was_list: false,
            ready: VecDeque::new(),
            search: Search::default(),
            longest: None,
        }
    }

    /// Ends the input with this level as the only one picked from it.
    fn settle_on(&mut self, entry: RawEntry) {
        self.is_met.iter_mut().for_each(|is_met| *is_met |= entry.chunk.is_ok());
        (self.current, self.search, self.was_list) = (None, Search::default(), false);
        self.ready.push_back(entry);
    }

    fn look_at(&mut self, entry: RawEntry) {
        let title = entry.chunk.as_ref().ok().and_then(Chunk::title);
        let (text, may_be_title) =
            (&self.wanted.text, self.search.listed_bytes <= MOST_WAITING_BYTES);
        let is_exact = match text.trim().parse::<usize>() {
            Ok(number) => number == entry.number,
            Err(_) => may_be_title && title.as_ref() == Some(text),
        };
        if is_exact || entry.chunk.is_err() {
            return self.settle_on(entry);
        }
        if self.longest.as_ref().is_none_or(|longest| longest.number < entry.number) {
            let (file, chunk) = (entry.file.clone(), Err(String::new()));
            self.longest = Some(RawEntry { file, chunk, new_title: None, ..entry });
        }
        let title = title.as_deref().map(loosely);
        if may_be_title && self.search.loose_title.is_none() && title == Some(loosely(text)) {
            self.search.loose_title = Some(entry);
        } else if self.search.loose_title.is_none() && self.is_listed(entry.number, title) {
            self.search.listed_bytes += entry.bytes() + size_of::<RawEntry>();
            self.search.listed.push(entry);
            if self.search.listed_bytes > MOST_WAITING_BYTES {
                self.ready.extend(self.search.listed.drain(..));
            }
        }
    }

    fn is_listed(&mut self, number: usize, loose_title: Option<String>) -> bool {
        let mut is_listed = false;
        for (item, is_met) in self.wanted.items.iter().zip(&mut self.is_met) {
            let (has_it, is_enough) = match item {
                Item::Numbers(range) => {
                    (range.contains(&number), [number, usize::MAX].contains(range.end()))
                }
                Item::Title(title) => (loose_title == Some(loosely(title)), true),
            };
            is_listed |= has_it;
            *is_met |= has_it && is_enough;
        }
        is_listed
    }

    fn end_input(&mut self) {
        let Search { listed, loose_title, .. } = std::mem::take(&mut self.search);
        (self.current, self.was_list) = (None, self.wanted.is_list());
        match loose_title {
            Some(entry) => self.settle_on(entry),
            None => self.ready.extend(listed),
        }
    }

    /// The error for the first thing named that no input has had. It is given only once.
    fn miss(&mut self) -> Option<RawEntry> {
        let last = self.longest.take()?;
        let missing = self.wanted.items.iter().zip(&self.is_met).find(|item| !item.1)?.0.needed();
        let name = if self.is_met.contains(&true) || self.wanted.items.len() == 1 {
            &missing
        } else {
            &self.wanted.text
        };
        let cause = format!(
            "there is no level `{}`: give a title, a number from 1 to {}, or a list such as 1,3..5",
            printable(name),
            last.number
        );
        Some(RawEntry { chunk: Err(cause), number: missing.parse().unwrap_or(1), ..last })
    }
}

impl<Inputs: Iterator<Item: Iterator<Item = RawEntry>>> Iterator for Picker<Inputs> {
    type Item = RawEntry;

    fn next(&mut self) -> Option<RawEntry> {
        while self.ready.is_empty() {
            if self.current.is_none() {
                let Some(input) = self.inputs.next() else { return self.miss() };
                self.current = Some(input);
            }
            match self.current.as_mut().and_then(Iterator::next) {
                Some(entry) => self.look_at(entry),
                None => self.end_input(),
            }
        }
        self.ready.pop_front()
    }
}
