//! `forecheck serve`.

use std::net::{Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::process::ExitCode;

use tracing::level_filters::LevelFilter;

use super::options::{ClusterOptions, load_config};
use crate::server::{self, Logging};

/// More threads would only add allocator arenas on a large node.
const MAX_THREADS: usize = 4;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to serve /mutate and /validate, over HTTPS
    #[arg(long, value_name = "ADDR", default_value = ":8443", value_parser = address)]
    listen: SocketAddr,
    /// Where to serve /healthz and /readyz, over plain HTTP
    #[arg(long, value_name = "ADDR", default_value = ":8080", value_parser = address)]
    health_listen: SocketAddr,
    /// The serving certificate, as PEM
    #[arg(long, value_name = "FILE")]
    tls_cert: PathBuf,
    /// Its private key, as PEM
    #[arg(long, value_name = "FILE")]
    tls_key: PathBuf,
    /// Rule modes and exemptions
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// error, warn, info, debug or trace
    #[arg(long, value_name = "LEVEL", default_value = "info", env = "FORECHECK_LOG")]
    log_level: LevelFilter,
    #[command(flatten)]
    cluster: ClusterOptions,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let options = server::Options {
        listen: arguments.listen,
        health_listen: arguments.health_listen,
        tls_files: (arguments.tls_cert, arguments.tls_key),
        config: load_config(arguments.config.as_ref())?,
    };
    let _logging = Logging::start(arguments.log_level);
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build()?;
    runtime.block_on(server::serve(options, arguments.cluster.connect()))?;
    runtime.shutdown_background();
    Ok(ExitCode::SUCCESS)
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let every_interface =
        text.strip_prefix(':').and_then(|port| port.parse().ok()).map(|port| (Ipv6Addr::UNSPECIFIED, port).into());
    every_interface
        .or_else(|| text.to_socket_addrs().ok()?.next())
        .ok_or_else(|| "expected HOST:PORT, or :PORT for every interface".to_owned())
}
