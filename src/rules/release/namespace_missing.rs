use super::Writes;
use super::writes::PlannedWrite;
use crate::finding::{Basis, Finding, Mode};
use crate::formats::placeholder;
use crate::formats::wording::{did_you_mean, quote};
use crate::install::{Install, Member, Part, Step, Tool, UNRENDERED};
use crate::k8s::{kind, names};
use crate::model::producers::{Producers, Wanted};
use crate::model::write::Operation;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::FactSource;

pub fn rule() -> Rule {
    Rule::new("release-namespace-missing", Mode::Deny, &DOCS, check).about_the_write().reading(Writes::reads())
}

const DOCS: Docs = Docs {
    summary: "An object goes to a namespace that is missing or terminating.",
    symptom: "The install stops half way with \"namespaces ... not found\", or with \"unable to create new content in \
        namespace ... because it is being terminated\".",
    cause: "`helm install --create-namespace` creates only the release's own namespace. A hook is also created before \
        a Namespace of the chart's manifest.",
    applies_to: "Helm releases, and `check` with `--cluster` or `--complete`. The rule only warns about a hook, if a \
        hook Job runs first, and in `check` about the namespace of `--namespace`, which the installer may create.",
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
        // The API server ignores a namespace on a cluster-scoped object.
        if write.model(context)?.served.is_some_and(|served| served.is_namespaced) {
            let topic = (&write.member.key.namespace, problem);
            context.report(finding.shared(topic, 0).softened(write.may_find_changes()));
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
    let is_command_line_default = install.is_in_files && namespace == context.request.namespace;
    let is_taken_for_granted = is_command_line_default && context.request.fact_source == FactSource::CompleteFiles;
    if namespace.is_empty() || names::BUILT_IN_NAMESPACES.contains(&namespace) || is_taken_for_granted {
        return Ok(None);
    }
    let finding = |message: String, remedy: &str| Finding::new("metadata.namespace", message, remedy);
    let copies = install.copies(kind::NAMESPACE, "", namespace);
    if let Some(stored) = context.world.stored().get(kind::NAMESPACE, "", namespace)? {
        // Helm waits for the namesake of a hook to go, and then creates the hook.
        let is_created_anew = |copy: &&Member| copy.timing.is_hook() && copy.timing.is_created_by(write.step);
        if !stored.is_terminating() || copies.iter().any(is_created_anew) {
            return Ok(None);
        }
        // What is there already can still be updated while its namespace goes.
        let operations = write.prediction(context)?.operations;
        if !operations.contains(&Operation::Create) {
            return Ok(None);
        }
        let message = format!("namespace {namespace} is terminating, so nothing can be created in it.");
        let remedy = "Wait until it is gone and create it again; its status names the finalizers that hold it up.";
        let may_exist = (operations.len() > 1).then_some("The object may be there already, and could then be updated.");
        return Ok(Some((Problem::Terminating, finding(message, remedy).softened(may_exist))));
    }

    // Only Helm sends a hook before the namespace that it is in.
    let is_there =
        |copy: &&Member| copy.timing.exists_at(write.step) || (install.is_in_files && install.owner.tool != Tool::Helm);
    if copies
        .iter()
        .any(|copy| is_there(copy) && !is_sent_later(copy, write, install) && install.later_owner(copy).is_none())
    {
        return Ok(None);
    }
    if let Some(owner) = copies.iter().find_map(|copy| install.later_owner(copy)) {
        let message =
            format!("namespace {namespace} comes only with {owner}, which waits for this install to be ready.");
        let remedy = "Move the Namespace into this install, or into one that it depends on.";
        return Ok(Some((Problem::Late, finding(message, remedy).doubt())));
    }
    if copies.iter().any(|copy| is_sent_later(copy, write, install)) {
        let message =
            format!("the release has namespace {namespace} inside a List, which Helm sends after this object.");
        let finding = finding(message, "Make the Namespace a document of its own.").absence();
        return Ok(Some((Problem::Late, finding)));
    }
    if !copies.is_empty() {
        let message = format!("the release has namespace {namespace}, but not at the step that creates this object.");
        let remedy = "Create the namespace beforehand, or make it a hook with a lower weight that is not deleted.";
        return Ok(Some((Problem::Late, finding(message, remedy).absence())));
    }
    let is_flux_target =
        install.release.as_ref().is_some_and(|it| it.helm_release.is_some() && it.owner.namespace == namespace);
    let remedy = if is_flux_target {
        "Create it, or set spec.install.createNamespace in the HelmRelease.".to_owned()
    } else if is_command_line_default {
        "Create it, or install with --create-namespace.".to_owned()
    } else if names::is_dns_label(namespace) {
        format!("Correct the name, add the Namespace to the install, or run `kubectl create namespace {namespace}`.")
    } else {
        "Correct the name.".to_owned()
    };
    let is_unfilled = install.may_hold_placeholders() && placeholder::is_in_text(namespace);
    let wanted = Wanted { kind: kind::NAMESPACE, namespace: "", name: namespace, by: write.step, exists: false };
    let producers = Producers::of(install);
    let hint = did_you_mean(namespace, producers.near_miss(&wanted).as_deref());
    // A chart seldom brings a Namespace, so this still warns.
    let may_come = producers.require_rendered(&wanted).is_err()
        && install.doubt(Part::Member(write.position), Basis::Absence).is_none();
    let remedy = if may_come { format!("{remedy} {UNRENDERED}") } else { remedy };
    let finding = finding(format!("there is no namespace {}.{hint}", quote(namespace)), &remedy).absence();
    Ok(Some((Problem::Missing, finding.doubt_if(is_command_line_default || is_unfilled || may_come))))
}

/// Helm sorts a List by its own kind, which comes after all the built-in kinds that it knows.
fn is_sent_later(copy: &Member, write: &PlannedWrite<'_>, install: &Install) -> bool {
    let Some(release) = install.release.as_ref().filter(|_| *write.step == Step::Main) else { return false };
    let is_copy = |position: &usize| std::ptr::eq(&release.objects[*position], copy);
    let comes_later = release.list_items.iter().any(|position| is_copy(position) && *position > write.position);
    comes_later && !release.list_items.contains(&write.position)
}
