//! The chart that a Flux HelmRelease installs, and what its post-renderers may do to it.

use serde_json::Value;

use super::flux::HelmRelease;
use crate::formats::Version;
use crate::formats::json::Json;
use crate::k8s::Kind;
use crate::world::World;

pub const OCI_REPOSITORY: &Kind = &Kind::new("source.toolkit.fluxcd.io/v1", "OCIRepository", "ocirepositories");
pub const HELM_CHART: &Kind = &Kind::new("source.toolkit.fluxcd.io/v1", "HelmChart", "helmcharts");

#[derive(Default)]
pub struct FluxChart {
    /// It is empty if the source that a `chartRef` names cannot be seen.
    pub name: String,
    /// `None` for a range or a digest, and for a chart in Git or a bucket, where Flux ignores the field.
    pub version: Option<Version>,
    /// False if the chart may have been given other defaults than the published chart has.
    pub has_published_defaults: bool,
    /// Whether this was read from a source in the cluster, which the same commit may be about to change.
    pub is_from_stored_source: bool,
}

impl FluxChart {
    /// Reads the `spec` of a HelmChart, or of the template for one.
    pub fn of_spec(spec: &Value) -> Self {
        let is_built_from_files = matches!(spec.at("sourceRef.kind").text(), "GitRepository" | "Bucket");
        Self {
            name: last_segment(spec["chart"].text()).to_owned(),
            version: Version::parse(spec["version"].text()).filter(|_| !is_built_from_files),
            has_published_defaults: !is_built_from_files && !spec["valuesFiles"].is_truthy(),
            is_from_stored_source: false,
        }
    }

    /// A digest beats a range, and a range beats a tag.
    fn of_oci_repository(spec: &Value) -> Self {
        let reference = &spec["ref"];
        let version = Version::parse(reference["semver"].text_or(reference["tag"].text()));
        Self {
            name: last_segment(spec["url"].text()).to_owned(),
            version: version.filter(|_| !reference["digest"].is_truthy()),
            has_published_defaults: true,
            is_from_stored_source: false,
        }
    }
}

pub fn last_segment(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

impl HelmRelease<'_> {
    /// Its chart, through the OCIRepository or HelmChart if it has a `chartRef`.
    pub fn resolved_chart(&self, world: World<'_>) -> FluxChart {
        let Some(name) = self.chart_ref() else { return FluxChart::of_spec(self.0.at("spec.chart.spec")) };
        let reference = self.0.at("spec.chartRef");
        let (kind, read): (_, fn(&Value) -> FluxChart) = match reference["kind"].text() {
            "OCIRepository" => (OCI_REPOSITORY, FluxChart::of_oci_repository),
            "HelmChart" => (HELM_CHART, FluxChart::of_spec),
            _ => return FluxChart::default(),
        };
        let namespace = reference["namespace"].text_or(self.0.namespace());
        // Most releases are of charts that no rule judges, so a source out of sight is not worth a warning.
        let Ok(Some(source)) = world.get(kind, namespace, name) else { return FluxChart::default() };
        let is_from_stored_source = !matches!(world.incoming(kind, namespace, name), Ok(Some(_)));
        FluxChart { is_from_stored_source, ..read(&source["spec"]) }
    }

    /// Whether a post-renderer may patch objects of that kind.
    pub fn may_patch(&self, kind: &Kind) -> bool {
        let lists = self.kustomizations().flat_map(|kustomize| kustomize.entries());
        let mut patches = lists.filter(|(key, _)| key.starts_with("patches")).flat_map(|(_, list)| list.items());
        patches.any(|patch| {
            if patch["target"].is_null() {
                return patch.to_string().contains(&*kind.name);
            }
            // A target's kind is a regular expression.
            let target = patch.at("target.kind").text();
            target.is_empty() || target == kind.name || !target.chars().all(char::is_alphanumeric)
        })
    }

    pub fn replaces_images(&self) -> bool {
        self.kustomizations().any(|kustomize| kustomize["images"].is_truthy())
    }

    fn kustomizations(&self) -> impl Iterator<Item = &Value> {
        self.0.at("spec.postRenderers").items().iter().map(|renderer| &renderer["kustomize"])
    }
}
