//! What Java needs: its heap held to the limit, and the right names for files and classes.

use std::fs;
use std::io;
use std::path::Path;
use std::process::Command;

use crate::limits::Limits;

/// Every JVM reads this variable, however it is started. Its command line overrides it.
const OPTIONS_VARIABLE: &str = "JAVA_TOOL_OPTIONS";

/// How a class file spells the name `main`, and the type of that method.
const MAIN_MARKS: [&[u8]; 2] = [b"\x01\x00\x04main", b"([Ljava/lang/String;)V"];

/// The user's own options come last, and so prevail.
fn options(limits: Limits) -> String {
    let heap = (limits.memory >> 20).clamp(16, 1 << 20) * 3 / 4;
    let own = std::env::var(OPTIONS_VARIABLE).unwrap_or_default();
    format!("-Xmx{heap}m {own}").trim_end().to_owned()
}

/// Left to itself, the heap would grow past the limit before it is collected.
pub(super) fn limit_heap(command: &mut Command, limits: Limits) {
    command.env(OPTIONS_VARIABLE, options(limits));
}

/// Removes the line in which Java says that it has read the options.
pub(super) fn drop_notice(stderr: &mut Vec<u8>, limits: Limits) {
    let notice = format!("Picked up {OPTIONS_VARIABLE}: {}", options(limits));
    if let Some(rest) = stderr.strip_prefix(notice.as_bytes()) {
        *stderr = rest.trim_ascii_start().to_vec();
    }
}

/// The source with a space for each comment, literal and outermost block.
fn outline(source: &str) -> String {
    let (mut outline, mut rest, mut depth) = (String::new(), source, 0usize);
    while let Some(character) = rest.chars().next() {
        let skipped = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((open, close)) = skipped.into_iter().find(|pair| rest.starts_with(pair.0)) {
            rest = after(&rest[open.len()..], close, open == close);
            outline.push(' ');
            continue;
        }
        depth += usize::from(character == '{');
        outline.push(if depth == 0 { character } else { ' ' });
        depth = depth.saturating_sub(usize::from(character == '}'));
        rest = &rest[character.len_utf8()..];
    }
    outline
}

fn after<'a>(text: &'a str, close: &str, has_escapes: bool) -> &'a str {
    let mut characters = text.char_indices();
    while let Some((index, character)) = characters.next() {
        if let Some(rest) = text[index..].strip_prefix(close) {
            return rest;
        }
        if has_escapes && character == '\\' {
            characters.next();
        }
    }
    ""
}

/// The public class, whose name the file must have.
pub(super) fn public_class(source: &str) -> Option<String> {
    let outline = outline(source);
    let is_break = |character: char| !character.is_alphanumeric() && !"_$".contains(character);
    let words = outline.split(is_break).filter(|word| !word.is_empty());
    let is_kind = |word: &&str| matches!(*word, "class" | "interface" | "enum" | "record");
    let mut from_kind =
        words.skip_while(|&word| word != "public").skip_while(|word| !is_kind(word));
    from_kind.nth(1).map(str::to_owned)
}

/// The full name of the compiled class that has a `main` method; `preferred` if several have.
pub(super) fn main_class(classes: &Path, preferred: &str) -> io::Result<Option<String>> {
    let mut found = Vec::new();
    let mut folders = vec![(classes.to_owned(), String::new())];
    while let Some((folder, package)) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if path.is_dir() {
                folders.push((path, format!("{package}{name}.")));
                continue;
            }
            let code = fs::read(&path)?;
            if MAIN_MARKS.iter().all(|mark| code.windows(mark.len()).any(|part| part == *mark)) {
                found.push((name != preferred, format!("{package}{name}")));
            }
        }
    }
    Ok(found.into_iter().min().map(|best| best.1))
}

#[cfg(test)]
mod tests {
    use super::public_class;

    #[test]
    fn the_public_class_is_found_past_comments_literals_and_other_classes() {
        let source = r#"package a.b; // public class Old {
            /* public class Older { */
            class Helper { public class Inner {} char c = '}'; String s = "\"} public class No"; }
            public final class 구슬_2<T> { }"#;
        assert_eq!(public_class(source).as_deref(), Some("구슬_2"));
        assert_eq!(public_class("class Main { public static class Inner {} }"), None);
        assert_eq!(public_class("public class /* never closed"), None);
    }
}
