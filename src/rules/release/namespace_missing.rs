use super::Writes;
use super::writes::PlannedWrite;
use crate::finding::{Finding, Mode};
use crate::formats::placeholder;
use crate::formats::wording::quote;
use crate::k8s::{kind, names};
use crate::model::webhooks::Operation;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::{FactSource, Read};

pub fn rule() -> Rule {
    Rule::new("release-namespace-missing", Mode::Deny, &DOCS, check)
        .about_the_write()
        .reading([Read::get(kind::NAMESPACE), Read::Discovery])
}

const DOCS: Docs = Docs {
    summary: "An object goes to a namespace that is missing or terminating.",
    symptom: "The install stops half way with \"namespaces ... not found\", or with \"unable to create new content in \
        namespace ... because it is being terminated\".",
    cause: "`helm install --create-namespace` creates only the release's own namespace. A hook is also created before \
        a Namespace of the chart's manifest.",
    applies_to: "Helm releases, and `check` with `--cluster` or `--complete`. The rule only warns if a hook Job runs \
        first, and in `check` about the namespace of `--namespace`, which the installer may create.",
    remedy: "Create the namespace first, add it to the install, or correct the name.",
    example: "
+apiVersion: v1
+kind: Namespace
+metadata: {name: tools}
+---
 apiVersion: v1
 kind: ConfigMap
 metadata: {name: settings, namespace: tools}
",
};

fn check(writes: &Writes, context: &mut Context<'_>) -> Outcome {
    writes.each(context, |write, context| {
        let Some((problem, finding)) = judge(write, context)? else { return Ok(()) };
        if is_namespaced(write, context)? {
            let topic = (&write.member.key.namespace, problem);
            context.report(finding.shared(topic, 0).doubt_if(writes.follows_a_task(write)));
        }
        Ok(())
    })
}

#[derive(Hash)]
enum Problem {
    Missing,
    Late,
    Terminating,
}

fn judge(write: &PlannedWrite<'_>, context: &Context<'_>) -> Result<Option<(Problem, Finding)>, Unknown> {
    let install = context.install;
    let namespace = write.member.key.namespace.as_str();
    let is_command_line_default = install.is_in_files() && namespace == context.request.namespace;
    let is_taken_for_granted = is_command_line_default && context.request.fact_source == FactSource::CompleteFiles;
    if namespace.is_empty() || names::BUILT_IN_NAMESPACES.contains(&namespace) || is_taken_for_granted {
        return Ok(None);
    }
    let finding = |message: String, remedy: &str| Finding::new("metadata.namespace", message, remedy);
    if let Some(stored) = context.world.stored().get(kind::NAMESPACE, "", namespace)? {
        let operations = write.operations(install);
        // What is there already can still be updated while its namespace goes.
        if !stored.is_terminating() || !operations.contains(&Operation::Create) {
            return Ok(None);
        }
        let message = format!("namespace {namespace} is terminating, so nothing can be created in it.");
        let remedy = "Wait until it is gone and create it again; its status names the finalizers that hold it up.";
        return Ok(Some((Problem::Terminating, finding(message, remedy))));
    }

    let copies: Vec<_> =
        install.object_sets().flat_map(|objects| objects.named(kind::NAMESPACE, "", namespace)).collect();
    // A companion is there from the start, and a file's hooks may be for a tool that creates namespaces first.
    let is_in_time = copies.iter().any(|copy| install.is_in_files() || copy.timing.exists_at(write.step));
    if is_in_time {
        return Ok(None);
    }
    if !copies.is_empty() {
        let message = format!("the release has namespace {namespace}, but not at the step that creates this object.");
        let remedy = "Create the namespace beforehand, or make it a hook with a lower weight that is not deleted.";
        return Ok(Some((Problem::Late, finding(message, remedy).absence())));
    }
    let remedy = if is_command_line_default {
        "Create it, or install with --create-namespace.".to_owned()
    } else if names::is_dns_label(namespace) {
        format!("Correct the name, add the Namespace to the install, or run `kubectl create namespace {namespace}`.")
    } else {
        "Correct the name.".to_owned()
    };
    let is_unfilled = install.may_hold_placeholders() && placeholder::is_in_text(namespace);
    let finding = finding(format!("there is no namespace {}.", quote(namespace)), &remedy).absence();
    Ok(Some((Problem::Missing, finding.doubt_if(is_command_line_default || is_unfilled))))
}

/// The API server ignores a namespace on a cluster-scoped object.
fn is_namespaced(write: &PlannedWrite<'_>, context: &Context<'_>) -> Result<bool, Unknown> {
    let key = &write.member.key;
    if !kind::is_custom_group(&key.group) {
        return Ok(!kind::is_cluster_scoped(&key.group, &key.kind));
    }
    if context.request.fact_source != FactSource::Cluster {
        // Without a cluster, a custom kind counts only if its CRD is among the files.
        let served = context.world.served(&write.api_version(), &key.kind);
        return Ok(matches!(served, Ok(Some(served)) if served.is_namespaced));
    }
    Ok(context.world.served(&write.api_version(), &key.kind)?.is_some_and(|served| served.is_namespaced))
}
