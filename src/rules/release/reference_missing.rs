use super::Manifest;
use super::hook::Stage;
use super::manifest::User;
use super::tally::Tally;
use crate::finding::{Finding, Mode};
use crate::json::Json;
use crate::k8s::{Object, kind};
use crate::rules::pod::needs::{Effect, Need};
use crate::rules::secrets::Found;
use crate::rules::{Check, Context, Outcome, Rule};
use crate::unknown::Unknown;
use crate::wording::{did_you_mean, quote};
use crate::world::Detail;

pub const RULE: Rule = Rule {
    id: "release-reference-missing",
    mode: Mode::Warn,
    summary: "A workload needs a Secret, ConfigMap, key, ServiceAccount or claim that neither the release nor the \
        cluster has.",
    symptom: "Pods stay in CreateContainerConfigError, ContainerCreating or Pending, or a hook times out.",
    cause: "Nothing checks these names when a workload is written. A pre-install hook also runs before the rest of \
        its release exists. Optional references do not count, nor does what a Certificate, ExternalSecret, \
        SealedSecret, Job, operator or custom resource of the release may make.",
    versions: "Judged at a Helm release, in `audit`, and in `check` with `--cluster` or `--complete`.",
    remedy: "Create the object first, correct the name, or mark the reference `optional`. Make what a hook needs a \
        hook too, with a lower weight.",
    example: "
+apiVersion: v1
+kind: Secret
+metadata: {name: database}
+stringData: {password: example-token}
+---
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
           image: example.test/web:1
           envFrom: [{secretRef: {name: database}}]
",
    check: Check::Manifest(check),
};

/// What the cluster or a mesh puts in every namespace.
const BUILT_IN: [(&str, &str); 4] = [
    ("ServiceAccount", "default"),
    ("ConfigMap", "kube-root-ca.crt"),
    ("ConfigMap", "openshift-service-ca.crt"),
    ("ConfigMap", "istio-ca-root-cert"),
];
/// Words in the annotations by which a controller is asked to fill an object in.
const FILLERS: [&str; 5] = ["generat", "replicat", "reflect", "inject", "service-account"];

/// A hook that waits in vain fails the whole install, so it ranks above all.
type Rank = (bool, Effect);

fn check(manifest: &Manifest, context: &mut Context<'_>) -> Outcome {
    let mut tally = Tally::new();
    for user in manifest.users(context) {
        for need in user.needs.iter().filter(|need| !BUILT_IN.contains(&(need.kind.name, need.name.as_str()))) {
            let outcome = judge(manifest, user, need, &mut tally, context);
            context.known(outcome);
        }
    }
    tally.report(context);
    Ok(())
}

fn judge(manifest: &Manifest, user: &User, need: &Need, tally: &mut Tally<Rank>, context: &Context<'_>) -> Outcome {
    let is_class = kind::is_cluster_scoped(need.kind.name);
    let (namespace, kind, name) =
        (if is_class { "" } else { &user.site.object.namespace }, need.kind.name, quote(&need.name));
    let is_awaited = user.is_task && matches!(user.stage, Stage::Before(_));
    let mut report = |key: &str, message: String, remedy: &str| {
        let (topic, finding) =
            (format!("{kind} {namespace}/{} {key}", need.name), Finding::new(need.path.clone(), message, remedy));
        tally.add(
            topic,
            (!is_awaited, need.effect),
            &user.site,
            finding.absence().doubt_if(need.effect >= Effect::PullMayFail),
        );
    };
    let maker = || if need.kind == kind::SECRET { context.secret_maker(namespace, &need.name) } else { None };
    let created = context.facts.get_local(need.kind, namespace, &need.name).or_else(maker);
    let stage = created.map(|object| Stage::of(&object, manifest.is_upgrade()));
    if let Some(stage) = stage.filter(|stage| *stage == Stage::Never || (is_awaited && *stage > user.stage)) {
        if matches!(find(need, namespace, &context.before_write())?, Found::Missing)
            && need.effect < Effect::PullMayFail
        {
            let (when, remedy) = match stage {
                Stage::Never => ("in a hook that does not run now", "Have it created now too, or beforehand."),
                _ => (
                    "after this hook has finished",
                    "Make that a hook too, with a lower hook-weight, or create it beforehand.",
                ),
            };
            report("", format!("it needs {kind} {name}, which the release creates only {when}."), remedy);
        }
        return Ok(());
    }
    if is_class {
        return Ok(());
    }
    let effect = match need.effect {
        Effect::Refused => "so no pod can be created",
        Effect::Stuck => "so its pods cannot start",
        Effect::PullMayFail => "so a private image cannot be pulled",
        Effect::Unmounted => "though no container mounts the volume yet",
    };
    let may_come = || manifest.may_get(need.kind, &need.name, context.facts);
    match find(need, namespace, context) {
        Ok(Found::Missing) if !may_come() => {
            let message = format!("there is no {kind} {name} in namespace {namespace} or in the release, {effect}.");
            report("", message, "Create it, or correct the name.");
        }
        Ok(Found::Present(object)) => {
            let lacking = need.keys.iter().filter(|key| !object.has_data(key));
            for key in lacking.filter(|_| !is_filled_later(&object) && !may_come()) {
                let may_see = context.request.requester.is_none() || namespace == context.request.namespace;
                let suggestion = did_you_mean(key, object.data_keys().filter(|_| may_see).take(100));
                let message = format!("{kind} {name} has no key {}, {effect}.{suggestion}", quote(key));
                report(key, message, "Add the key, or correct the reference.");
            }
        }
        found => return found.map(drop),
    }
    Ok(())
}

fn find(need: &Need, namespace: &str, context: &Context<'_>) -> Result<Found, Unknown> {
    if need.kind != kind::SECRET {
        return Ok(context
            .facts
            .get_in(Detail::Keys, need.kind, namespace, &need.name)?
            .map_or(Found::Missing, Found::Present));
    }
    context.secret_in(Detail::Keys, namespace, &need.name)
}

fn is_filled_later(object: &Object) -> bool {
    let mut annotations = object["metadata"]["annotations"].entries();
    object.data_keys().next().is_none() || annotations.any(|(key, _)| FILLERS.iter().any(|word| key.contains(word)))
}
