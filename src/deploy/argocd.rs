//! An Argo CD Application.

use std::ops::Deref;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::formats::json::{Json, Path};
use crate::formats::url::Url;
use crate::formats::{Version, placeholder, yaml};
use crate::install::{ApplyMethod, ApplyOptions, ChartRelease, IgnoredFields, Install, LOCAL, Values};
use crate::k8s::{Kind, Object, ObjectKey};
use crate::unknown::Unknown;

pub const APPLICATION: &Kind = &Kind::new("argoproj.io/v1alpha1", "Application", "applications");
/// No name or path is longer, and a longer text could be made to grow a thousandfold.
const MAX_VARIABLE_BYTES: usize = 512;

pub struct Application(pub Arc<Object>);

/// One entry of `sources`.
pub struct Source<'a> {
    application: &'a Application,
    pub path: Path,
    pub value: &'a Value,
}

/// What a chart gets from the repository, which admission cannot see.
pub struct SourceFiles<'a> {
    /// The content of each value file in order, or `None` for one that cannot be read.
    pub values: Vec<Option<Value>>,
    /// Reads the file of a `fileParameters` entry.
    pub read: &'a dyn Fn(&str) -> Option<String>,
}

impl Application {
    /// Argo CD ignores `source` when there are `sources`.
    pub fn sources(&self) -> Vec<Source<'_>> {
        let source = |path: Path| Source { application: self, value: path.value_in(self), path };
        match self.at("spec.sources").items().len() {
            0 => vec![source("spec.source".into())],
            count => (0..count).map(|index| source(Path::from("spec.sources").index(index))).collect(),
        }
    }

    /// Its releases of the charts that are `wanted`, with their value files if the install has read those.
    pub fn releases(&self, wanted: impl Fn(&str) -> bool, install: &Install) -> Vec<ChartRelease> {
        let key = self.key();
        let mut namesakes = install.object_sets().flat_map(|objects| objects.with_key(&key));
        if let Some(read) = namesakes.find_map(|member| member.charts.as_ref().filter(|_| member.read() == self.0)) {
            return read.iter().filter(|release| wanted(&release.chart)).cloned().collect();
        }
        let unseen = |source: &Source<'_>| {
            let has_files = source.value.at("helm.valueFiles").is_truthy();
            source.release(SourceFiles { values: has_files.then_some(None).into_iter().collect(), read: &|_| None })
        };
        self.sources().iter().filter(|source| wanted(source.chart())).map(unseen).collect()
    }

    pub fn apply_options(&self) -> ApplyOptions {
        let is_on = |option| self.has_sync_option(option);
        // Without one of these options, a difference is only left out of the comparison, and is still sent.
        let is_respected = is_on("RespectIgnoreDifferences=true");
        let ignored = self
            .at("spec.ignoreDifferences")
            .items()
            .iter()
            .filter(|_| is_respected || is_on("ApplyOutOfSyncOnly=true"));
        let method = match (is_on("Replace=true"), is_on("ServerSideApply=true")) {
            (true, _) => ApplyMethod::Replace,
            (_, true) => ApplyMethod::ServerSide,
            _ => ApplyMethod::ClientSide,
        };
        ApplyOptions {
            method,
            reconciles_rbac: method == ApplyMethod::ClientSide,
            respects_settings: is_respected,
            prunes: self.syncs_by_itself() && self.at("spec.syncPolicy.automated.prune") == true,
            ignored: ignored.flat_map(|entry| ignored_fields(entry, is_respected)).collect(),
            ..ApplyOptions::default()
        }
    }

    /// Whether the Application deploys to its own cluster. Lookups say nothing about any other cluster.
    pub fn is_local(&self) -> bool {
        match self.at("spec.destination.server").text() {
            "" => self.at("spec.destination.name") == "in-cluster",
            server => Url::parse(server).is_ok_and(|url| url.host.is_in_cluster()),
        }
    }

    /// Its destination's server or name, if that is filled in.
    pub fn remote_cluster(&self) -> Option<String> {
        let cluster = self.at("spec.destination.server").text_or(self.at("spec.destination.name").text());
        (!cluster.is_empty() && !placeholder::is_in_text(cluster)).then(|| cluster.trim_end_matches('/').to_owned())
    }

    /// Whether a field of a resource that differs from Git is left out of the comparison.
    pub fn ignores_difference(&self, kind: &Kind, field: &str) -> bool {
        // A server-side diff compares with what admission makes of the manifest.
        if self.annotation("argocd.argoproj.io/compare-options").contains("ServerSideDiff=true") {
            return true;
        }
        self.at("spec.ignoreDifferences").items().iter().any(|entry| {
            let is_for_kind = [kind.group(), "*"].contains(&entry["group"].text())
                && [&*kind.name, "*"].contains(&entry["kind"].text());
            let paths = entry["jsonPointers"].items().iter().chain(entry["jqPathExpressions"].items());
            let mut fields = paths.map(|path| path.text().trim_start_matches(['/', '.']).replace('/', "."));
            is_for_kind
                && fields.any(|ignored| Path::from(field).segments().starts_with(Path::from(&*ignored).segments()))
        })
    }

    pub fn destination_namespace(&self) -> &str {
        self.at("spec.destination.namespace").text()
    }

    pub fn has_sync_option(&self, option: &str) -> bool {
        self.at("spec.syncPolicy.syncOptions").items().iter().any(|given| given == option)
    }

    pub fn syncs_by_itself(&self) -> bool {
        let automated = self.at("spec.syncPolicy.automated");
        automated.is_object() && automated["enabled"] != false
    }
}

impl Deref for Application {
    type Target = Object;

    fn deref(&self) -> &Object {
        &self.0
    }
}

/// The objects that a live Application has last applied, without its hooks.
pub fn resources(application: &Object) -> impl Iterator<Item = ObjectKey> {
    let resources = application.at("status.resources").items().iter().filter(|resource| resource["hook"] != true);
    resources.map(|resource| {
        let [group, kind, namespace, name] =
            ["group", "kind", "namespace", "name"].map(|key| resource[key].text().to_owned());
        ObjectKey { group, kind, namespace, name }
    })
}

/// A jq expression with a filter may stand for anything below its first keys, and a field manager for any field.
fn ignored_fields(entry: &Value, is_respected: bool) -> Vec<IgnoredFields> {
    let of_expression = |expression: &Value| {
        let text = expression.text().replace("[]", "").replace('?', "");
        let start = text.split(|it: char| !it.is_alphanumeric() && it != '.').next().unwrap_or_default();
        (start.replace('.', "/"), start == text)
    };
    let pointers = entry["jsonPointers"].items().iter().map(|pointer| (pointer.text().to_owned(), true));
    let expressions = entry["jqPathExpressions"].items().iter().map(of_expression);
    let managed = entry["managedFieldsManagers"].is_truthy().then(|| (String::new(), false));
    let all = pointers.chain(expressions).chain(managed);
    all.map(|(pointer, is_exact)| super::ignored_field(entry, &pointer, is_exact && is_respected)).collect()
}

impl Source<'_> {
    /// The chart's name, from `chart`, an `oci://` URL or a release tag of ARC. Otherwise it is empty: it could be any chart.
    pub fn chart(&self) -> &str {
        if let Some((name, _)) = self.release_tag() {
            return name;
        }
        let in_url = self.value["repoURL"].text().strip_prefix("oci://").unwrap_or_default();
        self.value["chart"].text_or(in_url).trim_end_matches('/').rsplit('/').next().unwrap_or_default()
    }

    /// The chart's version, or `None` for a range or a branch.
    pub fn version(&self) -> Option<Version> {
        Version::parse(self.value["targetRevision"].text()).or_else(|| Some(self.release_tag()?.1))
    }

    /// The name and the version of a chart in ARC's own repository, which releases all its charts under one tag.
    fn release_tag(&self) -> Option<(&str, Version)> {
        let repository = self.value["repoURL"].text().trim_end_matches('/').trim_end_matches(".git");
        let version = self.value["targetRevision"].text().strip_prefix("gha-runner-scale-set-")?;
        let folder = self.value["path"].text().trim_end_matches('/').rsplit('/').next()?;
        Some((folder, Version::parse(version)?)).filter(|_| repository.ends_with("/actions-runner-controller"))
    }

    /// Fills in the variables of Argo CD's build environment that the Application itself decides.
    pub fn expanded(&self, text: &str) -> String {
        let variables = [
            ("NAMESPACE", self.application.destination_namespace()),
            ("NAME", self.application.name()),
            ("PROJECT_NAME", self.application.at("spec.project").text()),
            ("SOURCE_PATH", self.value["path"].text()),
        ];
        let short =
            variables.iter().filter(|(_, value)| value.len() <= MAX_VARIABLE_BYTES && text.len() <= MAX_VARIABLE_BYTES);
        short.fold(text.to_owned(), |text, (name, value)| {
            text.replace(&format!("${{ARGOCD_APP_{name}}}"), value).replace(&format!("$ARGOCD_APP_{name}"), value)
        })
    }

    /// Merges the values in Argo CD's order: value files, then `valuesObject` or else `values`, then parameters.
    pub fn release(&self, files: SourceFiles<'_>) -> ChartRelease {
        let application = self.application;
        let helm = &self.value["helm"];
        let (field, inline) = match &helm["valuesObject"] {
            Value::Null => ("values", yaml::values(helm["values"].text())),
            object => ("valuesObject", Ok(object.clone())),
        };
        let mut values = Values::new(self.path.key("helm").key(field));
        let of_plugin = self.value["plugin"].is_object().then_some(None);
        for file in files.values.into_iter().chain(of_plugin) {
            match file {
                Some(file) => values.merge(file),
                None => values.hide_all(),
            }
        }
        match inline {
            Ok(inline) => values.merge(inline),
            Err(error) => values.hide_all_because(Unknown::because(format!("{}.helm.values, {error}", self.path))),
        }
        for parameter in helm["parameters"].items() {
            let (name, text) = (parameter["name"].text(), self.expanded(&parameter["value"].printed()));
            values.set(name, if parameter["forceString"] == true { json!(text) } else { Values::typed(&text) });
            if text.contains('$') {
                values.hide(name);
            }
        }
        for parameter in helm["fileParameters"].items() {
            match (files.read)(parameter["path"].text()) {
                Some(text) => values.set(parameter["name"].text(), text.into()),
                None => values.hide(parameter["name"].text()),
            }
        }
        let namespace = helm["namespace"].text_or(application.destination_namespace());
        ChartRelease {
            holder: Some(application.0.clone()),
            field: self.path.clone(),
            chart: self.chart().to_owned(),
            version_field: self.path.key("targetRevision"),
            name: helm["releaseName"].text_or(application.name()).to_owned(),
            cluster: if application.is_local() { Some(LOCAL.to_owned()) } else { application.remote_cluster() },
            ..ChartRelease::new(values, namespace, self.version())
        }
    }
}

impl ChartRelease {
    pub fn application(&self) -> Option<Application> {
        self.holder.clone().filter(|holder| holder.is(APPLICATION)).map(Application)
    }
}
