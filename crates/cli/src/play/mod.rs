//! The `play` command: the game in a terminal.

mod adviser;
mod board;
mod colours;
mod game;
mod screen;
mod sprites;
mod terminal;
#[cfg(test)]
mod tests;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use super::budget::BudgetArgs;
use super::input::InputArgs;
use super::{Exit, Failure, output};
use colours::ColourDepth;
use game::{Action, Session};
use tiltwise_core::level::{Level, Move};

const FRAME: Duration = Duration::from_millis(16);
const IDLE_WAIT: Duration = Duration::from_secs(1);
const ADVICE_TIME: Duration = Duration::from_secs(10);

/// Play in the terminal
#[derive(clap::Args)]
#[command(
    after_help = "Keys: arrows or W A S D move, U undoes, Y redoes, R restarts, H gives a hint,\n\
    N and P go to the next and the previous level, Q quits.\n\n\
    Example:\n  tiltwise play pack.tilt --level 3"
)]
pub(crate) struct Args {
    /// Levels or packs, played as one; `-` or a pipe is standard input [default: the built-in pack]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    budget: BudgetArgs,
}

pub(crate) fn run(mut args: Args) -> Result<Exit, Failure> {
    if args.files.is_empty() && !io::stdin().is_terminal() {
        args.files.push("-".into());
    }
    if !io::stdout().is_terminal() {
        return Err(Failure::usage("the game needs a terminal; `tiltwise verify` checks moves"));
    }
    let options = args.budget.options().disk(0).timeout(args.budget.timeout.unwrap_or(ADVICE_TIME));
    let input = args.input.within(&options);
    let files = input.whole_files(&args.files)?;
    let choice = input.choice(&files)?;
    let levels = input.pack(&files, &choice)?;
    let options = options.holding_level(levels.iter().map(Level::bytes).sum());
    let mut session = Session::new(levels, choice.first, options);
    let depth = ColourDepth::for_this_terminal();
    terminal::with(|terminal| {
        loop {
            session.update();
            terminal.draw(|frame| screen::draw(frame, &session, depth))?;
            if !event::poll(if session.is_busy() { FRAME } else { IDLE_WAIT })? {
                continue;
            }
            if let Event::Key(key) = event::read()? {
                match action(key) {
                    Some(Action::Quit) => return Ok(()),
                    Some(action) => session.act(action),
                    None => {}
                }
            }
        }
    })
    .map_err(|error| Failure::usage(format_args!("cannot use the terminal: {error}")))?;
    output::print(session.summary(choice.numbers.as_deref()))?;
    Ok(Exit::Answered)
}

fn action(key: KeyEvent) -> Option<Action> {
    if key.kind == KeyEventKind::Release {
        return None;
    }
    let code = match key.code {
        KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
        code => code,
    };
    Some(match code {
        KeyCode::Char('c' | 'd') if key.modifiers.contains(KeyModifiers::CONTROL) => Action::Quit,
        KeyCode::Char('q') | KeyCode::Esc => Action::Quit,
        KeyCode::Char('w') | KeyCode::Up => Action::Tilt(Move::Up),
        KeyCode::Char('s') | KeyCode::Down => Action::Tilt(Move::Down),
        KeyCode::Char('a') | KeyCode::Left => Action::Tilt(Move::Left),
        KeyCode::Char('d') | KeyCode::Right => Action::Tilt(Move::Right),
        KeyCode::Char('u' | 'z') | KeyCode::Backspace => Action::Undo,
        KeyCode::Char('y') => Action::Redo,
        KeyCode::Char('r') => Action::Restart,
        KeyCode::Char('h' | '?') => Action::Hint,
        KeyCode::Char('n') | KeyCode::PageDown => Action::Next,
        KeyCode::Char('p') | KeyCode::PageUp => Action::Previous,
        KeyCode::Enter | KeyCode::Char(' ') => Action::Continue,
        _ => return None,
    })
}
