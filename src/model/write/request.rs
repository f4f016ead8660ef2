//! What the deployer sends for one object, and what the API server makes of it together with the live object.

use std::sync::Arc;

use serde_json::{Value, json};

use super::apply::{Conflict, apply};
use super::client::Client;
use super::patch::{Versions, merge_patch};
use super::{Live, Write, service};
use crate::formats::json::tree::{self, Budget};
use crate::formats::json::{Json, Path};
use crate::install::{ApplyMethod, HELM_NAME, HELM_NAMESPACE, Member, Update};
use crate::k8s::managed_fields::Manager;
use crate::k8s::schema::SchemaSource;
use crate::k8s::{Object, Workload, kind};
use crate::model::pod;
use crate::model::validation::{self, Holds, Validator};
use crate::unknown::Unknown;
use crate::world::{DryRun, Verb};

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// An object that was exported from a cluster has these, and the API server sets them itself.
const SERVER_FIELDS: [&str; 5] = ["creationTimestamp", "generation", "managedFields", "resourceVersion", "uid"];

pub struct Request {
    /// The object as it is written.
    pub manifest: Arc<Object>,
    pub sent: Object,
    pub live: Option<Object>,
    managers: Vec<Manager>,
    /// What the client sent the last time, as far as it has a record of that.
    pub previous: Option<Arc<Object>>,
    pub client: Client,
    pub update: Update,
    /// Whether a plain file has only some fields of the live object, as one for a server-side apply may.
    is_partial: bool,
}

impl Request {
    pub fn of(write: &Write<'_>) -> Result<Self, Unknown> {
        let (install, member) = (write.install, write.member());
        let manifest = write.repaired.clone().unwrap_or_else(|| member.read());
        let (live, managers) = match &write.live {
            Live::Present(live) => (Some(live.read()?), live.managers()?),
            Live::Absent | Live::Unread(_) => (None, Vec::new()),
        };
        let client = Client::of(install, &manifest, &managers);
        let versions: Vec<&Object> = [&*manifest].into_iter().chain(&live).collect();
        let update = install.update_of(member, &versions);
        let sent = as_sent(&manifest, write, &client)?;
        let previous = match &install.previous.release {
            Ok(Some(release)) => {
                release.objects.with_key(&member.key).find(|old| !old.timing.is_hook()).map(Member::read)
            }
            _ => live.as_ref().filter(|_| client.keeps_last_applied()).and_then(last_applied),
        };
        let mut request = Self { manifest, sent, live, managers, previous, client, update, is_partial: false };
        request.is_partial = !request.client.is_known && request.live.is_some() && request.may_be_partial(write)?;
        Ok(request)
    }

    pub fn validator<'a>(&'a self, write: &'a Write<'_>, old: Option<&'a Object>) -> Validator<'a> {
        Validator {
            schema: &write.schema,
            version: write.version,
            old,
            may_be_stored: matches!(write.live, Live::Unread(_)) && !write.live.is_out_of_sight(),
            is_server_side: self.client.is_server_side() && self.client.is_known,
            presumes_crd: write.served.is_none() && write.install.deployer.is_some(),
            runs_cel: !write.is_admission,
        }
    }

    /// Whether the manifest lacks something that a whole object has. Any ConfigMap or Secret may lack keys.
    pub fn may_be_partial(&self, write: &Write<'_>) -> Result<bool, Unknown> {
        let object = &self.sent;
        if let Some(workload) = Workload::of(object) {
            let lacks_selector = object.group() == "apps" && object.at("spec.selector").is_null();
            let lacks_image = pod::containers(workload.pod()).any(|container| container.value["image"].is_null());
            return Ok(lacks_selector || lacks_image || !workload.pod()["containers"].is_truthy());
        }
        let (alone, _) = stored(Value::clone(object), None, write)?;
        let (faults, _) = self.validator(write, None).faults(&alone);
        Ok(object.is(kind::CONFIG_MAP) || object.is(kind::SECRET) || faults.iter().any(|it| it.holds == Holds::IfWhole))
    }

    /// Whether it is known which fields the write removes.
    pub fn knows_removals(&self, write: &Write<'_>) -> bool {
        let has_record = write.install.release.is_some() && write.install.previous.release.is_ok();
        self.client.method != ApplyMethod::ClientSide || has_record || self.previous.is_some()
    }

    pub fn merged(&self, live: &Object, write: &Write<'_>) -> (Value, Vec<Conflict>) {
        let root = write.schema.root();
        match self.client.method {
            ApplyMethod::ServerSide => {
                apply(&self.sent, live, root, &self.managers, |manager| !self.is_partial && self.client.is(manager))
            }
            ApplyMethod::Replace => (Value::clone(&self.sent), Vec::new()),
            ApplyMethod::ClientSide | ApplyMethod::Unknown => {
                let ignores_drift = write.install.release.is_some() && write.schema.is_custom;
                let previous: &Value = match self.previous.as_deref().filter(|_| !self.is_partial) {
                    Some(previous) => previous,
                    None if ignores_drift => &self.manifest,
                    None => &Value::Null,
                };
                let mut patched = Versions { sent: &self.sent, previous, live, ignores_drift }.patched(root);
                // A manifest's status is not sent, so its absence removes nothing.
                if let Some(status) = live.get("status").filter(|_| patched.get("status").is_none()) {
                    patched["status"] = status.clone();
                }
                (patched, Vec::new())
            }
        }
    }

    /// The conflicts that stop the apply.
    pub fn stopping(&self, conflicts: Vec<Conflict>) -> Vec<Conflict> {
        if self.client.forces_conflicts() || self.is_partial { Vec::new() } else { conflicts }
    }

    pub fn dry_run(&self, write: &Write<'_>) -> Result<Option<DryRun>, Unknown> {
        let Some(served) = write.served.as_ref().filter(|_| self.update != Update::Skipped || self.live.is_none())
        else {
            return Ok(None);
        };
        let own: Vec<&Manager> = self.managers.iter().filter(|it| !self.is_partial && self.client.is(it)).collect();
        let apply = Verb::Apply { manager: own.first().map_or("forecheck", |own| &own.name).to_owned() };
        let mut body = Value::clone(&self.sent);
        let verb = match &self.live {
            _ if self.update == Update::Recreated || self.sent.name().is_empty() => Verb::Create,
            None if matches!(write.live, Live::Absent) && !(self.client.is_server_side() && self.client.is_known) => {
                Verb::Create
            }
            None => apply,
            // A dry run cannot first hand the fields of several managers over to one.
            Some(_)
                if self.client.is_server_side()
                    && matches!(own[..], [] | [_])
                    && own.iter().all(|it| it.is_applier()) =>
            {
                apply
            }
            Some(live)
                if self.client.method == ApplyMethod::Replace
                    || !self.knows_removals(write) && self.is_whole_other(live) =>
            {
                body["metadata"]["resourceVersion"] = live.at("metadata.resourceVersion").clone();
                Verb::Replace
            }
            Some(live) => {
                body = merge_patch(live, &self.merged(live, write).0);
                Verb::MergePatch
            }
        };
        let namespace = if served.is_namespaced { self.sent.namespace() } else { "" }.to_owned();
        let is_strict = self.client.drops_unknown_fields(&self.sent).is_none();
        let (kind, name) = (served.kind.clone(), self.sent.name().to_owned());
        Ok(Some(DryRun { kind, namespace, name, verb, is_strict, body: body.to_string().into() }))
    }

    /// Without a record of the last apply, a patch would keep what the manifest has replaced, such as a probe's handler.
    fn is_whole_other(&self, live: &Object) -> bool {
        !self.is_partial && live.group() == "apps"
    }
}

/// `object` as the API server validates it, and where it had a null that a server-side apply is refused for.
pub fn stored(mut object: Value, live: Option<&Object>, write: &Write<'_>) -> Result<(Object, Vec<Path>), Unknown> {
    let nulls = validation::prune(&mut object, write.schema.root())?;
    if let Some((live, spec)) = live.filter(|live| live.is(kind::SERVICE)).zip(object.get_mut("spec")) {
        service::prepare_update(spec, &live["spec"]);
    }
    Ok((Object::new(object, ""), nulls))
}

fn as_sent(manifest: &Object, write: &Write<'_>, client: &Client) -> Result<Object, Unknown> {
    let mut sent = Value::clone(manifest);
    let root = write.schema.root();
    let is_defined_here = write.schema.is_custom && matches!(write.schema.source(), SchemaSource::Crd { .. });
    let ignores_status = root.child("status").is_some_and(|status| !is_defined_here || status.types().is_any());
    if let Some(top) = sent.as_object_mut().filter(|_| ignores_status) {
        top.remove("status");
    }
    if let Some(Value::Object(metadata)) = sent.get_mut("metadata") {
        let is_namespaced = write.served.as_ref().is_none_or(|served| served.is_namespaced);
        metadata.retain(|field, _| !SERVER_FIELDS.contains(&field.as_str()) && (is_namespaced || field != "namespace"));
    }
    let owner = &write.install.owner;
    if client.is_helm() && !write.member().timing.is_hook() && sent["metadata"].is_object() {
        let mut marks = json!({"labels": {"app.kubernetes.io/managed-by": "Helm"}});
        // Plain files do not say which release they are for.
        if write.install.release.is_some() || write.install.deployer.is_some() {
            marks["annotations"] = json!({HELM_NAME: owner.name, HELM_NAMESPACE: owner.namespace});
        }
        tree::overlay(&mut sent["metadata"], marks);
    }
    if client.decodes(manifest) {
        validation::prune(&mut sent, root)?;
    }
    Ok(Object::new(sent, ""))
}

fn last_applied(live: &Object) -> Option<Arc<Object>> {
    let value = tree::read(live.annotation(LAST_APPLIED), &Budget::default()).ok()?;
    Some(Arc::new(Object::new(value, "")))
}
