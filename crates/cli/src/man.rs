//! The `man` command.

use std::io;

use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::{Cli, Exit, Failure, output};

const EXITS: [&str; 4] = [
    "Answered. \"Unsolvable\" is an answer.",
    "A check failed: moves that do not win, a wrong par, or a program judged wrong.",
    "Bad input or bad usage.",
    "A budget ran out, a signal came or the output was closed before every level had its answer.",
];

/// Print the manual page, which covers every command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tiltwise man > tiltwise.1 && man ./tiltwise.1")]
pub(crate) struct Args {}

pub(crate) fn run(_: Args) -> Result<Exit, Failure> {
    output::print(page()?)?;
    Ok(Exit::Answered)
}

fn page() -> io::Result<Vec<u8>> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let (man, mut page) = (Man::new(root.clone()).title("TILTWISE"), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_description_section(&mut page)?;
    write_example(&root, &mut page)?;
    for command in root.get_subcommands().filter(|command| !command.is_hide_set()) {
        write_command(command, &mut page)?;
    }
    let mut exits = Roff::new();
    exits.control("SH", ["EXIT STATUS"]);
    for (code, meaning) in EXITS.into_iter().enumerate() {
        exits.control("TP", []).text([bold(code.to_string())]).text([roman(meaning)]);
    }
    exits.to_writer(&mut page)?;
    Ok(page)
}

/// One section, in which the sections of the command's own page are subsections.
fn write_command(command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    // A flag that `-h` hides would be listed without its description.
    let whole = command.clone().mut_args(|arg| arg.hide_short_help(false));
    let (man, mut parts) = (Man::new(whole), Vec::new());
    man.render_description_section(&mut parts)?;
    man.render_synopsis_section(&mut parts)?;
    man.render_options_section(&mut parts)?;
    let parts = String::from_utf8_lossy(&parts).replace("\n.SH ", "\n.SS ");
    let heading = format!(".SH \"TILTWISE {}\"", command.get_name().to_uppercase());
    page.extend(parts.replacen(".SS DESCRIPTION", &heading, 1).bytes());
    write_example(command, page)
}

/// The end of a command's help, with its lines kept as they are.
fn write_example(command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let text = command.get_after_long_help().or(command.get_after_help());
    let mut example = Roff::new();
    example.control("PP", []).control("nf", []);
    for line in text.map(ToString::to_string).unwrap_or_default().lines() {
        example.text([roman(line)]);
    }
    example.control("fi", []).to_writer(page)
}
