//! The flag that starts a command from a later position.

use std::path::PathBuf;

use super::Input;
use crate::Failure;
use tiltwise_core::level::Move;

// A doc comment here would become the help of the commands that include this flag.
#[derive(clap::Args)]
pub(crate) struct AfterArgs {
    /// Start from the position that these moves reach: LDR, `left, down` or @PATH
    #[arg(long, value_name = "MOVES")]
    after: Option<String>,
}

impl AfterArgs {
    /// No moves, if the flag is not given.
    pub(crate) fn moves(&self, input: &Input, files: &[PathBuf]) -> Result<Vec<Move>, Failure> {
        self.after.as_ref().map_or(Ok(Vec::new()), |moves| input.moves_for(files, moves))
    }
}
