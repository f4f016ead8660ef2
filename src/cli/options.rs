//! The options that several commands share.

use std::path::PathBuf;

use anyhow::Context as _;

use crate::config::Config;
use crate::rules;
use crate::source::Api;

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
    pub async fn connect(&self) -> anyhow::Result<Api> {
        Api::connect(self.kubeconfig.as_ref(), self.context.as_deref()).await
    }
}

pub fn load_config(path: Option<&PathBuf>) -> anyhow::Result<Config> {
    let Some(path) = path else { return Ok(Config::default()) };
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Config::parse(&text, &rules::known()).with_context(|| path.display().to_string())
}
