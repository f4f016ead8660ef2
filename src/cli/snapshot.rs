//! `forecheck snapshot`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::options::{self, ClusterOptions};
use crate::formats::wording::list;
use crate::report::{unless_reader_left, write_line};
use crate::source::snapshot::Saved;
use crate::world::Read;

#[derive(clap::Args)]
pub struct Arguments {
    /// A config file, whose preconditions may name further kinds
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    connection: ClusterOptions,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let config = options::load_config(arguments.config.as_ref())?;
    let api = arguments.connection.reach().await?;
    let named = config.rules.reads().filter_map(|read| match read {
        Read::Get(kind) if kind.is_custom() => Some(kind),
        _ => None,
    });
    let (saved, refused) = Saved::take(&api, named).await?;
    let mut output = io::BufWriter::new(io::stdout());
    unless_reader_left(saved.write(&mut output).and_then(|()| output.flush()))?;
    if !refused.is_empty() {
        let note =
            format!("note: the snapshot leaves out {}, which you may not list in all namespaces.", list(refused));
        write_line(&mut io::stderr(), note)?;
    }
    Ok(ExitCode::SUCCESS)
}
