//! Answers queries from a scenario's objects and hosts.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::rehearsal::{self, CannedResult};
use super::{NAMESPACE, Scenario};
use crate::formats::x509;
use crate::install::{Install, ObjectSet, Owner, Phase, Timing, Tool};
use crate::k8s::schema::built_in;
use crate::k8s::{Object, User};
use crate::review::{Fetch, FetchOptions, Fetched};
use crate::source::{Source, StoredReleases, memory};
use crate::unknown::{Cause, Unknown};
use crate::world::{
    Access, AccessReview, Answer, Cache, Cached, Channel, Lookups, Probe, Query, Reply, Request, Response, World,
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
            // A custom object that names no namespace was put in one, whatever its scope.
            Query::Get { kind, namespace, .. } | Query::Live { kind, namespace, .. }
                if kind.is_custom() && namespace.is_empty() =>
            {
                let mut query = query.clone();
                if let Query::Get { namespace, .. } | Query::Live { namespace, .. } = &mut query {
                    NAMESPACE.clone_into(namespace);
                }
                memory::answer(&query, &self.objects)?
            }
            Query::OpenApi { .. } => Answer::Schemas(Some(built_in::as_published())),
            Query::Discovery { path } => Answer::Object(super::discovery::document(path, &self.objects).map(Arc::new)),
            Query::DryRun(write) => {
                Answer::DryRun(rehearsal::answer(write, self.rehearsal.as_deref().unwrap_or_default()))
            }
            Query::Access(access) => self.authorize(access)?,
            Query::AccessReview(review) => Answer::Allowed(self.allows(review)),
            _ => memory::answer(query, &self.objects)?,
        })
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
