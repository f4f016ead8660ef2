//! The command line.

mod options;
mod serve;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Input or usage is wrong.
const FAILURE: u8 = 2;

#[derive(Parser)]
#[command(name = "forecheck", version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the admission webhook
    Serve(serve::Arguments),
}

/// Runs the command that the process was given.
pub fn run() -> ExitCode {
    // kube builds its TLS settings from the process's default, and panics without one.
    crate::tls::provider().install_default().ok();
    let result = match Cli::parse().command {
        Command::Serve(arguments) => serve::run(arguments),
    };
    result.unwrap_or_else(|error| {
        anstream::eprintln!("error: {error:#}");
        ExitCode::from(FAILURE)
    })
}
