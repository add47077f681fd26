//! Holds `src/` to the shape that `CONTRIBUTING.md` describes. Code that only tests compile is exempt.
//!
//! It needs only the standard library, so it also runs without a build, from the root of the package:
//! `rustc --test --edition 2024 tests/architecture.rs -o target/architecture && target/architecture`

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

/// A folder may import only from those before it.
const FOLDERS: &str =
    "level model runtime format kernel search design gather contest render workbench results cli";

/// The segments of a Rust path. That of a module starts with `crate`.
type Path = Vec<String>;

#[derive(Default)]
struct Module {
    /// Whether it is declared with any kind of `pub`.
    visible: bool,
    tokens: Vec<String>,
    /// Every path in a `use` or in the code, as it is written.
    paths: Vec<Path>,
    /// What each name that a `use` binds stands for.
    imports: BTreeMap<String, Path>,
}

/// Words, `::` and single marks. Comments are dropped, and so is the content of literals.
fn tokenize(mut rest: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let past = |from: usize, end: &str| {
            rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
        };
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let hashes = rest[word..].bytes().take_while(|&byte| byte == b'#').count();
        let is_raw = matches!(&rest[..word], "r" | "br") && rest[word + hashes..].starts_with('"');
        let (length, keep) = match first {
            '/' if rest.starts_with("//") => (past(0, "\n"), false),
            '/' if rest.starts_with("/*") => (past(2, "*/"), false),
            _ if is_raw => (past(word + hashes + 1, &format!("\"{}", "#".repeat(hashes))), false),
            '"' => {
                let mut at = 1;
                while rest.as_bytes()[at] != b'"' {
                    at += if rest.as_bytes()[at] == b'\\' { 2 } else { 1 };
                }
                (at + 1, false)
            }
            '\'' if rest.starts_with("'\\") => (past(3, "'"), false),
            '\'' if rest.chars().nth(2) == Some('\'') => (past(1, "'"), false),
            ':' if rest.starts_with("::") => (2, true),
            _ => (word.max(first.len_utf8()), !first.is_whitespace()),
        };
        if keep {
            tokens.push(rest[..length].to_owned());
        }
        rest = &rest[length..];
    }
    tokens
}

/// How many tokens the item, statement or field at the start of `tokens` has.
fn item_length(tokens: &[String]) -> usize {
    let (mut depth, mut is_item) = (0, false);
    for (at, token) in tokens.iter().enumerate() {
        match token.as_str() {
            "fn" | "impl" | "struct" | "enum" | "type" | "const" | "static" | "let" => {
                is_item = true
            }
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth == 0 => return at,
            "}" if depth == 1 => return at + 1,
            ")" | "]" | "}" => depth -= 1,
            ";" if depth == 0 => return at + 1,
            "," if depth == 0 && !is_item => return at + 1,
            _ => {}
        }
    }
    tokens.len()
}

struct Crate(BTreeMap<Path, Module>);

impl Crate {
    /// Follows the `mod` declarations from `src/lib.rs`.
    fn load(read: &dyn Fn(&str) -> Option<String>) -> Crate {
        let mut source = Crate(BTreeMap::new());
        source.add(
            vec!["crate".into()],
            false,
            &tokenize(&read("src/lib.rs").expect("a crate root")),
            read,
        );
        source
    }

    fn real() -> Crate {
        Crate::load(&|file| fs::read_to_string(file).ok())
    }

    fn add(
        &mut self,
        name: Path,
        visible: bool,
        tokens: &[String],
        read: &dyn Fn(&str) -> Option<String>,
    ) {
        let test_only =
            ["#[cfg(test)]", "#[cfg(fuzzing)]", "#[cfg(any(test, fuzzing))]", "#[cfg(all(test"]
                .map(tokenize);
        let mut module = Module { visible, ..Module::default() };
        let mut rest = tokens;
        while !rest.is_empty() {
            if test_only.iter().any(|attribute| rest.starts_with(attribute)) {
                rest = &rest[item_length(rest)..];
            } else if rest[0] == "mod" {
                let child = [&name[..], &rest[1..2]].concat();
                let (file, length) = (child[1..].join("/"), item_length(rest));
                let body = if rest[2] == "{" {
                    rest[3..length - 1].to_vec()
                } else {
                    let text = read(&format!("src/{file}.rs"))
                        .or_else(|| read(&format!("src/{file}/mod.rs")));
                    tokenize(&text.unwrap_or_else(|| panic!("no file for src/{file}")))
                };
                self.add(
                    child,
                    module.tokens.last().is_some_and(|last| last == "pub" || last == ")"),
                    &body,
                    read,
                );
                rest = &rest[length..];
            } else {
                let is_use = rest[0] == "use";
                let is_path = rest.get(1).is_some_and(|next| next == "::");
                let length = if is_use || is_path {
                    module.add_paths(&rest[usize::from(is_use)..], &[], is_use)
                } else {
                    1
                };
                module.tokens.extend_from_slice(&rest[..length]);
                rest = &rest[length..];
            }
        }
        self.0.insert(name, module);
    }

    /// Spells from the crate's root a path that is written in `module`. One into another crate stays as it is.
    fn absolute(&self, module: &[String], path: &[String]) -> Path {
        let import = self.0[module]
            .imports
            .get(&path[0])
            .filter(|target| target[0] != path[0] || path.len() == 1);
        match (path[0].as_str(), import) {
            ("self", _) => [module, &path[1..]].concat(),
            ("super", _) => {
                let steps = path.iter().take_while(|segment| *segment == "super").count();
                [&module[..module.len() - steps], &path[steps..]].concat()
            }
            (_, Some(target))
                if target != path && (path.len() == 1 || !self.has_child(module, &path[0])) =>
            {
                self.absolute(module, &[target, &path[1..]].concat())
            }
            _ if self.has_child(module, &path[0]) => [module, path].concat(),
            _ => path.to_vec(),
        }
    }

    fn has_child(&self, module: &[String], name: &str) -> bool {
        self.0.contains_key(&[module, &[name.to_owned()]].concat())
    }

    /// The module that defines what an absolute path names, with re-exports followed.
    fn home(&self, path: &[String]) -> Option<Path> {
        let depth = (1..=path.len()).rev().find(|&depth| self.0.contains_key(&path[..depth]))?;
        let (module, rest) = path.split_at(depth);
        match rest.first() {
            Some(name) if self.0[module].imports.contains_key(name) => {
                self.home(&self.absolute(module, rest))
            }
            _ => Some(module.to_vec()),
        }
    }

    /// Each module below the root, with each path into this crate that it names.
    fn references(&self) -> impl Iterator<Item = (&Path, Path)> {
        let all = self.0.iter().flat_map(move |(name, module)| {
            module.paths.iter().map(move |path| (name, self.absolute(name, path)))
        });
        all.filter(|(name, path)| name.len() > 1 && path.len() > 1 && path[0] == "crate")
    }

    fn upward_imports(&self) -> BTreeSet<String> {
        let rank = |module: &Path| {
            let known = |folder| {
                FOLDERS.split(' ').position(|name| name == folder).expect("a folder in FOLDERS")
            };
            module.get(1).map(known)
        };
        let upward = self
            .references()
            .filter(|(name, path)| self.home(path).is_some_and(|home| rank(&home) > rank(name)));
        upward.map(|(name, path)| format!("{} uses {}", name.join("::"), path.join("::"))).collect()
    }

    /// Paths into another folder that pass its `mod.rs` by. The command may also use the crate's root.
    fn bypasses(&self) -> BTreeSet<String> {
        let is_bypass = |(name, path): &(&Path, Path)| {
            let is_deep = path
                .get(..3)
                .and_then(|inner| self.0.get(inner))
                .is_some_and(|inner| inner.visible);
            let is_from_root = !self.0.contains_key(&path[..2]) && name[1] != "cli";
            name[1] != path[1] && (is_deep || is_from_root)
        };
        let found = self.references().filter(is_bypass);
        found.map(|(name, path)| format!("{} uses {}", name.join("::"), path.join("::"))).collect()
    }

    /// The imports between siblings that lie on a circle. A module and its submodules count as one.
    fn circles(&self) -> BTreeSet<String> {
        let mut edges = BTreeMap::new();
        for (name, path) in self.references() {
            let Some(home) = self.home(&path) else { continue };
            if let Some(fork) = name.iter().zip(&home).position(|(ours, theirs)| ours != theirs) {
                let example = format!("{} uses {}", name.join("::"), path.join("::"));
                edges
                    .entry((name[..=fork].join("::"), home[..=fork].join("::")))
                    .or_insert(example);
            }
        }
        let leads = |start: &String, end: &String| {
            let (mut seen, mut open) = (BTreeSet::new(), vec![start]);
            while let Some(node) = open.pop() {
                open.extend(
                    edges
                        .keys()
                        .filter(|(from, to)| from == node && seen.insert(to))
                        .map(|(_, to)| to),
                );
            }
            seen.contains(end)
        };
        let on_circle = edges.iter().filter(|((from, to), _)| leads(to, from));
        on_circle.map(|((from, to), example)| format!("{from} -> {to} ({example})")).collect()
    }

    /// Where any of `phrases` is written, in the folders that `is_barred` picks.
    fn mentions(&self, phrases: &[&str], is_barred: fn(&str) -> bool) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        for (name, module) in
            self.0.iter().filter(|(name, _)| is_barred(name.get(1).map_or("", String::as_str)))
        {
            for (phrase, tokens) in phrases.iter().map(|phrase| (phrase, tokenize(phrase))) {
                let mut places = module.paths.iter().chain([&module.tokens]);
                if places.any(|place| place.windows(tokens.len()).any(|window| window == tokens)) {
                    found.insert(format!("{} has {phrase}", name.join("::")));
                }
            }
        }
        found
    }
}

impl Module {
    /// Notes the path, or the tree of a `use`, at the start of `tokens`. Returns how many tokens it has.
    fn add_paths(&mut self, tokens: &[String], prefix: &[String], is_use: bool) -> usize {
        let (mut path, mut at) = (prefix.to_vec(), 0);
        let token = |at: usize| tokens.get(at).map_or("", String::as_str);
        while token(at + 1) == "::" {
            path.push(tokens[at].clone());
            at += 2;
        }
        if is_use && token(at) == "{" {
            while token(at) != "}" && token(at + 1) != "}" {
                at += 1 + self.add_paths(&tokens[at + 1..], &path, true);
            }
            return at + if token(at) == "}" { 1 } else { 2 };
        }
        if token(at) != "self" {
            path.push(tokens[at].clone());
        }
        let is_renamed = is_use && token(at + 1) == "as";
        if is_use {
            self.imports.insert(
                if is_renamed { &tokens[at + 2] } else { &path[path.len() - 1] }.clone(),
                path.clone(),
            );
        }
        self.paths.push(path);
        at + if is_renamed { 3 } else { 1 }
    }
}

#[track_caller]
fn assert_none(faults: BTreeSet<String>) {
    assert!(faults.is_empty(), "\n{}\n", Vec::from_iter(faults).join("\n"));
}

#[test]
fn no_folder_imports_from_a_later_one() {
    assert_none(Crate::real().upward_imports());
}

#[test]
fn the_docs_list_the_folders_in_the_same_order() {
    let page = fs::read_to_string("CONTRIBUTING.md").unwrap();
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `src/")?.split('`').next());
    assert_eq!(rows.collect::<Vec<_>>().join(" "), FOLDERS);
}

#[test]
fn folders_are_used_only_through_their_mod_rs() {
    assert_none(Crate::real().bypasses());
}

#[test]
fn no_siblings_import_each_other_in_a_circle() {
    let source = Crate::real();
    assert_none(source.circles());
    // A glob would hide which siblings a module uses.
    assert_none(source.mentions(&["super::*"], |_| true));
}

#[test]
fn only_runtime_names_rayon() {
    assert_none(Crate::real().mentions(&["rayon"], |folder| folder != "runtime"));
}

#[test]
fn only_the_command_prints() {
    let printing = ["print!", "println!", "eprint!", "eprintln!", "dbg!", "io stdout", "io stderr"];
    assert_none(Crate::real().mentions(&printing, |folder| folder != "cli"));
}

#[test]
fn the_workbench_names_no_http_crate() {
    let crates = ["axum", "http::", "hyper", "hyper_util", "tokio", "futures_util"];
    assert_none(Crate::real().mentions(&crates, |folder| folder == "workbench"));
}

#[test]
fn the_checks_find_the_faults_of_a_made_up_crate() {
    let files = BTreeMap::from([
        (
            "src/lib.rs",
            "mod level; mod format; mod search; pub use search::solve; pub use level::Level;",
        ),
        (
            "src/level/mod.rs",
            "pub(crate) mod tile {} fn f() { crate::solve('\"'); /* crate::format::X */ }",
        ),
        ("src/format/mod.rs", "mod a; mod b; mod c; use a::{inner::{A as Renamed}, self};"),
        (
            "src/format/a.rs",
            "pub mod inner { use crate::format::b; } #[cfg(test)] mod tests { use crate::search; }",
        ),
        ("src/format/b.rs", "use super::{Renamed, c::C,}; const TEXT: &str = r#\"\" println!\"#;"),
        (
            "src/format/c.rs",
            "use crate::level; use std::io::{self, stdout}; struct C(level::tile::Tile);",
        ),
        (
            "src/search.rs",
            "use crate::level::Level; fn solve<'a>(level: &'a Level) { println!(); }",
        ),
    ]);
    let source = Crate::load(&|file| files.get(file).map(|text| text.to_string()));
    let upward = "crate::level uses crate::solve";
    assert_eq!(Vec::from_iter(source.upward_imports()), [upward]);
    assert_eq!(
        Vec::from_iter(source.bypasses()),
        ["crate::format::c uses crate::level::tile::Tile", upward]
    );
    let circles = [
        "crate::format::a -> crate::format::b (crate::format::a::inner uses crate::format::b)",
        "crate::format::b -> crate::format::a (crate::format::b uses crate::format::Renamed)",
        "crate::level -> crate::search (crate::level uses crate::solve)",
        "crate::search -> crate::level (crate::search uses crate::level::Level)",
    ];
    assert_eq!(Vec::from_iter(source.circles()), circles);
    let printing = source.mentions(&["println!", "io stdout"], |_| true);
    assert_eq!(
        Vec::from_iter(printing),
        ["crate::format::c has io stdout", "crate::search has println!"]
    );
}
