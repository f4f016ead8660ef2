//! `forecheck serve`.

use std::net::{Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use tracing::level_filters::LevelFilter;

use super::options::{ClusterOptions, duration, load_config};
use crate::server::{self, Certificates, Logging};
use crate::source::PlainHttp;

/// More threads would only add allocator arenas on a large node.
const MAX_THREADS: usize = 4;
const PURGE_DELAY_MILLISECONDS: std::ffi::c_long = 10;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to serve the API server's calls, over HTTPS
    #[arg(long, value_name = "ADDR", default_value = ":8443", value_parser = address)]
    listen: SocketAddr,
    /// Where to serve /healthz, /readyz and /metrics, over plain HTTP
    #[arg(long, value_name = "ADDR", default_value = ":8080", value_parser = address)]
    health_listen: SocketAddr,
    /// A serving certificate in PEM, reloaded when it changes [default: forecheck makes and renews its own]
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The private key of --tls-cert
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// How long forecheck's own serving certificate lasts; its CA lasts ten times as long
    #[arg(long, value_name = "DURATION", default_value = "90d", value_parser = lifetime, conflicts_with = "tls_cert")]
    certificate_lifetime: Duration,
    /// Accept only callers with a client certificate from this CA
    #[arg(long, value_name = "FILE")]
    client_ca: Option<PathBuf>,
    /// A config file with rule modes and exemptions, reloaded when it changes
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Turn every denial into a warning, and make no repair
    #[arg(long)]
    warn_only: bool,
    /// How long to keep answering after SIGTERM
    #[arg(long, value_name = "DURATION", default_value = "8s", value_parser = duration)]
    shutdown_delay: Duration,
    /// How long to wait, and then look again, before an Event says that a workload lacks an object
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = duration)]
    second_look: Duration,
    /// How much to log: error, warn, info, debug or trace
    #[arg(long, value_name = "LEVEL", default_value = "info", env = "FORECHECK_LOG")]
    log_level: LevelFilter,
    #[command(flatten)]
    cluster: ClusterOptions,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let certificates = match arguments.tls_cert.zip(arguments.tls_key) {
        Some((certificate, key)) => Certificates::Files(certificate, key),
        None => Certificates::Managed {
            namespace: own_namespace(&arguments.cluster),
            lifetime: arguments.certificate_lifetime,
        },
    };
    let load_config = move || {
        let mut config = load_config(arguments.config.as_ref())?;
        if arguments.warn_only {
            config.observe_everywhere();
        }
        Ok(config)
    };
    let options = server::Options {
        listen: arguments.listen,
        health_listen: arguments.health_listen,
        certificates,
        client_authority: arguments.client_ca,
        load_config: Box::new(load_config),
        shutdown_delay: arguments.shutdown_delay,
        second_look: arguments.second_look,
    };
    // The allocator would keep freed memory for seconds, on top of what the next large review takes.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, PURGE_DELAY_MILLISECONDS);
    let _logging = Logging::start(arguments.log_level);
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build()?;
    runtime.block_on(server::serve(options, arguments.cluster.connect(PlainHttp::Loopback)))?;
    runtime.shutdown_background();
    Ok(ExitCode::SUCCESS)
}

/// Returns the pod's namespace, unless a kubeconfig points at another cluster.
fn own_namespace(cluster: &ClusterOptions) -> String {
    let is_in_cluster = cluster.kubeconfig.is_none() && std::env::var_os("KUBECONFIG").is_none();
    let of_pod = std::fs::read_to_string("/var/run/secrets/kubernetes.io/serviceaccount/namespace").ok();
    of_pod.filter(|_| is_in_cluster).map_or("forecheck".to_owned(), |namespace| namespace.trim().to_owned())
}

fn lifetime(text: &str) -> Result<Duration, &'static str> {
    let lifetime = duration(text)?;
    let allowed = Duration::from_secs(10)..=Duration::from_hours(24 * 3_650);
    if allowed.contains(&lifetime) { Ok(lifetime) } else { Err("expected a duration between 10s and 3650d") }
}

fn address(text: &str) -> Result<SocketAddr, String> {
    if let Some(port) = text.strip_prefix(':').and_then(|port| port.parse().ok()) {
        return Ok((Ipv6Addr::UNSPECIFIED, port).into());
    }
    let resolved = text.to_socket_addrs().ok().and_then(|mut addresses| addresses.next());
    resolved.ok_or_else(|| "expected HOST:PORT, or :PORT for every interface".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duration_has_a_unit_or_is_a_number_of_seconds() {
        for (text, seconds) in [
            ("0", 0),
            ("45", 45),
            ("08s", 8),
            ("+8s", 8),
            ("5m", 300),
            ("2h", 7_200),
            ("90d", 7_776_000),
            ("1m30s", 90),
        ] {
            assert_eq!(duration(text), Ok(Duration::from_secs(seconds)), "{text}");
        }
        for text in ["", "s", "-1s", "5x", "99999999999999999999", "9999999999999999999d"] {
            assert!(duration(text).is_err(), "{text}");
        }
        assert_eq!(["9", "10", "3650d", "3651d"].map(|text| lifetime(text).is_ok()), [false, true, true, false]);
    }
}
