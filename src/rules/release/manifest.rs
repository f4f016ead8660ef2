//! The view of a release's objects, or of one object in a stream: all that they name, read once.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;

use super::hook::Stage;
use super::makers::Makers;
use super::tally::Site;
use super::workload::Workload;
use crate::helm::Release;
use crate::json::{Json, Path};
use crate::k8s::{Kind, Object, kind};
use crate::rules::pod::needs::{self, Effect, Need};
use crate::rules::{Context, Outcome};
use crate::unknown::Unknown;
use crate::world::{Facts, Origin};

pub struct Manifest {
    source: Source,
    users: Vec<User>,
}

enum Source {
    Release(Arc<Release>),
    Object(Arc<Object>),
}

/// An object that needs others. All paths are from its root.
pub struct User {
    /// Holds only its identity: a release's objects are too large to keep as trees.
    pub site: Site,
    pub stage: Stage,
    pub is_task: bool,
    pub needs: Vec<Need>,
    pub claims: Vec<Claim>,
}

/// A request for storage that a class has to provide.
pub struct Claim {
    /// Empty if it gets a new name each time.
    pub name: String,
    /// Empty for the default class.
    pub class: String,
    pub path: Path,
}

impl Manifest {
    pub fn of_release(release: Arc<Release>) -> Self {
        let entries = release.objects.entries().iter().filter(|entry| may_need(&entry.reference.kind));
        let users = entries.filter_map(|entry| User::of(&entry.read(), release.is_upgrade, true)).collect();
        Self { source: Source::Release(release), users }
    }

    pub fn of_object(object: &Arc<Object>) -> Option<Self> {
        let user = User::of(object, false, false)?;
        Some(Self { source: Source::Object(object.clone()), users: vec![user] })
    }

    pub fn is_upgrade(&self) -> bool {
        matches!(&self.source, Source::Release(release) if release.is_upgrade)
    }

    /// Those whose needs are still to be met. By the time of an audit, hooks have run.
    pub fn users(&self, context: &Context<'_>) -> impl Iterator<Item = &User> + use<'_> {
        let is_audit = context.request.origin == Origin::Audit;
        self.users.iter().filter(move |user| !is_audit || user.stage == Stage::Main)
    }

    /// Calls `visit` with each workload among [`Self::users`], and with what `bounds` found for its namespace.
    /// Where that is nothing, the workload is not even read.
    pub fn for_each_workload<'a, Bounds>(
        &'a self,
        context: &mut Context<'_>,
        bounds: impl Fn(&'a str) -> Result<Option<Bounds>, Unknown>,
        mut visit: impl FnMut(&Site, &Workload<'_>, &Bounds) -> Outcome,
    ) -> Outcome {
        let (mut outcome, mut by_namespace) = (Ok(()), HashMap::new());
        for User { site, .. } in self.users(context).filter(|user| Workload::is_kind(&user.site.object.kind)) {
            let namespace = site.object.namespace.as_str();
            let found = by_namespace.entry(namespace).or_insert_with(|| context.known(bounds(namespace)).flatten());
            let Some(found) = found else { continue };
            let object = match &self.source {
                Source::Release(release) => release.objects.read(&site.object),
                Source::Object(object) => Some(object.clone()),
            };
            if let Some(workload) = object.as_deref().and_then(Workload::of) {
                outcome = outcome.and(visit(site, &workload, found));
            }
        }
        outcome
    }

    /// Whether something that arrives with these objects may create that one later.
    pub fn may_get(&self, kind: &Kind, name: &str, facts: Facts<'_>) -> bool {
        let is_given = matches!(&self.source, Source::Release(release) if release.given_names.contains(name));
        facts.inventories().any(|inventory| inventory.summary(Makers::of).may_make(kind, name, is_given))
    }
}

fn may_need(kind: &str) -> bool {
    Workload::is_kind(kind) || kind == kind::CLAIM.name || kind == "Ingress"
}

impl User {
    fn of(object: &Object, is_upgrade: bool, is_in_release: bool) -> Option<Self> {
        let stage = Some(Stage::of(object, is_upgrade)).filter(|it| *it != Stage::Never && may_need(object.kind()))?;
        let site = Site { object: object.reference(), is_in_release };
        let mut user = Self { site, stage, is_task: false, needs: Vec::new(), claims: Vec::new() };
        match object.at("spec.ingressClassName").text() {
            _ if object.is(kind::CLAIM) => user.add_claim(object.name().to_owned(), object, Path::default()),
            "" => user.add_workload(&Workload::of(object).filter(Workload::makes_pods)?),
            class => {
                let (name, path) = (class.to_owned(), "spec.ingressClassName".into());
                user.needs.push(Need {
                    kind: kind::INGRESS_CLASS,
                    name,
                    keys: Vec::new(),
                    path,
                    effect: Effect::Stuck,
                });
            }
        }
        Some(user)
    }

    fn add_workload(&mut self, workload: &Workload<'_>) {
        let root = workload.template_path.key("spec");
        let templates: Vec<_> = workload.claim_templates().collect();
        let volumes = workload.pod()["volumes"].items();
        // The driver makes Secrets from a SecretProviderClass while it mounts the volume.
        let syncs_secrets = volumes.iter().any(|volume| volume.at("csi.driver").text().starts_with("secrets-store"));
        let is_met = |need: &Need| {
            let is_templated = || {
                let volume = volumes.iter().find(|it| it.at("persistentVolumeClaim.claimName") == need.name.as_str());
                volume.is_some_and(|volume| templates.iter().any(|(_, it)| *it.at("metadata.name") == volume["name"]))
            };
            (need.kind == kind::SECRET && syncs_secrets)
                || (need.kind == kind::CLAIM && !templates.is_empty() && is_templated())
        };
        let needs = needs::of(workload.pod()).into_iter().filter(|need| !is_met(need));
        self.needs = needs.map(|need| Need { path: root.join(need.path.clone()), ..need }).collect();
        self.is_task = workload.is_task();
        for (index, (stem, template)) in templates.iter().enumerate() {
            self.add_claim(format!("{stem}-0"), template, Path::from("spec.volumeClaimTemplates").index(index));
        }
        for (index, volume) in volumes.iter().enumerate().filter(|(_, volume)| volume["ephemeral"].is_object()) {
            const TEMPLATE: &str = "ephemeral.volumeClaimTemplate";
            self.add_claim(String::new(), volume.at(TEMPLATE), root.key("volumes").index(index).join(TEMPLATE));
        }
    }

    /// A claim that picks its volume, or asks for no class with `""`, needs none.
    fn add_claim(&mut self, name: String, claim: &Value, path: Path) {
        let legacy = &claim["metadata"]["annotations"]["volume.beta.kubernetes.io/storage-class"];
        let (spec, class) = (&claim["spec"], if legacy.is_null() { claim.at("spec.storageClassName") } else { legacy });
        if class != "" && !spec["volumeName"].is_truthy() && !spec["selector"].is_truthy() {
            self.claims.push(Claim { name, class: class.text().to_owned(), path: path.join("spec.storageClassName") });
        }
    }
}
