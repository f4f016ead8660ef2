//! A saved picture of a cluster, which answers the rules where there are no credentials.

mod excerpts;
mod taking;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::memory;
use crate::formats::Version;
use crate::formats::wording::escape_controls_in_json;
use crate::install::{ObjectSet, Timing};
use crate::k8s::{Kind, Object, kind};
use crate::world::{Answer, Detail, Query, Reply};

const VERSION: u64 = 1;
const NO_SNAPSHOT: &str = "it is not the whole output of `forecheck snapshot`";

/// The file. docs/snapshots.md describes it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Saved {
    kubernetes_version: String,
    apis: BTreeSet<Api>,
    /// The resources of which it has every object.
    listed: BTreeSet<String>,
    objects: Vec<Value>,
}

#[derive(Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "camelCase")]
struct Api {
    api_version: String,
    kind: String,
    name: String,
    namespaced: bool,
}

pub struct Snapshot {
    listed: BTreeSet<String>,
    /// The discovery documents, by the path at which the API server has them.
    discovery: BTreeMap<String, Arc<Object>>,
    objects: ObjectSet,
}

impl Saved {
    /// Each API and each object takes one line, in a fixed order, so that a change of the cluster is a small diff.
    pub fn write(&self, output: &mut impl Write) -> io::Result<()> {
        fn lines(entries: impl IntoIterator<Item = impl Serialize>) -> String {
            let line = |entry| format!("\n    {}", escape_controls_in_json(&json!(entry).to_string()));
            format!("[{}\n  ]", entries.into_iter().map(line).collect::<Vec<_>>().join(","))
        }
        writeln!(output, "{{\n  \"snapshotVersion\": {VERSION},")?;
        writeln!(output, "  \"kubernetesVersion\": {},", json!(self.kubernetes_version))?;
        writeln!(output, "  \"apis\": {},\n  \"listed\": {},", lines(&self.apis), lines(&self.listed))?;
        writeln!(output, "  \"objects\": {}\n}}", lines(&self.objects))
    }
}

impl Snapshot {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let file = crate::input::read(&[path.to_owned()]).next().filter(|_| !path.is_dir()).context(NO_SNAPSHOT)?;
        Self::parse(&file.map_err(|problem| anyhow::Error::msg(problem.cause))?.text)
    }

    pub fn parse(text: &str) -> anyhow::Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Header {
            snapshot_version: u64,
        }

        let Header { snapshot_version } = serde_json::from_str(text).context(NO_SNAPSHOT)?;
        ensure!(snapshot_version == VERSION, "it has version {snapshot_version}, which needs a later forecheck");
        let saved: Saved = serde_json::from_str(text).context(NO_SNAPSHOT)?;
        ensure!(Version::parse(&saved.kubernetes_version).is_some(), "its kubernetesVersion is not a version");

        let mut documents = BTreeMap::<String, (&str, Vec<Value>)>::new();
        for api in &saved.apis {
            let group = kind::group_of(&api.api_version);
            let path = format!("{}/{}", if group.is_empty() { "api" } else { "apis" }, api.api_version);
            let (_, resources) = documents.entry(path).or_insert(("resources", Vec::new()));
            resources.push(json!(api));
            if resources.len() == 1 {
                let (_, versions) = documents.entry(format!("apis/{group}")).or_insert(("versions", Vec::new()));
                versions.push(json!({"groupVersion": api.api_version}));
            }
        }
        let documents = documents.into_iter().map(|(path, (field, list))| (path, json!({field: list})));
        let version = ("version".to_owned(), json!({"gitVersion": saved.kubernetes_version}));
        let discovery = documents.chain([version]).map(|(path, it)| (path, Arc::new(Object::new(it, "")))).collect();
        let mut objects = ObjectSet::default();
        for object in saved.objects {
            objects.add(&Object::new(object, ""), Timing::main());
        }
        Ok(Self { listed: saved.listed, discovery, objects })
    }

    /// What it does not hold, or holds only a part of, is unknown.
    pub fn answer(&self, query: &Query) -> Reply {
        let has = |kind: &Kind| self.listed.contains(&kind.resource());
        let has_fields = |kind: &Kind| has(kind) && excerpts::has_fields(kind);
        let is_absent = |kind: &Kind, namespace, name| has(kind) && !self.objects.creates(kind, namespace, name);
        let is_known = match query {
            Query::Discovery { path } => return Ok(Answer::Object(self.discovery.get(path).cloned())),
            Query::OpenApi { .. } => return Ok(Answer::Schemas(None)),
            Query::CrdSchemas { .. } => has(kind::CRD),
            Query::Get { kind, detail: Detail::Keys | Detail::Status | Detail::Name, .. }
            | Query::List { kind, detail: Detail::Name, .. } => has(kind),
            Query::Get { kind, namespace, name, .. } => has_fields(kind) || is_absent(kind, namespace, name),
            Query::Live { kind, namespace, name } => {
                (has(kind) && kind == kind::NAMESPACE) || is_absent(kind, namespace, name)
            }
            Query::List { kind, .. } => has_fields(kind),
            Query::Catalog(catalog) | Query::Excerpt { catalog, .. } => has_fields(catalog.kind),
            Query::Access(_) | Query::AccessReview(_) | Query::Probe(_) | Query::DryRun(_) => false,
        };
        if is_known { memory::answer(query, &self.objects) } else { Err(query.not_in_input()) }
    }
}
