//! The little that the judge reads in an entry's source.

/// What starts a line that is a comment, or a part of one, in one of the languages.
const COMMENTS: [&str; 4] = ["//", "/*", "*", "#"];

fn code(source: &str) -> impl Iterator<Item = &str> {
    let is_comment = |line: &str| {
        let is_directive = ["#include", "#define", "#pragma"].iter().any(|it| line.starts_with(it));
        COMMENTS.iter().any(|start| line.starts_with(start)) && !is_directive
    };
    let lines = source.trim_start_matches('\u{feff}').lines().map(str::trim);
    lines.filter(move |line| !line.is_empty() && !is_comment(line))
}

pub(crate) fn has_no_code(source: &str) -> bool {
    code(source).next().is_none()
}

/// Whether a source in a language that starts at `main` defines one.
pub fn has_main(source: &str) -> bool {
    let is_definition = |line: &str| {
        let Some((before, _)) = line.split_once('(') else { return false };
        matches!(
            before.rsplit([' ', '\t', '{', '}', ';']).find(|it| !it.is_empty()),
            Some("main" | "Main")
        )
    };
    code(source).flat_map(|line| line.split_inclusive(')')).any(|part| {
        is_definition(part) && !part.contains("new Main") && !part.contains("public Main")
    })
}

/// The name of a file of input, such as `input.txt`, that the source has in quotes.
pub(crate) fn input_file(source: &str) -> Option<&str> {
    let mut literals = code(source).flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2));
    literals.find(|text| {
        let name = text.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
        [".txt", ".in", ".inp"].iter().any(|ending| name.ends_with(ending))
            && !["out", "log", "debug", "result"].iter().any(|word| name.contains(word))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_are_neither_code_nor_the_name_of_a_file() {
        assert!(has_no_code("\u{feff}# to do\n\n/* later\n * maybe\n */\n"));
        assert!(!has_no_code("#include <cstdio>\n"));
        assert_eq!(input_file("# open('a.txt')\nopen('output.txt', 'w')"), None);
        assert_eq!(input_file("freopen(\"data/1.in\", \"r\", stdin);"), Some("data/1.in"));
    }
}
