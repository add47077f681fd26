//! The cause and the fix of common failures to compile, as keys of messages.

use super::language::Language;
use super::source::has_no_code;

/// A name, such as that of a hint, and words of which a text has one if that name applies.
pub type Sign = (&'static str, &'static [&'static str]);

const IN_C_AND_CPP: &[Sign] = &[
    ("hint.precompiled-header", &["pch.h", "stdafx.h", "framework.h"]),
    ("hint.windows-header", &["conio.h", "windows.h", "Windows.h", "tchar.h", "crtdbg.h"]),
    ("hint.secure-functions", &["scanf_s", "printf_s", "gets_s", "open_s", "cpy_s", "cat_s"]),
    ("hint.all-headers", &["'bits/stdc++.h' file not found"]),
    ("hint.void-main", &["must return 'int'", "must return ‘int’"]),
];

/// The first name that applies to the text.
pub fn find(signs: &[Sign], text: &str) -> Option<&'static str> {
    signs.iter().find(|sign| sign.1.iter().any(|words| text.contains(words))).map(|sign| sign.0)
}

/// C's own headers all end in `.h`.
fn is_cpp(source: &str) -> bool {
    source.lines().map(str::trim).any(|line| {
        let header = line.strip_prefix("#include").and_then(|rest| rest.split_once('>'));
        line.starts_with("using namespace")
            || header.is_some_and(|(name, _)| !name.ends_with(".h") || name.contains("++"))
    })
}

pub fn for_compiler(language: Language, source: &[u8], output: &str) -> Option<&'static str> {
    match language {
        _ if matches!(source, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => Some("hint.wide-encoding"),
        _ if has_no_code(&String::from_utf8_lossy(source)) => Some("hint.no-code"),
        Language::Python if output.contains("utf-8") && str::from_utf8(source).is_err() => {
            Some("hint.python-encoding")
        }
        Language::C if is_cpp(&String::from_utf8_lossy(source)) => Some("hint.cpp-named-c"),
        Language::C | Language::Cpp => find(IN_C_AND_CPP, output),
        _ => None,
    }
}
