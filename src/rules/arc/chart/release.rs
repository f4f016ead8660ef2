//! One use of a chart, as an Application, a HelmRelease or a values file describes it.

use std::sync::Arc;

use serde_json::Value;

use crate::deploy::argocd::{APPLICATION, Application};
use crate::deploy::flux::{HELM_RELEASE, HelmRelease};
use crate::deploy::secret_words::SecretWords;
use crate::deploy::values::Overrides;
use crate::formats::Version;
use crate::formats::json::{Json, Path};
use crate::install::{Content, Document};
use crate::k8s::{Kind, Object, names};
use crate::rules::{Objects, Trigger};
use crate::unknown::Unknown;
use crate::world::World;

/// The name of the cluster that the install itself goes to.
pub const LOCAL: &str = "";
const EXPERIMENTAL: &str = "-experimental";
const NAMESPACE_OVERRIDE_SINCE: Version = Version(0, 11, 0);

/// How to tell that a release is of one chart.
pub struct Chart {
    pub name: &'static str,
    pub values_title: &'static str,
    pub recognises: fn(&Value) -> bool,
}

pub struct ChartRelease {
    /// The Application or HelmRelease. `None` for a values file.
    pub holder: Option<Arc<Object>>,
    /// The name of the values file, if it is one.
    pub file: String,
    /// It is empty if only the command line will tell.
    pub name: String,
    /// Releases that agree in this go to one cluster. `None` if nothing can be said to share its cluster.
    pub cluster: Option<String>,
    namespace: String,
    /// The experimental charts have the same versions, but other values.
    pub is_experimental: bool,
    pub version: Option<Version>,
    /// The field of the holder that gives the version, or that names the object which does.
    pub version_field: Path,
    pub overrides: Overrides,
    pub secret_words: SecretWords,
}

impl Chart {
    pub fn triggers(&self) -> Vec<Trigger> {
        vec![
            Trigger::Values { title: self.values_title, recognises: self.recognises },
            Trigger::Object(Objects::of(APPLICATION)),
            Trigger::Object(Objects::of(HELM_RELEASE)),
        ]
    }

    pub fn in_object(&self, object: &Arc<Object>, world: World<'_>) -> Result<Vec<ChartRelease>, Unknown> {
        if object.is(APPLICATION) {
            return self.in_application(&Application(object.clone()));
        }
        Ok(self.in_helm_release(object, world).into_iter().collect())
    }

    pub fn in_values_file(&self, document: &Document) -> Option<ChartRelease> {
        let Content::Values { values, namespace, chart_version } = &document.content else { return None };
        let mut overrides = Overrides::new(Path::default());
        // The file may be one of several.
        overrides.unsettle();
        overrides.merge(values.clone());
        Some(ChartRelease {
            holder: None,
            file: document.file.clone(),
            name: String::new(),
            cluster: Some(LOCAL.to_owned()),
            namespace: namespace.clone(),
            is_experimental: false,
            version: *chart_version,
            version_field: Path::default(),
            overrides,
            secret_words: SecretWords::default(),
        })
    }

    fn is_named(&self, name: &str) -> bool {
        name.trim_end_matches(EXPERIMENTAL) == self.name
    }

    fn in_application(&self, application: &Application) -> Result<Vec<ChartRelease>, Unknown> {
        let sources = application.sources();
        let releases = sources.iter().filter(|source| self.is_named(source.chart())).map(|source| {
            Ok(ChartRelease {
                holder: Some(application.0.clone()),
                file: String::new(),
                name: source.helm()["releaseName"].text_or(application.name()).to_owned(),
                cluster: if application.is_local() { Some(LOCAL.to_owned()) } else { application.remote_cluster() },
                namespace: source.helm()["namespace"].text_or(application.destination_namespace()).to_owned(),
                is_experimental: source.chart().ends_with(EXPERIMENTAL),
                version: source.version(),
                version_field: source.path.key("targetRevision"),
                overrides: source.overrides()?,
                secret_words: SecretWords::default(),
            })
        });
        releases.collect()
    }

    fn in_helm_release(&self, object: &Arc<Object>, world: World<'_>) -> Option<ChartRelease> {
        let release = HelmRelease(object);
        let chart = release.resolved_chart(world);
        // Without its source, a chart can only be told by the source's name and by its values.
        let is_this_chart = match release.chart_ref() {
            Some(source) if chart.name.is_empty() => {
                self.is_named(source) || (self.recognises)(release.inline_values())
            }
            _ => self.is_named(&chart.name),
        };
        if !is_this_chart {
            return None;
        }
        let values = release.values_over(chart.has_published_defaults, world);
        let version_field = if release.chart_ref().is_some() { "spec.chartRef" } else { "spec.chart.spec.version" };
        Some(ChartRelease {
            holder: Some(object.clone()),
            file: String::new(),
            name: release.release_name(),
            cluster: release.is_local().then(|| LOCAL.to_owned()),
            namespace: release.target_namespace().to_owned(),
            is_experimental: chart.name.ends_with(EXPERIMENTAL),
            version: chart.version,
            version_field: version_field.into(),
            overrides: values.overrides,
            secret_words: values.secret_words,
        })
    }
}

impl ChartRelease {
    pub fn is_local(&self) -> bool {
        self.cluster.as_deref() == Some(LOCAL)
    }

    pub fn application(&self) -> Option<Application> {
        self.holder.clone().filter(|holder| holder.is(APPLICATION)).map(Application)
    }

    pub fn helm_release(&self) -> Option<HelmRelease<'_>> {
        self.holder.as_deref().filter(|holder| holder.is(HELM_RELEASE)).map(HelmRelease)
    }

    pub fn shown(&self, key: &str) -> &Value {
        self.overrides.shown.at(key)
    }

    /// Whether the chart is known to be older than `version`.
    pub fn is_before(&self, version: Version) -> bool {
        self.version.is_some_and(|own| own < version)
    }

    /// The namespace of the chart's objects.
    pub fn namespace(&self) -> Result<&str, Unknown> {
        let mut namespace = self.namespace.as_str();
        if !self.is_before(NAMESPACE_OVERRIDE_SINCE) {
            namespace = self.overrides.get("namespaceOverride")?.text_or(namespace);
        }
        if !names::is_dns_label(namespace) {
            return Err(Unknown::because("the namespace of the chart's objects is not given"));
        }
        Ok(namespace)
    }

    /// Fails if the objects of that kind may not be applied as the chart renders them.
    pub fn require_unpatched(&self, kind: &Kind) -> Result<(), Unknown> {
        if self.helm_release().is_some_and(|release| release.may_patch(kind)) {
            return Err(Unknown::because(format!("a post-renderer may change the chart's {}", kind.name)));
        }
        Ok(())
    }

    pub fn masked(&self, unknown: Unknown) -> Unknown {
        Unknown { reason: self.secret_words.mask(&unknown.reason), ..unknown }
    }
}
