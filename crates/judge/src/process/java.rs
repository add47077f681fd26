//! What Java needs: its heap held to the limit, and the right names for files and classes.

use std::fs;
use std::io;
use std::path::Path;
use std::process::Command;

use crate::limits::Limits;
use crate::source::has_main;

/// The release from which `void main()` is a whole program.
pub(super) const SHORT_MAIN: u32 = 25;

/// Every JVM reads this variable, however it is started. Its command line overrides it.
const OPTIONS_VARIABLE: &str = "JAVA_TOOL_OPTIONS";

/// How a class file spells the name `main`, and the type that it must have before Java 25.
const MAIN_NAME: &[u8] = b"\x01\x00\x04main";
const MAIN_TYPE: &[u8] = b"([Ljava/lang/String;)V";

/// Left to itself, the heap would grow past the limit before it is collected. Unless the process is
/// confined, the user's own options come last, and so prevail.
pub(super) fn set_options(command: &mut Command, limits: Limits, is_confined: bool) {
    let heap = (limits.memory >> 20).clamp(16, 1 << 20) * 3 / 4;
    let more = match is_confined {
        true => "-Djava.io.tmpdir=. -XX:-UsePerfData".to_owned(),
        false => std::env::var(OPTIONS_VARIABLE).unwrap_or_default(),
    };
    command.env(OPTIONS_VARIABLE, format!("-Xmx{heap}m {more}").trim_end());
}

/// Removes the line in which Java says that it has read the options.
pub(super) fn drop_notice(stderr: &mut Vec<u8>) {
    if stderr.starts_with(format!("Picked up {OPTIONS_VARIABLE}: ").as_bytes()) {
        let end = stderr.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        stderr.drain(..end);
    }
}

/// The number of the release, from the settings that Java has printed.
pub(super) fn release(settings: &str) -> Option<u32> {
    let version = settings.split_once("java.specification.version = ")?.1;
    version.split_whitespace().next()?.rsplit('.').next()?.parse().ok()
}

/// Whether `main` stands outside any class.
pub(super) fn is_compact(source: &str) -> bool {
    has_main(&outline(source))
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
    let is_modifier = |word: &&str| {
        matches!(*word, "" | "final" | "abstract" | "strictfp" | "sealed" | "non" | "static")
    };
    let words = Vec::from_iter(outline.split(is_break).filter(|word| !is_modifier(word)));
    // From Java 25, a public method may stand outside any class too.
    words.windows(3).find_map(|words| match *words {
        ["public", "class" | "interface" | "enum" | "record", name] => Some(name.to_owned()),
        _ => None,
    })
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
            let has = |mark: &[u8]| code.windows(mark.len()).any(|part| part == mark);
            if has(MAIN_NAME) {
                found.push(((!has(MAIN_TYPE), name != preferred), format!("{package}{name}")));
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
        assert_eq!(public_class("public void main() {} record Pair(int a) {}"), None);
        assert_eq!(public_class("public class /* never closed"), None);
    }
}
