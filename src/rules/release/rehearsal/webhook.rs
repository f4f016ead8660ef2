//! Asks forecheck's own webhook, which has the operator's config, by a dry run of the record that Helm would store.

use std::io::Write as _;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::finding::Finding;
use crate::formats::Version;
use crate::formats::json::Json;
use crate::formats::placeholder;
use crate::install::release::{self, STORAGE_PREFIX};
use crate::install::{Content, Install, Tool};
use crate::k8s::{kind, names, selector};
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
    values: Value,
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
    let name = Some(&*chart.release).filter(|name| names::is_dns_label(name)).unwrap_or("rehearsal");
    let is_helm = !chart.name.is_empty() && matches!(install.owner.tool, Tool::Helm | Tool::Files);
    let stored =
        context.world.headers(kind::SECRET, namespace, &selector::having(&[("owner", &["helm"]), ("name", &[name])]));
    // Whoever may not list the records does not install with Helm.
    let stored = if stored.as_ref().is_err_and(Unknown::is_refusal) && !is_helm { return Ok(()) } else { stored? };
    let last = stored.iter().filter_map(|storage| release::revision(storage)).max();
    let (status, revision) = last.map_or(("pending-install", 1), |last| ("pending-upgrade", last.saturating_add(1)));

    let manifest: String = objects.iter().map(|object| format!("---\n{}\n", ***object)).collect();
    let metadata = json!({"name": chart.name, "version": chart.version});
    let record = json!({"name": name, "namespace": namespace, "chart": {"metadata": metadata}, "config": chart.values, "manifest": manifest});
    let mut packed = GzEncoder::new(Vec::new(), Compression::default());
    let packed =
        packed.write_all(record.to_string().as_bytes()).and_then(|()| packed.finish()).map_err(Unknown::because)?;
    let secret = json!({
        "apiVersion": "v1", "kind": "Secret", "type": "helm.sh/release.v1",
        "metadata": {
            "name": format!("{STORAGE_PREFIX}{name}.v{revision}"),
            "labels": {"owner": "helm", "name": name, "status": status, "version": revision.to_string()},
        },
        "stringData": {"release": BASE64_STANDARD.encode(packed)},
    });
    let (namespace, body) = (namespace.to_owned(), secret.to_string().into());
    let dry_run = DryRun {
        kind: kind::SECRET.clone(),
        namespace,
        name: String::new(),
        verb: Verb::Create,
        is_strict: false,
        body,
    };
    let result = context.world.dry_run(dry_run)?;
    let is_denied = result.message.contains(DENIED);
    if is_helm && !is_denied && !result.is_accepted() && result.status != 404 {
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
    let is_exact = is_helm
        && is_alone
        && !objects.iter().any(|object| placeholder::is_within(object, |text| !text.contains([' ', '\n'])));
    let denials = result.message.replace("\n  ", " ");
    let denials = denials.lines().filter(|_| is_denied).map(|line| (line, true));
    for (line, is_denial) in denials.chain(result.warnings.iter().map(|line| (line.as_str(), false))) {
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
    Ok(())
}

impl Chart {
    /// The output of `helm template` tells the chart and the release by its labels, and no values.
    fn of(install: &Install) -> Self {
        let label = |key: &str| {
            let mut values = install.members.applied().map(|(_, member)| member.read().labels()[key].text().to_owned());
            values.find(|value| !value.is_empty()).unwrap_or_default()
        };
        for document in &install.documents {
            if let Content::Chart(release, version) = &document.content {
                let (name, values) = (release.chart.clone(), release.values.shown.clone());
                let release = if release.name.is_empty() { install.owner.name.clone() } else { release.name.clone() };
                return Self { release, name, version: version.clone(), values };
            }
        }
        let chart = label("helm.sh/chart");
        let mut splits = chart.match_indices('-').map(|(dash, _)| (&chart[..dash], &chart[dash + 1..]));
        let (name, version) = splits.find(|(_, version)| Version::parse(version).is_some()).unwrap_or_default();
        let (name, version) = (name.to_owned(), version.replace('_', "+"));
        Self { release: label("app.kubernetes.io/instance"), name, version, values: Value::Null }
    }
}
