//! The languages that the judge can compile or run.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    Python,
    Cpp,
    C,
    Rust,
    Java,
    JavaScript,
}

impl Language {
    pub(super) fn of(file: &Path) -> Option<Language> {
        let extension = file.extension()?.to_str()?;
        Some(match extension.to_ascii_lowercase().as_str() {
            "py" => Language::Python,
            "c" if extension == "c" => Language::C,
            "c" | "cpp" | "cc" | "cxx" | "c++" => Language::Cpp,
            "rs" => Language::Rust,
            "java" => Language::Java,
            "js" | "cjs" | "mjs" => Language::JavaScript,
            _ => return None,
        })
    }

    /// The programs that can compile or run it, the best first.
    pub(super) fn tools(self) -> &'static [&'static str] {
        match self {
            Language::Python => &["python3", "pypy3", "python", "py"],
            Language::Cpp => &["g++", "clang++", "c++"],
            Language::C => &["gcc", "clang", "cc"],
            Language::Rust => &["rustc"],
            Language::Java => &["javac"],
            Language::JavaScript => &["node", "nodejs"],
        }
    }
}
