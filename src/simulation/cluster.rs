//! Answers queries from a scenario's objects and hosts.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::rehearsal::{self, CannedResult};
use super::{NAMESPACE, Scenario};
use crate::formats::json::Json;
use crate::formats::x509;
use crate::install::{Install, ObjectSet, Owner, Phase, Timing, Tool};
use crate::k8s::schema::{Crd, Schemas, built_in};
use crate::k8s::{Kind, Object, User, kind};
use crate::review::{Fetch, FetchOptions, Fetched};
use crate::source::{Source, StoredReleases};
use crate::unknown::{Cause, Unknown};
use crate::world::{
    Access, AccessReview, Answer, Cache, Cached, Channel, LiveObject, Lookups, Probe, Query, Reply, Request, Response,
    World,
};

pub const ADMIN: &str = "admin";

pub struct Cluster {
    objects: Arc<ObjectSet>,
    forbidden: Vec<String>,
    hosts: Vec<Host>,
    pub rehearsal: Option<Vec<CannedResult>>,
    user: String,
    is_webhook: bool,
    is_offline: bool,
    releases: StoredReleases,
    /// The cluster as the cache has it.
    stale: Option<Box<Cluster>>,
}

/// One answer of an outside host. The first whose `url`, `authorization` and `body` match is given.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Host {
    /// The start of `HOST:PORT/PATH`.
    url: String,
    /// The end of the request's Authorization header.
    authorization: String,
    /// Some text in the request's body.
    body: String,
    status: u16,
    headers: BTreeMap<String, String>,
    json: Value,
    /// The certificates that it serves, in PEM.
    chain: String,
    failure: Option<String>,
}

impl Cluster {
    pub fn new(scenario: &Scenario) -> Self {
        let stale = scenario.stale.as_ref().map(|stale| Box::new(Self::holding(stale, scenario)));
        Self { stale, ..Self::holding(&scenario.cluster, scenario) }
    }

    fn holding(values: &[Value], scenario: &Scenario) -> Self {
        let mut objects = ObjectSet::default();
        for value in values {
            objects.add_tree(Arc::new(Object::new(value.clone(), NAMESPACE)), Timing::main());
        }
        Self {
            objects: Arc::new(objects),
            forbidden: scenario.forbidden.clone(),
            hosts: scenario.hosts.clone(),
            rehearsal: scenario.rehearsal.clone(),
            user: scenario.user.as_deref().unwrap_or(ADMIN).to_owned(),
            is_webhook: scenario.write.is_some(),
            is_offline: scenario.check.as_ref().is_some_and(|check| check.offline),
            releases: StoredReleases::default(),
            stale: None,
        }
    }

    pub fn objects(&self) -> impl Iterator<Item = Arc<Object>> {
        self.objects.members().iter().map(|member| member.read())
    }

    fn answer(&self, query: &Query) -> Reply {
        if self.forbidden.iter().any(|resource| *resource == query.resource()) {
            return Err(Unknown::new(Cause::Forbidden, format!("{query}: the API server answered 403 Forbidden")));
        }
        Ok(match query {
            Query::Probe(probe) => Answer::Response(Arc::new(self.respond(probe))),
            _ if self.is_offline => return Err(query.not_in_input()),
            Query::Get { kind, namespace, name, detail } => {
                // A custom object that names no namespace was put in one, whatever its scope.
                let namespace = if kind.is_custom() && namespace.is_empty() { NAMESPACE } else { namespace };
                let object = self.objects.get(kind, namespace, name)?;
                Answer::Object(object.map(|whole| Arc::new(detail.of(Object::clone(&whole)))))
            }
            Query::Live { kind, namespace, name } => {
                let namespace = if kind.is_custom() && namespace.is_empty() { NAMESPACE } else { namespace };
                let object = self.objects.get(kind, namespace, name)?;
                Answer::Live(object.map(|object| LiveObject(object.to_string().into())))
            }
            Query::OpenApi { .. } => Answer::Schemas(Some(built_in::as_published())),
            Query::CrdSchemas { name } => {
                let crd = self.objects.get(kind::CRD, "", name)?.and_then(|crd| Crd::deserialize(&**crd).ok());
                Answer::Schemas(crd.map(|crd| Arc::new(Schemas::of_crd(crd, true))))
            }
            Query::List { kind, namespace, selector, .. } => Answer::Objects(self.list(kind, namespace, selector)),
            Query::Catalog(catalog) => {
                let listed = self.list(catalog.kind, "", catalog.selector);
                Answer::Index(Arc::new(listed.iter().filter_map(|object| catalog.entry_of(object)).collect()))
            }
            Query::Excerpt { catalog, namespace, fields } => {
                let listed = self.list(catalog.kind, namespace, catalog.selector);
                let entries = listed
                    .iter()
                    .filter(|object| has_fields(object, fields))
                    .filter_map(|object| catalog.entry_of(object));
                Answer::Index(Arc::new(entries.collect()))
            }
            Query::Discovery { path } => Answer::Object(super::discovery::document(path, &self.objects).map(Arc::new)),
            Query::DryRun(write) => {
                Answer::DryRun(rehearsal::answer(write, self.rehearsal.as_deref().unwrap_or_default()))
            }
            Query::Access(access) => self.authorize(access)?,
            Query::AccessReview(review) => Answer::Allowed(self.allows(review)),
        })
    }

    fn list(&self, kind: &Kind, namespace: &str, selector: &str) -> Vec<Arc<Object>> {
        let all = self.objects.of_kind(kind, namespace).map(|member| member.read());
        all.filter(|object| is_selected(object, selector)).collect()
    }

    fn allows(&self, review: &AccessReview) -> bool {
        let user = match &review.user {
            None if self.is_webhook => return !self.forbidden.iter().any(|resource| *resource == review.plural),
            None => Arc::new(User { username: self.user.clone(), ..User::default() }),
            Some(user) => user.clone(),
        };
        let review = AccessReview { user: Some(user.clone()), ..review.clone() };
        user.username == ADMIN || self.as_install(|world| world.install_allows(&review, |_| true))
    }

    fn authorize(&self, access: &Access) -> Reply {
        let user = access.user.clone().unwrap_or_else(|| User { username: self.user.clone(), ..User::default() });
        if user.username == ADMIN {
            return Ok(Answer::Refused(Vec::new()));
        }
        self.as_install(|world| world.missing_permissions(Access { user: Some(user), ..access.clone() }))
            .map(Answer::Refused)
    }

    /// Lets the code that reads the bindings of an install read those of the cluster.
    fn as_install<T>(&self, read: impl FnOnce(World<'_>) -> T) -> T {
        let bindings = Install::new(Owner::new(Tool::Unmarked, "", ""), Phase::Running, self.objects.clone());
        let nothing_else = Source::offline(true);
        read(World::new(&Lookups::new(&nothing_else), &Request::new(""), &bindings))
    }

    fn respond(&self, probe: &Probe) -> Response {
        let authorization = match &probe.channel {
            Channel::Verified { authorization, .. } => authorization.as_str(),
            Channel::Registry { token } => token.as_str(),
            Channel::Plain | Channel::Unverified => "",
        };
        let answers = |host: &&Host| {
            format!("{probe}{}", probe.path).starts_with(&host.url)
                && authorization.ends_with(&host.authorization)
                && probe.json.as_deref().unwrap_or_default().contains(&host.body)
        };
        let Some(host) = self.hosts.iter().find(answers) else {
            return Response {
                failure: Some("it cannot be reached (connection refused)".to_owned()),
                ..Response::default()
            };
        };
        let header = |(name, value): (&String, &String)| Some((name.parse().ok()?, value.parse().ok()?));
        Response {
            failure: host.failure.clone(),
            status: host.status,
            headers: host
                .headers
                .iter()
                .filter_map(header)
                .collect::<Vec<(http::HeaderName, _)>>()
                .into_iter()
                .collect(),
            json: host.json.clone(),
            chain: x509::load(host.chain.as_bytes()),
            system_roots: Arc::default(),
        }
    }
}

/// Understands `label=value` and `label in (a,b)`, which are all that lookups send.
fn is_selected(object: &Object, mut selector: &str) -> bool {
    while let Some((label, rest)) = selector.split_once(['=', ' ']) {
        let (values, rest) = match rest.strip_prefix("in (") {
            Some(list) => list.split_once(')'),
            None => rest.split_once(','),
        }
        .unwrap_or((rest, ""));
        if object.labels().get(label).is_none() || !values.split(',').any(|value| value == object.label(label)) {
            return false;
        }
        selector = rest.trim_start_matches(',');
    }
    true
}

/// Understands `field=value` and `field!=value`.
fn has_fields(object: &Object, selector: &str) -> bool {
    let mut terms = selector.split(',').filter_map(|term| term.split_once('='));
    terms.all(|(field, value)| match field.strip_suffix('!') {
        Some(field) => object.at(field).text() != value,
        None => object.at(field).text() == value,
    })
}

/// Without `stale` nothing is cached, so that a case goes through the rounds of a real review.
impl Cache for Cluster {
    fn cached(&self, query: &Query) -> Cached {
        let Some(stale) = &self.stale else { return Cached::Nothing };
        match (query, stale.answer(query)) {
            (Query::Probe(_) | Query::DryRun(_) | Query::AccessReview(_), _) => Cached::Nothing,
            // As in `serve`, only a catalog remembers that something is absent.
            (Query::Catalog(_) | Query::Excerpt { .. }, Ok(answer)) => Cached::Recent(answer),
            (_, Ok(answer)) if answer.is_present() => Cached::Recent(answer),
            _ => Cached::Nothing,
        }
    }
}

impl Fetch for Cluster {
    async fn fetch(&self, query: &Query, _: FetchOptions<'_>) -> Fetched {
        self.answer(query).into()
    }

    fn stored_releases(&self) -> &StoredReleases {
        &self.releases
    }
}
