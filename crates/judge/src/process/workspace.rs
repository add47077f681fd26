//! An entry's files, and the temporary folder in which copies of them are built.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::java;
use crate::language::Language;

#[derive(Clone)]
pub struct SourceFile {
    /// Its path among the entry's files. It has only plain names, so it cannot lead out of a folder.
    pub name: PathBuf,
    pub text: Vec<u8>,
}

/// What an entrant wrote.
pub struct Sources {
    pub language: Language,
    /// The file that starts the program.
    pub main: SourceFile,
    /// The modules and headers that it may use.
    pub others: Vec<SourceFile>,
}

impl Sources {
    /// A program that prints 1.
    pub(super) fn printing_one(language: Language) -> Sources {
        let (name, text) = match language {
            Language::Python => ("one.py", "import collections; print(1)"),
            Language::Cpp => ("one.cpp", "#include <cstdio>\nint main() { std::puts(\"1\"); }"),
            Language::C => ("one.c", "#include <stdio.h>\nint main() { puts(\"1\"); }"),
            Language::Rust => ("one.rs", "fn main() { print!(\"1\") }"),
            Language::Go => {
                ("one.go", "package main; import \"fmt\"; func main() { fmt.Print(1) }")
            }
            Language::Java => (
                "One.java",
                "class One { public static void main(String[] a) { System.out.print(1); } }",
            ),
            Language::Kotlin => ("one.kt", "fun main() = print(1)"),
            Language::CSharp => {
                ("one.cs", "class One { static void Main() { System.Console.Write(1); } }")
            }
            Language::JavaScript => ("one.js", "console.log(1)"),
        };
        let main = SourceFile { name: name.into(), text: text.into() };
        Sources { language, main, others: Vec::new() }
    }
}

pub(super) fn temporary_folder() -> io::Result<TempDir> {
    let made = tempfile::Builder::new().prefix("tiltwise-").tempdir();
    made.map_err(|error| io::Error::other(format!("cannot use the temporary folder: {error}")))
}

pub(super) struct Workspace {
    folder: TempDir,
    /// The copies, the main file first. Each has its full path.
    pub(super) files: Vec<SourceFile>,
    /// The main file's own name.
    pub(super) original: String,
}

impl Workspace {
    /// `language` is `None` for an executable.
    pub(super) fn new(
        main: &SourceFile,
        others: &[SourceFile],
        language: Option<Language>,
    ) -> io::Result<Workspace> {
        let original = main.name.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut workspace = Workspace { folder: temporary_folder()?, files: Vec::new(), original };
        for (index, file) in [main].into_iter().chain(others).enumerate() {
            let SourceFile { mut name, mut text } = file.clone();
            // Alone, it gets a name that suits every compiler, and that hides no module.
            let mut stem = (index == 0 && others.is_empty()).then(|| "Main".to_owned());
            if language == Some(Language::Java) {
                // Comments in another encoding, and a byte order mark, would be errors.
                let source = encoding_rs::UTF_8.decode(&text).0.into_owned();
                (stem, text) = (java::public_class(&source).or(stem), source.into());
            }
            if let Some(stem) = stem {
                let ending = name.extension().unwrap_or_default().to_ascii_lowercase();
                name = name.with_file_name(stem).with_extension(ending);
            }
            let name = workspace.path("src").join(name);
            // Two versions of a Java class ask for one name.
            if !name.exists() {
                fs::create_dir_all(name.parent().expect("it is in a folder"))?;
                fs::write(&name, &text)?;
                workspace.files.push(SourceFile { name, text });
            }
        }
        Ok(workspace)
    }

    pub(super) fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The place for something that the build makes.
    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    pub(super) fn main(&self) -> &SourceFile {
        &self.files[0]
    }

    /// A tool's messages, with the user's files in place of the copies.
    pub(super) fn with_original_names(&self, messages: &[u8]) -> Vec<u8> {
        let main = &self.main().name;
        let copy = main.file_name().unwrap_or_default().to_string_lossy();
        let folders = [main.with_file_name(""), self.path("src").join(""), "./src/".into()];
        let mut renamed = Vec::new();
        for chunk in messages.utf8_chunks() {
            let without =
                |text: String, folder: &PathBuf| text.replace(&*folder.to_string_lossy(), "");
            let text = folders.iter().fold(chunk.valid().to_owned(), without);
            renamed.extend(text.replace(&*copy, &self.original).bytes());
            renamed.extend(chunk.invalid());
        }
        renamed
    }
}
