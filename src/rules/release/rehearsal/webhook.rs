//! Asks forecheck's own webhook, which has the operator's config, by a dry run of the record that Helm would store.

use std::io::Write as _;
use std::sync::Arc;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::finding::{Basis, Finding};
use crate::formats::Version;
use crate::formats::json::Json;
use crate::formats::placeholder;
use crate::install::release::{UNKNOWN_VALUES, WITHOUT_VALUES};
use crate::install::storage::{self, STORAGE_PREFIX};
use crate::install::{Content, Install, Part, Tool};
use crate::k8s::{Object, kind, names, selector};
use crate::rules::release::Writes;
use crate::rules::{Context, Outcome};
use crate::unknown::Unknown;
use crate::world::{DryRun, Verb};

pub const DENIED: &str = ".forecheck.dev\" denied the request";
/// These rest on how the objects are sent, which the dry runs of the objects themselves show better.
const ABOUT_SENDING: [&str; 7] = [
    "release-api-missing",
    "release-conflict",
    "release-field-dropped",
    "release-forbidden",
    "release-immutable",
    "release-invalid",
    "release-namespace-missing",
];

/// What the input tells of its Helm release.
struct Chart {
    release: String,
    name: String,
    version: String,
    /// `None` unless they are known in full, with the chart's defaults.
    values: Option<Value>,
}

pub fn check(writes: &Writes, context: &mut Context<'_>) -> Outcome {
    let install = context.install;
    let objects: Vec<_> = writes.iter(install).map(|write| write.member.read()).collect();
    let mut namespaces = [&install.owner.namespace]
        .into_iter()
        .filter(|_| install.owner.tool == Tool::Helm)
        .map(String::as_str)
        .chain(objects.iter().map(|object| object.namespace()));
    let Some(namespace) = namespaces.find(|namespace| names::is_dns_label(namespace)) else { return Ok(()) };
    let chart = Chart::of(install);
    let is_helm = !chart.name.is_empty() && matches!(install.owner.tool, Tool::Helm | Tool::Files);
    let records = selector::having(&[("owner", &["helm"]), ("name", &[chart.release_name()])]);
    let stored = context.world.headers(kind::SECRET, namespace, &records);
    // Whoever may not list the records does not install with Helm.
    let stored = if stored.as_ref().is_err_and(Unknown::is_refusal) && !is_helm { return Ok(()) } else { stored? };
    let last_revision = stored.iter().filter_map(|stored| storage::revision(stored)).max();
    let result = context.world.dry_run(chart.record(namespace, last_revision, &objects)?)?;
    if is_helm && !result.message.contains(DENIED) && !result.is_accepted() && result.status != 404 {
        let status = result.status;
        return Err(Unknown::because(format!(
            "the webhook's verdict is unknown, since the dry run of Helm's Secret got HTTP {status}"
        )));
    }
    // The webhook is told of no other install, and judges a placeholder as it stands.
    let is_alone = install
        .companions
        .iter()
        .all(|others| others.members().iter().all(|it| it.key.is(kind::NAMESPACE) || install.repeats(it)));
    let has_placeholder = objects.iter().any(|object| has_placeholder(object));
    report(&result.message, &result.warnings, is_helm && is_alone && !has_placeholder, context)
}

/// A script or a template in a value is meant as it stands.
fn has_placeholder(value: &Value) -> bool {
    placeholder::is_within(value, |text| !text.contains([' ', '\n']))
}

/// `is_exact` tells whether the webhook has seen what Helm will send.
fn report(refusal: &str, warnings: &[String], is_exact: bool, context: &mut Context<'_>) -> Outcome {
    let denials = if refusal.contains(DENIED) { refusal.replace("\n  ", " ") } else { String::new() };
    let denials = denials.lines().map(|line| (line, true));
    for (line, is_denial) in denials.chain(warnings.iter().map(|line| (line.as_str(), false))) {
        let Some((rule, said)) = line.strip_prefix('[').and_then(|line| line.split_once("] ")) else { continue };
        if !ABOUT_SENDING.contains(&rule) {
            let message = format!(
                "the cluster's forecheck webhook {} by {rule}: {said}",
                if is_denial { "denies this" } else { "warns" }
            );
            let remedy = "The webhook has the config of the cluster's operator, who can tell you more.";
            context.report(
                Finding::new("", message, remedy).keyed(line).explained_by([rule]).doubt_if(!is_denial || !is_exact),
            );
        }
    }
    if warnings.iter().any(|line| line.contains(WITHOUT_VALUES)) {
        return Err(Unknown::because(WITHOUT_VALUES));
    }
    Ok(())
}

impl Chart {
    /// The output of `helm template` tells the chart and the release by its labels, and no values.
    fn of(install: &Install) -> Self {
        let label = |key: &str| {
            let mut values = install.members.applied().map(|(_, member)| member.read().labels()[key].text().to_owned());
            values.find(|value| !value.is_empty()).unwrap_or_default()
        };
        for (position, document) in install.documents.iter().enumerate() {
            if let Content::Chart(release, version) = &document.content {
                // The webhook's messages would quote a value from a Secret.
                let may_send = install.doubt(Part::Document(position), Basis::Proof).is_none()
                    && release.secret_words.is_empty()
                    && !has_placeholder(&release.values.shown);
                let (name, values) = (release.chart.clone(), may_send.then(|| release.values.shown.clone()));
                let release = if release.name.is_empty() { install.owner.name.clone() } else { release.name.clone() };
                return Self { release, name, version: version.clone(), values };
            }
        }
        let chart = label("helm.sh/chart");
        let (name, version) = Version::split_chart_label(&chart).unwrap_or_default();
        let (name, version) = (name.to_owned(), version.replace('_', "+"));
        Self { release: label("app.kubernetes.io/instance"), name, version, values: None }
    }

    fn release_name(&self) -> &str {
        if names::is_dns_label(&self.release) { &self.release } else { "rehearsal" }
    }

    /// The write with which Helm would start the next revision.
    fn record(&self, namespace: &str, last_revision: Option<u64>, objects: &[Arc<Object>]) -> Result<DryRun, Unknown> {
        let name = self.release_name();
        let (status, revision) =
            last_revision.map_or(("pending-install", 1), |last| ("pending-upgrade", last.saturating_add(1)));
        let manifest: String = objects.iter().map(|object| format!("---\n{}\n", ***object)).collect();
        // As defaults, the values prove no name to be the user's own.
        let chart = json!({"metadata": {"name": self.name, "version": self.version}, "values": self.values});
        let config = self.values.is_none().then_some(UNKNOWN_VALUES);
        let record =
            json!({"name": name, "namespace": namespace, "chart": chart, "config": config, "manifest": manifest});
        let mut packed = GzEncoder::new(Vec::new(), Compression::default());
        let packed = packed.write_all(record.to_string().as_bytes()).and_then(|()| packed.finish());
        let secret = json!({
            "apiVersion": "v1", "kind": "Secret", "type": "helm.sh/release.v1",
            "metadata": {
                "name": format!("{STORAGE_PREFIX}{name}.v{revision}"),
                "labels": {"owner": "helm", "name": name, "status": status, "version": revision.to_string()},
            },
            "stringData": {"release": BASE64_STANDARD.encode(packed.map_err(Unknown::because)?)},
        });
        Ok(DryRun {
            kind: kind::SECRET.clone(),
            namespace: namespace.to_owned(),
            name: String::new(),
            verb: Verb::Create,
            is_strict: false,
            body: secret.to_string().into(),
        })
    }
}
