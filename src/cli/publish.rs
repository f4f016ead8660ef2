//! `audit --write-reports`: brings forecheck's own PolicyReports up to date, and touches no others.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context as _, bail};
use http::{Method, StatusCode};
use serde_json::{Value, json};

use crate::formats::json::Json;
use crate::input::Problem;
use crate::k8s::{Kind, Object};
use crate::report::policy::{self, Results, SOURCE};
use crate::source::{Api, api};

const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
/// How often a namespace's reports are read again, if another audit writes them meanwhile.
const MAX_CONFLICTS: usize = 10;
/// How many names are tried for a new report, if reports of others have them.
const MAX_NAMES_TRIED: usize = 20;

/// Each API's kind for a namespace, and that for the cluster.
const KINDS: [(Kind, Scope); 4] = [
    (Kind::new("wgpolicyk8s.io/v1alpha2", "PolicyReport", "policyreports"), Scope::Namespace),
    (Kind::new("wgpolicyk8s.io/v1alpha2", "ClusterPolicyReport", "clusterpolicyreports"), Scope::Cluster),
    (Kind::new("openreports.io/v1alpha1", "Report", "reports"), Scope::Namespace),
    (Kind::new("openreports.io/v1alpha1", "ClusterReport", "clusterreports"), Scope::Cluster),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Namespace,
    Cluster,
}

pub struct Publisher<'a> {
    api: &'a Api,
    /// Empty for an audit of all namespaces.
    namespace: &'a str,
    kinds: Vec<(Kind, Scope)>,
}

impl<'a> Publisher<'a> {
    /// Fails if the cluster serves neither API, so that nobody waits for an audit that cannot be published.
    pub async fn new(api: &'a Api, namespace: &'a str) -> anyhow::Result<Self> {
        let mut kinds = Vec::new();
        for (kind, scope) in KINDS.into_iter().filter(|(_, scope)| namespace.is_empty() || *scope == Scope::Namespace) {
            let served = match api.call(Method::GET, &format!("/apis/{}", kind.api_version), None).await {
                Err(api::Error::NotServed | api::Error::Status(StatusCode::NOT_FOUND)) => continue,
                served => served
                    .with_context(|| format!("cannot find out whether the cluster serves {}", kind.api_version))?,
            };
            if served["resources"].named(&kind.plural).is_some() {
                kinds.push((kind, scope));
            }
        }
        if kinds.iter().all(|(_, scope)| *scope == Scope::Cluster) {
            bail!(
                "cannot write reports, because the cluster serves neither PolicyReport in wgpolicyk8s.io/v1alpha2 nor \
                 Report in openreports.io/v1alpha1. Install the CRDs of one of them, or leave out --write-reports"
            );
        }
        Ok(Self { api, namespace, kinds })
    }

    /// One namespace's failure does not keep the others from being written.
    pub async fn publish(&self, results: &Results) -> Vec<Problem> {
        let mut problems = Vec::new();
        for (kind, scope) in &self.kinds {
            let mut own: BTreeMap<String, Vec<Object>> = BTreeMap::new();
            let mut pages = self.api.list(kind, self.namespace, &own_reports());
            if let Err(error) =
                pages.for_each(|report| own.entry(report.namespace().to_owned()).or_default().push(report)).await
            {
                problems.push(Problem::new(kind.resource(), format_args!("the reports cannot be listed: {error}")));
                continue;
            }
            let mut namespaces: BTreeSet<&str> = results.namespaces().chain(own.keys().map(String::as_str)).collect();
            namespaces.retain(|namespace| namespace.is_empty() == (*scope == Scope::Cluster));
            namespaces.retain(|namespace| self.namespace.is_empty() || *namespace == self.namespace);
            for namespace in namespaces {
                let earlier = own.get(namespace).map_or(&[][..], Vec::as_slice);
                match self.reconcile(kind, namespace, earlier, results).await {
                    Err(error) if !self.is_going(namespace).await => {
                        let place = if namespace.is_empty() {
                            "the cluster".to_owned()
                        } else {
                            format!("namespace {namespace}")
                        };
                        problems.push(Problem::new(
                            kind.resource(),
                            format_args!("the report of {place} cannot be written: {error}"),
                        ));
                    }
                    _ => {}
                }
            }
        }
        problems
    }

    async fn reconcile(
        &self,
        kind: &Kind,
        namespace: &str,
        earlier: &[Object],
        results: &Results,
    ) -> Result<(), api::Error> {
        let mut outcome = self.update(kind, namespace, earlier, results).await;
        for _ in 0..MAX_CONFLICTS {
            if !outcome.as_ref().is_err_and(|error| error.is(StatusCode::CONFLICT) || error.is(StatusCode::NOT_FOUND)) {
                break;
            }
            let mut current = Vec::new();
            self.api.list(kind, namespace, &own_reports()).for_each(|report| current.push(report)).await?;
            outcome = self.update(kind, namespace, &current, results).await;
        }
        outcome
    }

    async fn update(
        &self,
        kind: &Kind,
        namespace: &str,
        earlier: &[Object],
        results: &Results,
    ) -> Result<(), api::Error> {
        let collection = api::collection(kind, namespace);
        let earlier_results: Vec<&Value> = earlier.iter().flat_map(|report| report["results"].items()).collect();
        let mut names = (1..).map(report_name).filter(|name| earlier.iter().all(|report| report.name() != name));
        let mut earlier = earlier.iter();
        for part in policy::split(results.with_earlier(namespace, &earlier_results)) {
            let mut report = json!({
                "apiVersion": kind.api_version, "kind": kind.name, "metadata": {"labels": {MANAGED_BY: SOURCE}},
                "summary": policy::summary(&part), "results": part,
            });
            match earlier.next() {
                Some(old) if old["results"] == report["results"] => {}
                Some(old) => {
                    report["metadata"] = old["metadata"].clone();
                    self.api.replace(&collection, old.name(), &report).await?;
                }
                None => self.create(kind, namespace, report, &mut names).await?,
            }
        }
        for surplus in earlier {
            match self.api.delete(&collection, surplus).await {
                Err(error) if !error.is(StatusCode::NOT_FOUND) => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }

    async fn create(
        &self,
        kind: &Kind,
        namespace: &str,
        mut report: Value,
        names: impl Iterator<Item = String>,
    ) -> Result<(), api::Error> {
        for name in names.take(MAX_NAMES_TRIED) {
            report["metadata"]["name"] = name.as_str().into();
            match self.api.create(&api::collection(kind, namespace), &report).await {
                Err(error) if error.is(StatusCode::CONFLICT) && self.is_foreign(kind, namespace, &name).await? => {}
                created => return created.map(drop),
            }
        }
        Err(api::Error::Status(StatusCode::CONFLICT))
    }

    /// Whether someone else's report has that name, and not one that another audit has just written.
    async fn is_foreign(&self, kind: &Kind, namespace: &str, name: &str) -> Result<bool, api::Error> {
        let mut is_foreign = false;
        let mut pages =
            self.api.list(kind, namespace, "").with_fields(&format!("metadata.name={name}")).metadata_only();
        pages.for_each(|report| is_foreign = report.label(MANAGED_BY) != SOURCE).await?;
        Ok(is_foreign)
    }

    /// Nothing can be created in a namespace that is being deleted, and nobody needs a report there.
    async fn is_going(&self, namespace: &str) -> bool {
        let found = self.api.get(crate::k8s::kind::NAMESPACE, "", namespace).await;
        !namespace.is_empty() && found.is_ok_and(|found| found.is_none_or(|namespace| namespace.is_terminating()))
    }
}

fn own_reports() -> String {
    format!("{MANAGED_BY}={SOURCE}")
}

fn report_name(number: usize) -> String {
    if number == 1 { SOURCE.to_owned() } else { format!("{SOURCE}-{number}") }
}
