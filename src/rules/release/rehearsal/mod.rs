//! Has the API server itself judge each object of an install, and one pod of each workload.

mod drafts;
mod refusal;
mod webhook;

use serde_json::Value;

use self::refusal::Refusal;
use super::Writes;
use crate::finding::{Finding, Mode};
use crate::formats::json::{Json, Path};
use crate::install::Update;
use crate::k8s::{Kind, Object, Workload, kind};
use crate::model::producers::Producers;
use crate::rules::{Context, Docs, Outcome, Rule, workload_of};
use crate::unknown::Unknown;
use crate::world::{DryRun, DryRunResult, Read, Verb, World};

pub fn rule() -> Rule {
    Rule::new("release-refused", Mode::Deny, &DOCS, check)
        .about_the_write()
        .reading(Writes::reads())
        .reading([Read::DryRun])
}

const DOCS: Docs = Docs {
    summary: "The API server, a webhook or a policy refused the dry run of an object or of its pod.",
    symptom: "The install stops half way with \"denied the request\" or \"is invalid\", or it succeeds and no pod \
        appears, with FailedCreate in the events.",
    cause: "Other products' webhooks and policies can refuse anything, and one on pods acts only after the workload \
        has been accepted.",
    applies_to: "Only `check --cluster --rehearse`, with your own permissions; nothing is stored. Each object is \
        sent by itself, in the way that its deployer would send it. One in a namespace or of a kind that does not \
        exist yet is reported as unchecked. A pod is tried without a ServiceAccount or class that the install has \
        yet to create. The rule also passes on the verdict of the cluster's own forecheck webhook. It only warns about a hook, and if a hook Job runs first.",
    remedy: "Change the object as the message asks, or have the policy's owner allow it.",
    example: "
 # A policy in the cluster admits only images from registry.example.test.
 apiVersion: apps/v1
 kind: Deployment
 metadata: {name: web}
 spec:
   selector: {matchLabels: {app: web}}
   template:
     metadata: {labels: {app: web}}
     spec:
       containers:
         - name: web
-          image: docker.io/shop/web:1
+          image: registry.example.test/shop/web:1
",
};

/// An object that has to exist before a pod that names it is admitted.
struct Prerequisite {
    kind: &'static Kind,
    /// The fields of a pod's spec that name it, and then those that have to agree with it.
    fields: [&'static str; 2],
    /// What the API server says if it is missing.
    complaint: &'static str,
}

const PREREQUISITES: [Prerequisite; 3] = [
    Prerequisite {
        kind: kind::SERVICE_ACCOUNT,
        fields: ["serviceAccountName", "serviceAccount"],
        complaint: "error looking up service account",
    },
    Prerequisite {
        kind: kind::PRIORITY_CLASS,
        fields: ["priorityClassName", "priority"],
        complaint: "no PriorityClass with name",
    },
    Prerequisite {
        kind: kind::RUNTIME_CLASS,
        fields: ["runtimeClassName", "overhead"],
        complaint: "pod rejected: RuntimeClass",
    },
];

/// The rehearsal of one member.
struct Rehearsal<'a> {
    object: &'a Object,
    /// Whether the installer deletes any older object of that name first.
    is_recreated: bool,
    may_find_changes: Option<&'static str>,
}

fn check(writes: &Writes, context: &mut Context<'_>) -> Outcome {
    // A Helm release that is stored in the input is a record, and not about to be applied.
    if !context.request.is_rehearsal || !context.install.is_in_files {
        return Ok(());
    }
    let verdict = webhook::check(writes, context);
    context.known(verdict);
    writes.each(context, |write, context| {
        let (object, model) = (write.member.read(), write.model(context)?);
        if context.world.stored().served(&write.member.api_version, object.kind())?.is_none() {
            let (kind, version) = (object.kind(), &write.member.api_version);
            return Err(Unknown::because(format!("no {kind} can be tried before the cluster serves it as {version}")));
        }
        let Some(dry_run) = model.dry_run()? else { return Ok(()) };
        let is_recreated = model.prediction()?.update == Update::Recreated;
        Rehearsal { object: &object, is_recreated, may_find_changes: write.may_find_changes() }.run(dry_run, context)
    })
}

impl Rehearsal<'_> {
    fn run(&self, dry_run: DryRun, context: &mut Context<'_>) -> Outcome {
        let object = self.object;
        let result =
            if object.is(kind::POD) { send_pod(dry_run, context.world)? } else { context.world.dry_run(dry_run)? };
        let is_new = result.is_new_object();
        if !result.is_accepted() {
            let refusal = Refusal { result, object, is_of_pod: false };
            // The old object still counts against a quota, and holds its ports.
            if self.is_recreated && (refusal.is_over_quota() || refusal.says("already allocated")) {
                return Err(Unknown::because(format!(
                    "the object that it replaces may be in the way ({})",
                    refusal.shown()
                )));
            }
            let outcome = self.report(&refusal, &format!("this {}", object.kind()), Path::default(), context);
            if outcome.is_ok() || refusal.lacks_namespace() {
                return outcome;
            }
            context.known(outcome);
        }
        match workload_of(object).filter(|workload| workload.makes_pods() && !object.is(kind::POD)) {
            Some(workload) => self.try_pod(&workload, is_new, context),
            None => Ok(()),
        }
    }

    fn try_pod(&self, workload: &Workload<'_>, is_new: bool, context: &mut Context<'_>) -> Outcome {
        let Some(pod) = drafts::of_pod(workload) else { return Ok(()) };
        let (namespace, body) = (self.object.namespace().to_owned(), pod.to_string().into());
        let dry_run = DryRun {
            kind: kind::POD.clone(),
            namespace,
            name: String::new(),
            verb: Verb::Create,
            is_strict: false,
            body,
        };
        let result = send_pod(dry_run, context.world)?;
        if result.is_accepted() {
            return Ok(());
        }
        let refusal = Refusal { result, object: self.object, is_of_pod: true };
        // The pods of an upgrade replace ones that the quota counts now. A quota is asked last, so all else has passed.
        if refusal.is_over_quota() && (!is_new || self.object.is(kind::CRON_JOB)) {
            return Ok(());
        }
        self.report(
            &refusal,
            &format!("the pods of this {}", self.object.kind()),
            workload.template_path.clone(),
            context,
        )
    }

    /// `Err` if the refusal proves nothing. `subject` completes "the cluster refuses ...".
    fn report(&self, refusal: &Refusal<'_>, subject: &str, path: Path, context: &mut Context<'_>) -> Outcome {
        if let Some(excuse) = refusal.excuse(context)? {
            return Err(Unknown::because(excuse));
        }
        let may_come_later = PREREQUISITES
            .iter()
            .any(|wanted| refusal.says(wanted.complaint) && Producers::of(context.install).may_write(wanted.kind));
        let message = format!("the cluster refuses {subject} in a dry run: {}.", refusal.shown());
        let remedy = if refusal.is_about_user() {
            "Get that permission, or rehearse with the account that will install."
        } else if self.object.is(kind::SECRET) {
            "Run `kubectl apply --dry-run=server` on it to see the message."
        } else if refusal.is_by_policy() {
            "Change it as the message asks, or have the policy's owner allow it."
        } else {
            "Correct what the message names."
        };
        let path = if path.segments().is_empty() { "kind".into() } else { path };
        let may_come = may_come_later.then_some("This only warns, since the install may create that later.");
        let finding = Finding::new(path, message, remedy).softened(self.may_find_changes.or(may_come));
        let finding = if refusal.is_about_user() { finding.shared("forbidden", 0) } else { finding };
        // No other rule knows what another product's policy wants.
        context.report(if refusal.is_by_policy() { finding } else { finding.unless_denied_otherwise() });
        Ok(())
    }
}

/// A pod that is refused for want of something that the install brings is sent again without it.
fn send_pod(mut dry_run: DryRun, world: World<'_>) -> Result<DryRunResult, Unknown> {
    let mut left_out: Vec<&Prerequisite> = Vec::new();
    loop {
        let result = world.dry_run(dry_run.clone())?;
        if result.is_accepted() {
            return Ok(result);
        }
        let letters = result.message.to_lowercase().replace(' ', "");
        if let Some(cause) = left_out.iter().find(|cause| letters.contains(&cause.kind.name.to_lowercase())) {
            return Err(Unknown::because(format!("no pod can be tried before its {} exists", cause.kind.name)));
        }
        let Some(lacking) = PREREQUISITES.iter().find(|wanted| result.message.contains(wanted.complaint)) else {
            return Ok(result);
        };
        let mut pod: Value = serde_json::from_str(&dry_run.body).unwrap_or_default();
        if !lacking.is_coming(&pod["spec"], &dry_run.namespace, world)? {
            return Ok(result);
        }
        if let Some(Value::Object(spec)) = pod.get_mut("spec") {
            spec.retain(|field, _| !lacking.fields.contains(&field.as_str()));
        }
        dry_run.body = pod.to_string().into();
        left_out.push(lacking);
    }
}

impl Prerequisite {
    /// Whether the install brings the one that a pod names. Every namespace gets a default ServiceAccount.
    fn is_coming(&self, spec: &Value, namespace: &str, world: World<'_>) -> Result<bool, Unknown> {
        let name = spec[self.fields[0]].text_or(spec[self.fields[1]].text_or("default"));
        if self.kind.is_cluster_scoped() {
            return Ok(world.incoming(self.kind, "", name)?.is_some());
        }
        Ok(name == "default" || world.incoming(self.kind, namespace, name)?.is_some())
    }
}
