//! The requests that an installer has to be allowed, and which of them it is not.

use std::sync::Arc;

use serde_json::Value;

use crate::formats::json::Json;
use crate::install::{Member, Phase, Release, Update};
use crate::k8s::{Kind, Object, User, kind};
use crate::model::write::{Live, Operation};
use crate::rules::Context;
use crate::rules::release::writes::PlannedWrite;
use crate::unknown::{Cause, Unknown};
use crate::world::AccessReview;

/// Each permission that a role grants takes one access review.
const MAX_GRANTS: usize = 1_000;
const EVERYTHING: &Kind = &Kind::new("*/*", "*", "*");

pub struct Lack {
    pub request: AccessReview,
    /// Completes "it needs that ...".
    pub purpose: String,
    /// Whether the install is sure to fail without it.
    pub is_certain: bool,
}

pub struct Installer<'a> {
    /// `None` for the holder of forecheck's own credentials.
    pub user: Option<Arc<User>>,
    pub context: &'a Context<'a>,
}

impl Installer<'_> {
    pub fn may_do_anything(&self) -> Result<bool, Unknown> {
        self.context.world.is_allowed(&self.request("*", EVERYTHING, "", ""))
    }

    /// Helm exits with 0 if it cannot mark the release as deployed, and refuses every upgrade after that.
    pub fn lacks_for_record(&self, Release { storage, .. }: &Release) -> Result<Vec<Lack>, Unknown> {
        let kind = if storage.is(kind::SECRET) { kind::SECRET } else { kind::CONFIG_MAP };
        let request = self.request("update", kind, storage.namespace(), storage.name());
        self.lacking(vec![(request, true)], "for Helm's record of the release", None)
    }

    /// Helm only logs a deletion that is refused, so the objects stay behind.
    pub fn lacks_for_removals(&self) -> Result<Vec<Lack>, Unknown> {
        let mut requests = Vec::new();
        let previous = self.context.install.previous.release.iter().flatten().flat_map(|it| it.objects.members());
        for Member { key, api_version, .. } in
            previous.filter(|it| self.context.install.previous.removed.contains(&it.key))
        {
            if let Some(served) = self.context.world.stored().served(api_version, &key.kind)? {
                let namespace = if served.is_namespaced { &key.namespace } else { "" };
                requests.push((self.request("delete", &served.kind, namespace, &key.name), false));
            }
        }
        self.lacking(requests, "to remove what the chart no longer renders", None)
    }

    pub fn lacks_for(&self, write: &PlannedWrite<'_>) -> Result<Vec<Lack>, Unknown> {
        let model = write.model(self.context)?;
        let (prediction, key) = (model.prediction()?, &write.member.key);
        let Some(served) = &model.served else { return Ok(Vec::new()) };
        let namespace = if served.is_namespaced { &key.namespace } else { "" };
        let request = |verb| self.request(verb, &served.kind, namespace, &key.name);
        let is_sent = !write.may_be_skipped() && write.may_find_changes().is_none();
        let is_known = !matches!(model.live, Live::Unread(_));
        let may_be_old = write.previous().is_some() && !is_known;

        let mut requests = Vec::new();
        if !write.member.timing.is_hook() {
            // Helm has read the objects that are new before it stores its record.
            requests.push((request("get"), write.previous().is_some()));
        } else if prediction.update == Update::Recreated {
            requests.push((request("delete"), false));
        }
        if prediction.operations.contains(&Operation::Create) && !may_be_old {
            requests.push((request("create"), is_sent && prediction.operations == [Operation::Create]));
        }
        if prediction.is_server_side && !prediction.operations.is_empty() {
            requests.push((request("patch"), is_sent));
        } else if prediction.operations == [Operation::Update] || (may_be_old && !write.is_unchanged()) {
            // `--force` replaces the object instead.
            let can_replace = self.may(&request("update"), Some(write))?;
            requests.push((request("patch"), is_sent && is_known && !can_replace));
        }
        let mut lacks = self.lacking(requests, "to write its objects", Some(write))?;
        if key.group == kind::RBAC_GROUP && !prediction.operations.is_empty() && prediction.is_change {
            let is_new = self.context.install.phase == Phase::Create || !write.is_unchanged();
            lacks.extend(self.lacks_to_grant(write, is_sent && (is_known || is_new))?);
        }
        Ok(lacks)
    }

    /// Nobody may grant more than they hold, unless they may `escalate` the role or `bind` it.
    fn lacks_to_grant(&self, write: &PlannedWrite<'_>, is_certain: bool) -> Result<Vec<Lack>, Unknown> {
        let object = write.member.read();
        let is_binding = object.is(kind::ROLE_BINDING) || object.is(kind::CLUSTER_ROLE_BINDING);
        let (verb, kind, name) = match is_binding {
            true => ("bind", object.at("roleRef.kind").text(), object.at("roleRef.name").text()),
            false => ("escalate", object.kind(), object.name()),
        };
        let namespace = if object.kind().starts_with("Cluster") { "" } else { object.namespace() };
        let (role_kind, home) = if kind == "Role" { (kind::ROLE, namespace) } else { (kind::CLUSTER_ROLE, "") };
        let exemption = self.request(verb, role_kind, namespace, name);
        if self.may(&exemption, Some(write))? {
            return Ok(Vec::new());
        }
        let purpose = format!("to grant what {} {name} grants", role_kind.name);
        let role = if is_binding { self.context.world.get(role_kind, home, name)? } else { Some(object.clone()) };
        match role.filter(|role| is_binding || role["aggregationRule"].is_null()) {
            Some(role) => {
                let requests = self.grants(&role, namespace)?.into_iter().map(|request| (request, is_certain));
                self.lacking(requests.collect(), &purpose, Some(write))
            }
            None => Ok(vec![Lack { request: exemption, purpose, is_certain: is_certain && !is_binding }]),
        }
    }

    fn grants(&self, role: &Object, namespace: &str) -> Result<Vec<AccessReview>, Unknown> {
        let texts = |list: &Value| list.items().iter().map(|item| item.text().to_owned()).collect::<Vec<_>>();
        let or_blank = |list: Vec<String>| if list.is_empty() { vec![String::new()] } else { list };
        let mut grants = Vec::new();
        for rule in role["rules"].items() {
            let (verbs, names) = (texts(&rule["verbs"]), or_blank(texts(&rule["resourceNames"])));
            let (groups, resources) = (texts(&rule["apiGroups"]), texts(&rule["resources"]));
            let paths = texts(&rule["nonResourceURLs"]).into_iter().filter(|path| path.starts_with('/'));
            let targets = groups.iter().flat_map(|group| resources.iter().map(|it| (group.clone(), it.clone())));
            for (group, plural) in targets.chain(paths.map(|path| (String::new(), path))) {
                for (verb, name) in verbs.iter().flat_map(|verb| names.iter().map(move |name| (verb, name))) {
                    if grants.len() == MAX_GRANTS {
                        let reason = format!("{} grants more than {MAX_GRANTS} permissions", role.key());
                        return Err(Unknown::new(Cause::TooLarge, reason));
                    }
                    let (verb, group, plural) = (verb.clone().into(), group.clone(), plural.clone().into());
                    let (user, namespace, name) = (self.user.clone(), namespace.to_owned(), name.clone());
                    grants.push(AccessReview { user, verb, group, plural, namespace, name });
                }
            }
        }
        Ok(grants)
    }

    /// All are asked for before the first unknown ends the search, so that they are fetched together.
    fn lacking(
        &self,
        requests: Vec<(AccessReview, bool)>,
        purpose: &str,
        write: Option<&PlannedWrite<'_>>,
    ) -> Result<Vec<Lack>, Unknown> {
        let answers: Vec<_> = requests.iter().map(|(request, _)| self.may(request, write)).collect();
        let mut lacks = Vec::new();
        for ((request, is_certain), is_allowed) in requests.into_iter().zip(answers) {
            if !is_allowed? {
                lacks.push(Lack { request, purpose: purpose.to_owned(), is_certain });
            }
        }
        Ok(lacks)
    }

    /// One answer for the whole kind serves all of its objects. A binding counts once it has been sent.
    fn may(&self, request: &AccessReview, write: Option<&PlannedWrite<'_>>) -> Result<bool, Unknown> {
        let (world, install) = (self.context.world, self.context.install);
        let for_any = AccessReview { name: String::new(), ..request.clone() };
        if world.is_allowed(&for_any)? || (!request.name.is_empty() && world.is_allowed(request)?) {
            return Ok(true);
        }
        let is_later = |binding: &Member| {
            let Some(write) = write.filter(|_| !install.is_in_files) else { return false };
            let mut rest = install.members.members()[write.position..].iter();
            binding.timing.steps[0] > *write.step
                || (binding.timing.steps[0] == *write.step && rest.any(|member| std::ptr::eq(member, binding)))
        };
        Ok(world.install_allows(request, |binding| !is_later(binding)))
    }

    fn request(&self, verb: &'static str, kind: &Kind, namespace: &str, name: &str) -> AccessReview {
        AccessReview::new(self.user.clone(), verb, kind, namespace, name)
    }
}
