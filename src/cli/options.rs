//! The options that several commands share.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context as _;

use crate::config::Config;
use crate::k8s::names;
use crate::report::{Format, Report, unless_reader_left};
use crate::rules::AllowedHost;
use crate::source::{Api, PlainHttp};

#[derive(clap::Args)]
#[command(next_help_heading = "Cluster")]
pub struct ClusterOptions {
    /// The kubeconfig file [default: $KUBECONFIG, ~/.kube/config, or the pod's service account]
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// The kubeconfig context [default: the current one]
    #[arg(long, value_name = "NAME")]
    pub context: Option<String>,
}

impl ClusterOptions {
    pub async fn connect(&self, plain: PlainHttp) -> anyhow::Result<Api> {
        Api::connect(self.kubeconfig.as_ref(), self.context.as_deref(), plain).await
    }

    /// Connects and makes one request, so that a cluster that does not answer is one error and not many unknowns.
    pub async fn reach(&self) -> anyhow::Result<Api> {
        let api = self.connect(PlainHttp::None).await?;
        match api.call(http::Method::GET, "/version", None).await {
            Err(error) if !error.is(http::StatusCode::FORBIDDEN) => Err(error).context("cannot use the cluster"),
            _ => Ok(api),
        }
    }
}

#[derive(clap::Args)]
pub struct JudgeOptions {
    /// Also exit with 1 for a warning, a pending repair or an unchecked rule
    #[arg(long)]
    strict: bool,
    /// A config file with rule modes and exemptions
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Let probe rules call this host, and builds fetch from it; `*.SUFFIX` stands for the hosts below a domain
    #[arg(long, value_name = "HOST[:PORT]")]
    allow_host: Vec<AllowedHost>,
    /// The format of the report
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    /// Also append the report to this file in Markdown, as for a job's summary
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
}

impl JudgeOptions {
    pub fn config(&self) -> anyhow::Result<Config> {
        let mut config = load_config(self.config.as_ref())?;
        config.settings.allowed_hosts.extend(self.allow_host.iter().cloned());
        Ok(config)
    }

    pub fn finish(&self, report: &Report, config: &Config, is_stdout_taken: bool) -> anyhow::Result<ExitCode> {
        unless_reader_left(report.print(self.output, &config.rules, is_stdout_taken))?;
        if let Some(path) = &self.summary {
            let file = std::fs::File::options().append(true).create(true).open(path);
            let written = file.and_then(|mut file| report.write(Format::Markdown, &config.rules, false, &mut file));
            written.with_context(|| format!("cannot write to {}", path.display()))?;
        }
        Ok(report.exit_code(self.strict).into())
    }
}

/// A bare number means seconds.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let text = text.strip_prefix('+').unwrap_or(text);
    match text.parse() {
        Ok(seconds) => Ok(Duration::from_secs(seconds)),
        Err(_) => humantime::parse_duration(text).map_err(|_| "expected a duration such as 30s, 5m, 12h or 90d"),
    }
}

pub fn namespace(text: &str) -> Result<String, &'static str> {
    if names::is_dns_label(text) {
        Ok(text.to_owned())
    } else {
        Err("expected at most 63 lower-case letters, digits and inner '-'")
    }
}

pub fn load_config(path: Option<&PathBuf>) -> anyhow::Result<Config> {
    let Some(path) = path else { return Ok(Config::default()) };
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Config::parse(&text).with_context(|| path.display().to_string())
}
