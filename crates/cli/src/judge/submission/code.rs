//! The source in a file of any form that pupils hand in.

use std::path::Path;

use serde_json::Value;

use super::files::has_ending;
use tiltwise_judge::process::SourceFile;
use tiltwise_judge::{Language, Sign, find_sign};

pub(super) const HEADERS: [&str; 4] = ["h", "hpp", "hh", "hxx"];
pub(super) const WRAPPED: [&str; 4] = ["ipynb", "txt", "html", "htm"];

/// An ending, and words that mark a text as that language. The first that is found decides.
const SIGNS: &[Sign] = &[
    ("cpp", &["using namespace", "std::", "#include <cstdio>", "#include<cstdio>", "bits/stdc++"]),
    ("c", &["#include"]),
    ("go", &["package main"]),
    ("rs", &["fn main("]),
    ("kt", &["fun main("]),
    ("cs", &["using System", "Console.ReadLine"]),
    ("java", &["void main("]),
    ("js", &["require(", "console.log("]),
    ("py", &["input(", "sys.stdin", "open(0)"]),
];

/// The file as a compiler would want it, under a name with its language's ending.
pub(super) fn source(name: &Path, bytes: Vec<u8>) -> Option<SourceFile> {
    if !has_ending(name, &WRAPPED) {
        return Some(SourceFile { name: name.to_owned(), text: bytes });
    }
    let (text, inner) = (encoding_rs::UTF_8.decode(&bytes).0, name.with_extension(""));
    let (ending, text) = if has_ending(name, &["ipynb"]) {
        ("py", notebook(&text)?)
    } else if Language::of(&inner).is_some() && has_ending(name, &["txt"]) {
        return Some(SourceFile { name: inner, text: text.into_owned().into() });
    } else {
        let text = if has_ending(name, &["txt"]) { text.into_owned() } else { typed_code(&text) };
        (find_sign(SIGNS, &text)?, text)
    };
    Some(SourceFile { name: name.with_extension(ending), text: text.into() })
}

/// The code cells, one after another, without the lines that are for Jupyter or a shell.
fn notebook(json: &str) -> Option<String> {
    let (notebook, mut code) = (serde_json::from_str::<Value>(json).ok()?, String::new());
    for cell in notebook["cells"].as_array()?.iter().filter(|cell| cell["cell_type"] == "code") {
        let parts =
            cell["source"].as_array().map_or(std::slice::from_ref(&cell["source"]), |it| it);
        let source = String::from_iter(parts.iter().filter_map(Value::as_str));
        let lines = source.lines().filter(|line| !line.starts_with(['%', '!']));
        code.extend(lines.flat_map(|line| [line, "\n"]));
    }
    Some(code)
}

/// What a pupil typed into a web page's editor: the blocks of code if there are any, and else all.
fn typed_code(html: &str) -> String {
    let blocks = html.split("<pre").skip(1).filter_map(|rest| rest.split_once("</pre>"));
    let code = String::from_iter(blocks.map(|block| typed_text(&format!("<pre{}", block.0))));
    if find_sign(SIGNS, &code).is_some() { code } else { typed_text(html) }
}

/// A browser would collapse the spaces, but a program needs them.
fn typed_text(html: &str) -> String {
    const NOT_TYPED: [&str; 4] = ["title", "h1", "style", "script"];
    const LINES: [&str; 5] = ["br", "p", "div", "pre", "li"];
    let mut pieces = html.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_tag = piece.starts_with(|it: char| it.is_ascii_alphabetic() || "/!".contains(it));
        let Some((tag, after)) = piece.split_once('>').filter(|_| is_tag) else {
            text.extend(["<", piece]);
            continue;
        };
        let name = tag.trim_start_matches('/').split([' ', '/', '\n']).next().unwrap_or_default();
        let name = name.to_lowercase();
        if LINES.contains(&&*name) {
            text.extend((name == "br" || !text.ends_with('\n')).then_some('\n'));
            text += after.trim_start_matches(['\r', '\n']);
        } else if tag.starts_with('/') || !NOT_TYPED.contains(&&*name) {
            text += after;
        }
    }
    html_escape::decode_html_entities(&text).replace('\u{a0}', " ").trim().to_owned() + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_code_keeps_its_lines_and_spaces() {
        let html = "<!DOCTYPE html><html><head><title>Task: Kim</title></head><body><h1>Task</h1>\n  \
            <div><p dir=\"ltr\">if a &lt; 1 and b < 2:<br />\n&nbsp; &nbsp; <span>input()</span></p>\n\
            <pre>x\n  y</pre></div></body></html>";
        assert_eq!(typed_text(html), "if a < 1 and b < 2:\n    input()\nx\n  y\n");
        let file = source("onlinetext.html".as_ref(), html.into()).unwrap();
        assert_eq!(file.name, Path::new("onlinetext.py"));
        assert_eq!(typed_code("<p>Mine:</p><pre class=x><code>input()</code></pre>"), "input()\n");
        assert!(source("onlinetext.html".as_ref(), "<p>Sorry, I was ill.</p>".into()).is_none());
    }
}
