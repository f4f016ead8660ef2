//! Which kinds the cluster serves, and under which resource names.

use serde_json::Value;

use super::{Fact, FactSource, Query, Read, World};
use crate::formats::Version;
use crate::formats::json::Json;
use crate::k8s::{Kind, kind, names};
use crate::unknown::Unknown;

#[derive(Clone)]
pub struct Served {
    pub kind: Kind,
    pub is_namespaced: bool,
}

impl World<'_> {
    /// A kind in one version, as a CRD of the install defines it or else as the cluster serves it.
    pub fn served(&self, api_version: &str, name: &str) -> Result<Option<Served>, Unknown> {
        let guessed = Kind::guessed(api_version, name);
        let found = |plural: &Value, is_namespaced| Served {
            kind: Kind { plural: plural.text().to_owned().into(), ..guessed.clone() },
            is_namespaced,
        };
        if let Some(definition) = self.incoming_definition(guessed.group(), name) {
            let is_served = definition.versions.iter().any(|version| version == guessed.version());
            return Ok(is_served.then(|| found(&definition.plural, definition.is_namespaced)));
        }
        let root = if guessed.group().is_empty() { "api" } else { "apis" };
        let Some(list) = self.discover(root, api_version)? else { return Ok(None) };
        let is_it = |resource: &&Value| resource["kind"] == name && names::is_dns_label(resource["name"].text());
        let resource = list["resources"].items().iter().find(is_it);
        Ok(resource.map(|resource| found(&resource["name"], resource["namespaced"] == true)))
    }

    /// The kind in each version of `group` that has it, the preferred version first.
    pub fn served_versions(&self, group: &str, name: &str) -> Result<Vec<Kind>, Unknown> {
        let versions: Vec<String> = match self.incoming_definition(group, name) {
            Some(definition) => definition.versions.iter().map(|version| format!("{group}/{version}")).collect(),
            None if group.is_empty() => vec!["v1".to_owned()],
            None => {
                let Some(served) = self.discover("apis", group)? else { return Ok(Vec::new()) };
                served["versions"].items().iter().map(|version| version["groupVersion"].text().to_owned()).collect()
            }
        };
        // All are asked for before the first unknown ends the search, so that they are fetched together.
        let answers: Vec<_> = versions.iter().map(|api_version| self.served(api_version, name)).collect();
        answers.into_iter().filter_map(Result::transpose).map(|served| Ok(served?.kind)).collect()
    }

    /// The kind in its own version, or else in the one that the cluster prefers.
    pub fn served_in_any_version(&self, kind: &Kind) -> Result<Option<Served>, Unknown> {
        if let Some(served) = self.served(&kind.api_version, &kind.name)? {
            return Ok(Some(served));
        }
        let others = self.served_versions(kind.group(), &kind.name)?;
        others.first().map_or(Ok(None), |other| self.served(&other.api_version, &other.name))
    }

    /// The kinds that the cluster serves in one version of a group.
    pub fn served_kinds(&self, api_version: &str) -> Result<Vec<Kind>, Unknown> {
        let root = if api_version.contains('/') { "apis" } else { "api" };
        let Some(list) = self.discover(root, api_version)? else { return Ok(Vec::new()) };
        let resources =
            list["resources"].items().iter().filter(|resource| names::is_dns_label(resource["name"].text()));
        let kind_of = |resource: &Value| Kind {
            plural: resource["name"].text().to_owned().into(),
            ..Kind::guessed(api_version, resource["kind"].text())
        };
        Ok(resources.map(kind_of).collect())
    }

    /// The kinds that the cluster serves in the preferred version of a custom group.
    pub fn kinds_of_group(&self, group: &str) -> Result<Vec<Kind>, Unknown> {
        let Some(served) = self.discover("apis", group)? else { return Ok(Vec::new()) };
        self.served_kinds(served["versions"][0]["groupVersion"].text())
    }

    /// The version of Kubernetes that the API server behaves as. `None` if nothing tells.
    pub fn version(&self) -> Result<Option<Version>, Unknown> {
        if self.request.fact_source != FactSource::Cluster {
            return Ok(self.request.kube_version);
        }
        let version = self.document(Query::Discovery { path: "version".to_owned() })?.and_then(|answer| {
            let built = Version::parse(answer["gitVersion"].text())?;
            Some(match answer["emulationMinor"].text().parse() {
                Ok(emulated) if emulated != built.1 => Version(built.0, emulated, 0),
                _ => built,
            })
        });
        version.map(Some).ok_or_else(|| Unknown::because("the API server does not tell its version"))
    }

    fn discover(&self, root: &str, rest: &str) -> Fact {
        self.assert_declared(|| Read::Discovery);
        if self.request.fact_source != FactSource::Cluster {
            return Err(Unknown::because("only a cluster can tell which kinds it serves"));
        }
        // No API has such a name, and it must not become part of a URL.
        if rest.matches('/').count() > 1 || !rest.split('/').all(names::is_dns_name) {
            return Ok(None);
        }
        self.document(Query::Discovery { path: format!("{root}/{rest}") })
    }

    fn incoming_definition(&self, group: &str, name: &str) -> Option<Definition> {
        let mut object_sets = self.object_sets().filter(|objects| objects.has_kind(kind::CRD));
        object_sets.find_map(|objects| {
            let all = objects.summary("definitions", || {
                let applied = objects.of_kind(kind::CRD, "").filter(|member| member.timing.is_applied());
                applied.map(|member| Definition::of(&member.read()["spec"])).collect::<Vec<_>>()
            });
            let mut matching = all.iter().filter(|definition| definition.group == group && definition.name == name);
            // Where files hold a CRD twice, a version that either serves may be there.
            let mut merged = matching.next()?.clone();
            merged.versions.extend(matching.flat_map(|other| other.versions.clone()));
            Some(merged)
        })
    }
}

/// What a CustomResourceDefinition says about its kind.
#[derive(Clone)]
struct Definition {
    group: String,
    name: String,
    plural: Value,
    is_namespaced: bool,
    versions: Vec<String>,
}

impl Definition {
    fn of(spec: &Value) -> Self {
        let served = spec["versions"].items().iter().filter(|version| version["served"] != false);
        Self {
            group: spec["group"].text().to_owned(),
            name: spec.at("names.kind").text().to_owned(),
            plural: spec.at("names.plural").clone(),
            is_namespaced: spec["scope"] != "Cluster",
            versions: served.map(|version| version["name"].text().to_owned()).collect(),
        }
    }
}
