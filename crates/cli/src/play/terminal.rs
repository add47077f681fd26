//! Takes the terminal over, and gives it back however the program ends.

use std::io::{self, Write};

use ratatui::DefaultTerminal;
use ratatui::crossterm::{cursor, execute};

/// Runs `game` on the whole screen. A panic restores the terminal too, by ratatui's hook.
pub(super) fn with(game: impl FnOnce(&mut DefaultTerminal) -> io::Result<()>) -> io::Result<()> {
    #[cfg(unix)]
    restore_on_signals()?;
    let result = ratatui::try_init().and_then(|mut terminal| game(&mut terminal));
    restore(&mut io::stdout());
    result
}

fn restore(out: &mut impl Write) {
    // A terminal that is gone needs no restoring.
    let _ = ratatui::try_restore();
    let _ = execute!(out, cursor::Show);
}

/// A thread does this, since the game's own may be stuck on a terminal that has hung up.
#[cfg(unix)]
fn restore_on_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            // The lock is held to the end, so that no frame follows.
            let mut out = io::stdout().lock();
            restore(&mut out);
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}
