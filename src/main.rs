//! The `tiltwise` command.

#[global_allocator]
static ALLOCATOR: tiltwise::cli::Allocator = tiltwise::cli::Allocator;

fn main() -> std::process::ExitCode {
    tiltwise::cli::main()
}
