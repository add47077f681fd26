//! Times whole runs of `tiltwise` beside the yardsticks, checks that the answers agree, and prints
//! the ratios as Markdown.
//!
//!     cargo bench --bench speed [-- sweeps largest baseline kinds contest peers]

mod contest;
mod inner;
mod peers;
mod plot;
mod process;
mod release;
mod sweeps;

use std::cell::LazyCell;
use std::process::ExitCode;

const SECTIONS: [&str; 6] = ["sweeps", "largest", "baseline", "kinds", "contest", "peers"];

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    if let ["--inner", job @ ..] = &words[..] {
        inner::run(job);
        return ExitCode::SUCCESS;
    }
    if let Some(unknown) = words.iter().find(|word| !SECTIONS.contains(word)) {
        eprintln!("there is no section `{unknown}`: the sections are {}", SECTIONS.join(", "));
        return ExitCode::from(2);
    }
    let release = LazyCell::new(release::Release::build);
    for section in if words.is_empty() { &SECTIONS[..] } else { &words } {
        match *section {
            "sweeps" => sweeps::sweeps(&release),
            "largest" => sweeps::largest(&release),
            "baseline" => sweeps::baseline(),
            "kinds" => sweeps::kinds(&release),
            "contest" => contest::contest(&release),
            _ => peers::peers(&release),
        }
    }
    ExitCode::SUCCESS
}

fn table(title: &str, columns: &[&str]) {
    println!("\n### {title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
