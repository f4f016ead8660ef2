use serde_json::Value;

use super::Runtime;
use super::endpoint::{pods_behind, server_container};
use super::runtime::{BUNDLED_ARGO_CD, SKIP_VALIDATION};
use super::version_range::{self, Range};
use crate::finding::{Finding, Mode};
use crate::formats::json::Json;
use crate::formats::{Version, VersionRange};
use crate::k8s::selector::Selector;
use crate::k8s::{Image, kind, names};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("codefresh-argocd-version", Mode::Deny, &DOCS, check)
        .reading([Read::list(kind::SERVICE), Read::list(kind::DEPLOYMENT)])
}

const DOCS: Docs = Docs {
    summary: "Argo CD's version is outside the chart's range, or no Service has the labels that the chart's version \
        probe needs.",
    symptom: "`helm install` ends in \"Job has reached the specified backoff limit\".",
    cause: "The validate-values Job finds Argo CD's server by label in the runtime's namespace, asks for its \
        version, and fails outside its range. forecheck reads the range from that Job when it has it, and the \
        version from the server's image tag.",
    applies_to: "gitops-runtime 0.19.1 to 0.21: Argo CD 2.12 to 2.x. 0.22 to 0.25: 2.12 to 3.0. 0.26 to 0.28.1: 3.0 to \
        3.2. To 0.29: 3.0 to 3.3. 0.30.0: 3.2 to 3.4. The rule only warns where the range is a guess, as for a later \
        chart whose Job it cannot see, and where the image is not `argoproj/argocd`.",
    remedy: "Choose a chart and an Argo CD that suit each other. If your Services have other labels, set \
        `installer.argoCdVersionCheck.argoServerLabels`. With `installer.skipValidation` the rule only warns.",
    example: "
 apiVersion: apps/v1
 kind: Deployment
 metadata: {name: argocd-server}
 spec:
   selector: {matchLabels: {app.kubernetes.io/name: argocd-server}}
   template:
     metadata: {labels: {app.kubernetes.io/name: argocd-server}}
     spec:
       containers:
         - name: argocd-server
-          image: quay.io/argoproj/argocd:v2.11.9
+          image: quay.io/argoproj/argocd:v2.12.0
 ---
 apiVersion: argoproj.io/v1alpha1
 kind: Application
 metadata: {name: runtime}
 spec:
   destination: {name: in-cluster, namespace: default}
   source:
     chart: gitops-runtime
     targetRevision: 0.22.2
     helm:
       valuesObject:
         global:
           codefresh: {accountId: 0123456789abcdef01234567, userToken: {token: example-token}}
           runtime: {name: demo}
         argo-cd: {enabled: false}
",
};

const LABELS: &str = "installer.argoCdVersionCheck.argoServerLabels";

/// The version in the tag of the server's image.
struct ImageVersion {
    version: Version,
    /// A vendor may number its own build in another way.
    is_upstream: bool,
}

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    if !runtime.is_local() || runtime.external_argo_cd()?.is_none() {
        return Ok(());
    }
    let Some(range) = version_range::of(runtime) else { return Ok(()) };
    let Some(selector) = probe_selector(runtime)? else { return Ok(()) };
    let services = context.world.list(kind::SERVICE, &runtime.namespace, &selector);
    let finding = if services.found.is_empty() {
        if runtime.is_on(SKIP_VALIDATION)? {
            return Ok(());
        }
        services.complete()?;
        Some(no_labelled_service(runtime, &selector))
    } else {
        let mut images = Vec::new();
        for service in &services.found {
            let pods = pods_behind(service, context.world)?;
            images.extend(pods.iter().filter_map(server_container).map(image_version));
        }
        outside_range(runtime, &images, &range).map(|finding| runtime.unless_changed_alongside(finding, context))
    };
    context.report_all(finding.map(|finding| finding.doubt_if(!range.is_certain || runtime.may_skip_validation())));
    Ok(())
}

/// The labels by which the Job looks for Argo CD's server, unless they are not valid labels.
fn probe_selector(runtime: &Runtime) -> Result<Option<Selector>, Unknown> {
    // In merged values, a default label that is not there has been taken out.
    let labels = if runtime.is_merged() { runtime.value(LABELS)?.clone() } else { runtime.merged(LABELS)? };
    let labels = labels.entries().filter(|(_, value)| !value.is_null());
    let labels: Vec<_> = labels.map(|(label, value)| (label.clone(), value.printed().into_owned())).collect();
    let are_valid =
        labels.iter().all(|(label, value)| label.split('/').all(names::is_label_value) && names::is_label_value(value));
    Ok(are_valid.then(|| labels.into_iter().collect()))
}

fn no_labelled_service(runtime: &Runtime, selector: &Selector) -> Finding {
    let message = format!(
        "no Service in namespace {} has the labels {selector}, by which the chart's validation finds Argo CD.",
        runtime.namespace
    );
    let remedy = "Install the runtime in Argo CD's namespace, or set this to the labels of its server's Service.";
    runtime.absence(LABELS, message, remedy).keyed(selector.to_string())
}

fn image_version(container: &Value) -> Option<ImageVersion> {
    let image = Image::parse(container["image"].text());
    let version = Version::parse(image.tag?)?;
    let is_upstream = image.repository.rsplit('/').take(2).eq(["argocd", "argoproj"]);
    // Red Hat's v1.N is the version of its operator, and a large first number is a date or a build.
    (is_upstream || (2..10).contains(&version.0)).then_some(ImageVersion { version, is_upstream })
}

/// The Job asks one of the servers, so all of them have to be outside the range.
fn outside_range(runtime: &Runtime, images: &[Option<ImageVersion>], range: &Range) -> Option<Finding> {
    let allowed: VersionRange = range.constraint.parse().ok()?;
    let is_refused = |image: &ImageVersion| !allowed.allows(image.version);
    let version = images.iter().flatten().next().filter(|_| images.iter().flatten().all(is_refused))?.version;
    let is_upstream = images.iter().all(|image| image.as_ref().is_some_and(|image| image.is_upstream));
    let message = format!(
        "the Argo CD in namespace {} {} version {version}, and this chart {} {}.",
        runtime.namespace,
        if is_upstream { "is" } else { "has an image that is tagged as" },
        if range.is_certain { "needs" } else { "probably needs" },
        range.constraint
    );
    let remedy = "Bring Argo CD into that range, or choose a chart version for it: `forecheck explain \
        codefresh-argocd-version` lists them.";
    let finding = runtime.finding(BUNDLED_ARGO_CD, message, remedy);
    Some(finding.keyed((version.to_string(), &range.constraint)).doubt_if(!is_upstream))
}
