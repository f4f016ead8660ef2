//! Input that a tool reads, but that never reaches the API server as an object.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;

use super::ChartRelease;
use crate::finding::Finding;

#[derive(Clone)]
pub struct Document {
    /// What reports call it. It also tells which family of rules recognised it.
    pub title: &'static str,
    /// The file's name, as reports show it.
    pub file: String,
    /// False for a document that is only there for the sake of the others.
    pub is_judged: bool,
    pub content: Content,
}

#[derive(Clone)]
pub enum Content {
    /// A chart's values, with what is known of their release.
    Values(Arc<ChartRelease>),
    /// A chart that something in the files installs, with its version as it is written and its default values.
    Chart(Arc<ChartRelease>, String),
    /// Why the install's deployer would fail before it applies anything.
    BuildFault(Arc<Finding>),
    /// A program's config file, which need not be valid YAML, with the environment that the program would see.
    Text { text: String, path: Option<PathBuf>, environment: Arc<BTreeMap<String, String>> },
}

impl Document {
    pub fn namespace(&self) -> &str {
        match &self.content {
            Content::Values(release) | Content::Chart(release, _) => &release.namespace,
            Content::BuildFault(_) | Content::Text { .. } => "",
        }
    }

    pub fn is_build_fault(&self) -> bool {
        matches!(self.content, Content::BuildFault(_))
    }

    pub fn values(&self) -> Option<&Value> {
        match &self.content {
            Content::Values(release) => Some(&release.values.shown),
            _ => None,
        }
    }
}
