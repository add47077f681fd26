//! The languages that the judge can compile or run.

use std::path::Path;

/// For messages.
pub const ENDINGS: &str = ".py, .cpp, .c, .java, .kt, .js, .go, .cs, .rs";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    Cpp,
    C,
    Rust,
    Go,
    Java,
    Kotlin,
    CSharp,
    JavaScript,
}

impl Language {
    pub const COUNT: usize = Language::JavaScript as usize + 1;

    pub fn of(file: &Path) -> Option<Language> {
        let extension = file.extension()?.to_str()?;
        Some(match extension.to_ascii_lowercase().as_str() {
            "py" => Language::Python,
            "c" if extension == "c" => Language::C,
            "c" | "cpp" | "cc" | "cxx" | "c++" => Language::Cpp,
            "rs" => Language::Rust,
            "go" => Language::Go,
            "java" => Language::Java,
            "kt" => Language::Kotlin,
            "cs" => Language::CSharp,
            "js" | "cjs" | "mjs" => Language::JavaScript,
            _ => return None,
        })
    }

    /// Whether it runs as machine code, and so needs no allowance for a slow language.
    pub fn is_native(self) -> bool {
        matches!(self, Language::C | Language::Cpp | Language::Rust | Language::Go)
    }
}
