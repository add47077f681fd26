//! Times whole runs of `tiltwise` beside the yardsticks, checks that the answers agree, and prints
//! the ratios as Markdown.
//!
//!     cargo bench --bench speed [-- [--against PROGRAM] large largest baseline kinds pieces ordinary contest peers]

mod contest;
mod inner;
mod large;
mod ordinary;
mod other;
mod peers;
mod process;

use std::process::ExitCode;

const SECTIONS: [&str; 8] =
    ["large", "largest", "baseline", "kinds", "pieces", "ordinary", "contest", "peers"];

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    if let ["--inner", job @ ..] = &words[..] {
        inner::run(job);
        return ExitCode::SUCCESS;
    }
    let (other, words) = match &words[..] {
        ["--against", program, rest @ ..] => (other::Other(Some(program.into())), rest),
        all => (other::Other(None), all),
    };
    if let Some(unknown) = words.iter().find(|word| !SECTIONS.contains(word)) {
        eprintln!("there is no section `{unknown}`: the sections are {}", SECTIONS.join(", "));
        return ExitCode::from(2);
    }
    for section in if words.is_empty() { &SECTIONS[..] } else { words } {
        match *section {
            "large" => large::large(&other),
            "largest" => large::largest(&other),
            "baseline" => large::baseline(),
            "kinds" => large::kinds(&other),
            "pieces" => large::pieces(),
            "ordinary" => ordinary::ordinary(&other),
            "contest" => contest::contest(&other),
            _ => peers::peers(&other),
        }
    }
    ExitCode::SUCCESS
}

fn table(title: &str, columns: &[&str]) {
    println!("\n### {title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
