use super::Writes;
use super::writes::PlannedWrite;
use crate::finding::{Finding, Mode};
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::k8s::{Kind, kind};
use crate::model::producers::operators;
use crate::model::shipped_apis;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::{FactSource, Read, World};

pub fn rule() -> Rule {
    Rule::new("release-api-missing", Mode::Deny, &DOCS, check).about_the_write().reading([Read::Discovery])
}

const DOCS: Docs = Docs {
    summary: "The cluster does not serve an object's kind or version, and the install does not bring it.",
    symptom: "The apply stops half way with \"no matches for kind\" and \"ensure CRDs are installed first\".",
    cause: "Kubernetes removes old API versions, and a custom kind exists only once its CRD has been installed.",
    applies_to: "`check`, since Helm finds this by itself before it stores a release. Without a cluster, the rule goes \
        by the CRDs in the input and by what the supported versions of Kubernetes serve, or the one of `--kube-version`. \
        It only warns about an API that a later version may have. It also only warns \
        about a custom kind if the input also has something that may install its CRD: a hook Job that runs first, \
        a HelmRelease, an Application or an OLM Subscription.",
    remedy: "Use the version that the message names, or install the CRD first. Give `helm template` the flag \
        `--include-crds`.",
    example: "
-apiVersion: policy/v1beta1
+apiVersion: policy/v1
 kind: PodDisruptionBudget
 metadata: {name: web}
 spec:
   maxUnavailable: 1
   selector: {matchLabels: {app: web}}
",
};

/// The groups that took over the kinds of the group `extensions`.
const HEIRS_OF_EXTENSIONS: [&str; 2] = ["networking.k8s.io", "apps"];

fn check(writes: &Writes, context: &mut Context<'_>) -> Outcome {
    if !context.install.is_in_files {
        return Ok(());
    }
    writes.each(context, |write, context| {
        let key = &write.member.key;
        let api_version = &*write.member.api_version;
        let served = match context.world.served(api_version, &key.kind) {
            Err(_) if context.request.fact_source != FactSource::Cluster => {
                let is_deployed = context.install.deployer.is_some();
                let finding = shipped_apis::refusal(write.member, context.request.kube_version, is_deployed);
                context.report_all(finding.map(|finding| finding.shared((api_version, &key.kind), 0)));
                return Ok(());
            }
            served => served?,
        };
        if served.is_some() || brings_api_service(api_version, context.world) {
            return Ok(());
        }
        let other_version = other_version(write, context)?;
        let remedy = match &other_version {
            Some(served) => format!("Use {}, and check its fields.", served.api_version),
            None if kind::is_custom_group(&key.group) => {
                "Install its CRD first, or add the CRD to the input, as `helm template --include-crds` does.".to_owned()
            }
            None => "Check the spelling of the kind. If Kubernetes has removed it, remove the object.".to_owned(),
        };
        let message = format!("the cluster does not serve the kind {} in {}.", quote(&key.kind), quote(api_version));
        let may_come = kind::is_custom_group(&key.group) && may_be_installed(write, context);
        context.report(
            Finding::new("apiVersion", message, remedy)
                .shared((api_version, &key.kind), 0)
                .absence()
                .softened(may_come.then_some("Something else in the input may install its CRD.")),
        );
        Ok(())
    })
}

fn other_version(write: &PlannedWrite<'_>, context: &Context<'_>) -> Result<Option<Kind>, Unknown> {
    let key = &write.member.key;
    let own_group = [key.group.as_str()];
    // `apiVersion: v1` on a Deployment is a common mistake too.
    let heirs = if matches!(own_group, ["extensions" | ""]) { &HEIRS_OF_EXTENSIONS[..] } else { &[] };
    for group in own_group.iter().chain(heirs) {
        if let Some(served) = context.world.served_versions(group, &key.kind)?.into_iter().next() {
            return Ok(Some(served));
        }
    }
    Ok(None)
}

pub fn brings_api_service(api_version: &str, world: World<'_>) -> bool {
    let mut services = world.incoming_of_kind(kind::API_SERVICE, "").map(|member| member.read());
    services.any(|service| {
        format!("{}/{}", service.at("spec.group").text(), service.at("spec.version").text()) == api_version
    })
}

fn may_be_installed(write: &PlannedWrite<'_>, context: &Context<'_>) -> bool {
    let sync_options = write.member.annotation("argocd.argoproj.io/sync-options").unwrap_or_default();
    write.may_find_changes().is_some()
        || sync_options.contains("SkipDryRunOnMissingResource=true")
        || operators::has_installer(context.install, Some(&write.member.key))
}
