//! The order of a command's help, and what `-h` leaves to `--help`.

use clap::{Arg, ArgAction, Command};

/// The heading of the flags that only `--help` shows.
pub(crate) const BUDGETS: &str = "Budgets";

/// A method, so that `#[command(...)]` can call it.
pub(crate) trait SharedFlags {
    /// Puts the input flags and the budgets after the command's own flags, and has `-h` say where
    /// the budgets are.
    fn shared_flags_last(self) -> Self;
}

impl SharedFlags for Command {
    fn shared_flags_last(mut self) -> Self {
        // Headings come in the order of their first flags, and `mut_arg` moves a flag to the end.
        for heading in ["Input", BUDGETS] {
            let flags = self.get_arguments().filter(|arg| arg.get_help_heading() == Some(heading));
            for id in Vec::from_iter(flags.map(|arg| arg.get_id().clone())) {
                self = self.mut_arg(id, |arg| arg);
            }
        }
        let help = Arg::new("help")
            .short('h')
            .long("help")
            .action(ArgAction::Help)
            .help_heading(None)
            .display_order(usize::MAX)
            .help("Print help; only --help shows the budgets for time, memory and threads")
            .long_help("Print help; -h gives a summary, without the budgets");
        self.disable_help_flag(true).arg(help)
    }
}
