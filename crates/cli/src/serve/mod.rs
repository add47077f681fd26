//! The `serve` command: the page's files and the calls of [`tiltwise_workbench`], over HTTP.

mod assets;
mod bodies;
mod connections;
mod file;
mod guard;
mod reply;
mod routes;
mod scheduler;
mod semaphore;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use super::budget::BudgetArgs;
use super::input::InputArgs;
use super::{Exit, Failure, allocator, output};
use scheduler::Scheduler;
use tiltwise_core::runtime::Options;

/// Links to levels name the port, so it stays the same from one day to the next.
const USUAL_PORT: u16 = 8417;

/// Open the workbench: play, edit and study levels in a browser
#[derive(clap::Args)]
#[command(
    after_help = "The budgets hold for the whole server: 2G of memory unless less is free, and \
    30 seconds for each search.\n\nExample:\n  tiltwise serve pack.tilt"
)]
pub(crate) struct Args {
    /// A level or a pack to open; `-` is standard input [default: the built-in pack]
    file: Option<PathBuf>,
    /// The port on 127.0.0.1; 0 picks a free one [default: 8417, if it is free]
    #[arg(long)]
    port: Option<u16>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    budget: BudgetArgs,
}

pub(crate) fn run(args: Args) -> Result<Exit, Failure> {
    allocator::be_frugal();
    let scheduler = Scheduler::new(args.budget.options()).map_err(Failure::usage)?;
    let mut input = args.input.within(&Options::new());
    input.options.most_cells = Some(scheduler.host.most_cells());
    input.options = input.options.memory(scheduler.pack_bytes as u64);
    let opening = file::opening(args.file, &input, scheduler.pack_bytes)?;
    let listener = listen(args.port)?;
    let broken = |error: io::Error| Failure::usage(format_args!("cannot serve: {error}"));
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(broken)?;
    output::print(format!("http://{}/\n", listener.local_addr().map_err(broken)?))?;
    if io::IsTerminal::is_terminal(&io::stderr()) {
        eprintln!("Open this address in a browser. Ctrl-C stops the server.");
    }
    runtime.block_on(connections::serve(listener, scheduler, opening.into())).map_err(broken)?;
    Ok(Exit::Answered)
}

fn listen(port: Option<u16>) -> Result<TcpListener, Failure> {
    let wanted = port.unwrap_or(USUAL_PORT);
    match TcpListener::bind((Ipv4Addr::LOCALHOST, wanted)) {
        Ok(listener) => Ok(listener),
        Err(_) if port.is_none() => {
            let listener = listen(Some(0))?;
            if io::IsTerminal::is_terminal(&io::stderr()) {
                output::warning(format_args!("port {USUAL_PORT} is taken, so another is used"));
            }
            Ok(listener)
        }
        Err(error) => Err(Failure::usage(format_args!(
            "cannot listen on port {wanted}: {error}; `--port 0` picks a free one"
        ))),
    }
}
