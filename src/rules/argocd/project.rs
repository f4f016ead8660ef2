use std::sync::Arc;

use serde_json::Value;
use wildmatch::WildMatch;

use super::{APPLICATION, Application};
use crate::deploy::argocd;
use crate::finding::{Finding, Mode};
use crate::formats::json::{Json, Path};
use crate::formats::placeholder;
use crate::formats::wording::quote;
use crate::install::{Member, Phase};
use crate::k8s::selector::Selector;
use crate::k8s::{Kind, Object, ObjectKey, kind};
use crate::rules::{Context, Docs, Input, Offline, Outcome, Rule, Trigger, View};
use crate::unknown::Unknown;
use crate::world::{FactSource, Read};

const PROJECT: &Kind = &Kind::new("argoproj.io/v1alpha1", "AppProject", "appprojects");

pub fn rule() -> Rule {
    Rule::new("argocd-project", Mode::Warn, &DOCS, check)
        .also_judging(check_sync)
        .offline(Offline::Proves)
        .reading([Read::get(PROJECT), Read::list(PROJECT)])
}

const DOCS: Docs = Docs {
    summary: "The Application's AppProject forbids its repository, its destination or a kind that it would apply.",
    symptom: "The Application shows InvalidSpecError, or its sync fails with \"is not permitted in project\".",
    cause: "Argo CD holds an Application to its project only when it compares or syncs it. A project allows no \
        cluster-scoped kind unless it lists it.",
    applies_to: "Kinds are judged where `check` builds the Application, and in `audit`. A pattern with more than `*` and `?` \
        is taken to match. The rule is silent if the input has global projects, and otherwise cannot see them, nor a \
        repository or cluster that is scoped to the project.",
    remedy: "Widen the project, or use another one.",
    example: "
 apiVersion: argoproj.io/v1alpha1
 kind: AppProject
 metadata: {name: team}
 spec:
   sourceRepos: ['*']
   destinations: [{server: '*', namespace: 'team-*'}]
 ---
 apiVersion: argoproj.io/v1alpha1
 kind: Application
 metadata: {name: shop}
 spec:
   project: team
   source: {repoURL: 'https://git.example.test/shop.git', path: shop}
-  destination: {server: 'https://kubernetes.default.svc', namespace: shop}
+  destination: {server: 'https://kubernetes.default.svc', namespace: team-shop}
",
};

/// The Application in files that applies the install.
struct Deployer(Application);

impl View for Deployer {
    fn triggers() -> Vec<Trigger> {
        vec![Trigger::AnyInstall]
    }

    fn of(_: Input<'_>, context: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        let key = context.install.deployer.as_ref().filter(|key| key.is(APPLICATION));
        let found = key.and_then(|key| context.world.incoming(APPLICATION, &key.namespace, &key.name).ok()?);
        Ok(found.map(|object| Self(Application(object))).into_iter().collect())
    }
}

fn check(application: &Application, context: &mut Context<'_>) -> Outcome {
    let Some(project) = Project::of(application, context)? else { return Ok(()) };
    let plain = |url: &str| url.to_lowercase().trim_end_matches('/').trim_end_matches(".git").replace("oci://", "");
    let has_scoped_repositories = is_mentioned(&["secret-type\":\"repo", "\"project\":"], context);
    for source in application.sources().into_iter().filter(|_| !has_scoped_repositories) {
        let url = source.value["repoURL"].text();
        if !project
            .0
            .at("spec.sourceRepos")
            .items()
            .iter()
            .any(|pattern| may_match(&plain(pattern.text()), &plain(url)))
        {
            context.report(project.refusal(
                source.path.key("repoURL"),
                &format!("the repository {}", quote(url)),
                "sourceRepos",
            ));
        }
    }
    context.report_all(project.of_destination(
        "spec.destination".into(),
        application,
        application.destination_namespace(),
    ));
    if context.install.phase == Phase::Running {
        let mut refusals = argocd::resources(application).filter_map(|key| project.of_object(&key, application));
        context.report_all(
            refusals.next().map(|finding| Finding::new("spec.project", finding.message, finding.remedy).doubt()),
        );
    }
    Ok(())
}

fn check_sync(Deployer(application): &Deployer, context: &mut Context<'_>) -> Outcome {
    let Some(project) = Project::of(application, context)? else { return Ok(()) };
    for (position, member) in context.install.members.applied() {
        if let Some(finding) = project.of_object(&member.key, application) {
            context.report_about(position, finding);
        }
    }
    Ok(())
}

/// Whether a Secret or a ConfigMap of the input has all of these words.
fn is_mentioned(words: &[&str], context: &Context<'_>) -> bool {
    let has_all = |member: &Member| words.iter().all(|word| member.may_mention(word));
    context.install.is_in_files
        && [kind::SECRET, kind::CONFIG_MAP]
            .into_iter()
            .any(|kind| context.world.incoming_of_kind(kind, "").any(has_all))
}

struct Project(Arc<Object>);

impl Project {
    /// It lies in Argo CD's own namespace, which need not be the Application's.
    fn of(application: &Application, context: &Context<'_>) -> Result<Option<Self>, Unknown> {
        let (world, name) = (context.world, application.at("spec.project").text());
        let found = match world.get(PROJECT, application.namespace(), name) {
            Ok(Some(project)) => Ok(vec![project]),
            Err(unknown) if context.request.fact_source == FactSource::Cluster => Err(unknown),
            _ => {
                let mut all = world.list(PROJECT, "", &Selector::default());
                all.found.retain(|project| project.name() == name);
                if all.found.is_empty() { all.complete() } else { Ok(all.found) }
            }
        };
        match found.as_deref() {
            // A tenant seldom may read its project, and can do nothing about that.
            Err(unknown) if !(unknown.is_refusal() && context.request.is_admission) => Err(unknown.clone()),
            Ok([only])
                if !placeholder::is_within(&only["spec"], |_| true) && !is_mentioned(&["globalProjects"], context) =>
            {
                Ok(Some(Self(only.clone())))
            }
            _ => Ok(None),
        }
    }

    fn refusal(&self, path: Path, what: &str, field: &str) -> Finding {
        let name = self.0.name();
        let message = format!("the AppProject {} does not allow {what}, so Argo CD refuses to sync.", quote(name));
        Finding::new(path, message, format!("Change the project's {field}, or use another project."))
            .shared((name, what), 0)
    }

    fn of_destination(&self, path: Path, application: &Application, namespace: &str) -> Option<Finding> {
        let own = application.at("spec.destination");
        // A cluster has both a name and a server, so only what both sides give can be compared.
        let allows_cluster = |allowed: &&Value| {
            let mut given = ["server", "name"].into_iter().filter(|field| allowed[field].is_truthy());
            given.any(|field| !own[field].is_truthy() || may_match(allowed[field].text(), own[field].text()))
        };
        let mut allowed = self.0.at("spec.destinations").items().iter().filter(allows_cluster).peekable();
        let what = match allowed.peek().copied() {
            None => format!("the cluster {}", quote(own["server"].text_or(own["name"].text()))),
            Some(_)
                if namespace.is_empty() || allowed.clone().any(|it| may_match(it["namespace"].text(), namespace)) =>
            {
                return None;
            }
            Some(_) => format!("the namespace {}", quote(namespace)),
        };
        Some(self.refusal(path, &what, "destinations"))
    }

    /// Only its CRD tells whether a custom kind has a namespace.
    fn of_object(&self, key: &ObjectKey, application: &Application) -> Option<Finding> {
        if kind::is_custom_group(&key.group) {
            return None;
        }
        let (spec, destination) = (&self.0["spec"], application.destination_namespace());
        let scope = if kind::is_cluster_scoped(&key.group, &key.kind) { "cluster" } else { "namespace" };
        let [allowed, forbidden] = ["Whitelist", "Blacklist"].map(|list| format!("{scope}Resource{list}"));
        let is_it = |entry: &Value, matches: fn(&str, &str) -> bool| {
            matches(entry["group"].text(), &key.group) && matches(entry["kind"].text(), &key.kind)
        };
        let is_allowed = spec[&allowed].items().iter().any(|entry| is_it(entry, may_match))
            || (scope == "namespace" && !spec[&allowed].is_truthy());
        let is_forbidden =
            |entry: &Value| entry["name"].is_null() && is_it(entry, |it, own| WildMatch::new(it).matches(own));
        if !is_allowed || spec[&forbidden].items().iter().any(is_forbidden) {
            return Some(self.refusal(
                "kind".into(),
                &format!("the kind {}", key.kind),
                if is_allowed { &forbidden } else { &allowed },
            ));
        }
        let is_elsewhere = scope == "namespace" && !destination.is_empty() && key.namespace != destination;
        self.of_destination("metadata.namespace".into(), application, &key.namespace).filter(|_| is_elsewhere)
    }
}

/// A pattern with more than `*` and `?` is taken to match, and so is a text that has yet to be filled in.
fn may_match(pattern: &str, text: &str) -> bool {
    pattern.contains(['!', '[', '{']) || placeholder::is_in_text(text) || WildMatch::new(pattern).matches(text)
}
