//! Answers one call of the webhook.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Request as HttpRequest, State};
use axum::response::{IntoResponse, Response};
use http::header;
use tokio::time::Instant;

use super::envelope::{self, Admission, Head};
use super::limits::{LIGHT_WORK, Refusal};
use super::paths::{self, Entry};
use super::{Server, events, record, response};
use crate::capacity::{Reservation, Tenant};
use crate::collect::admission::{Write, judge_for_anyone, judge_object, judge_release};
use crate::engine::{Engine, Task, Verdict};
use crate::finding::Basis;
use crate::formats::json::tree;
use crate::install::{Subject, storage};
use crate::k8s::Object;
use crate::review::{Allowance, RequestPool, Review};
use crate::source::{Source, releases};
use crate::unknown::{Cause, Unknown};
use crate::world::{Audience, Request};

pub const MAX_LOOKUPS: usize = 2_000;
/// The API server rounds its time-out up to a second, and the answer has to travel.
const MARGIN: Duration = Duration::from_millis(1_500);
const UNKNOWN_CALLER: &str =
    "the call did not come by a secret path, which forecheck writes into each of its webhook entries that fails open";

pub(super) async fn respond(State(server): State<Arc<Server>>, request: HttpRequest) -> Response {
    let since = Instant::now();
    let time_allowed = time_allowed(request.uri().query());
    let memory_deadline = since + time_allowed / 2;
    let path = request.uri().path();
    let task = if path.starts_with(paths::MUTATE) { Task::Repair } else { Task::Judge };
    let route = match server.paths.entry(path, memory_deadline).await {
        Some(entry) => Route::Secret(entry),
        None if path == paths::MUTATE || path == paths::VALIDATE => Route::Public,
        None => Route::Unknown,
    };
    let call = Call { server: &server, task, route, since, deadline: since + time_allowed, memory_deadline };
    let mut head = Head::default();
    let answer = call.answer(request.into_body(), &mut head).await;
    record::review(task, answer.as_ref().map(|(_, verdict)| verdict), since.elapsed());
    let body = answer.map(|(body, _)| body).or_else(|refusal| call.answer_unread(refusal, &head));
    body.map(|body| ([(header::CONTENT_TYPE, "application/json")], body)).into_response()
}

enum Route {
    Secret(Arc<Entry>),
    /// `/mutate` or `/validate`, which anyone may know.
    Public,
    /// The path of an entry that has not been filled in yet, or a guess. It does not even tell what to do.
    Unknown,
}

struct Call<'a> {
    server: &'a Arc<Server>,
    task: Task,
    route: Route,
    since: Instant,
    deadline: Instant,
    /// Until when to wait for memory: half of the time, which leaves the other half for lookups.
    memory_deadline: Instant,
}

impl Call<'_> {
    async fn answer(&self, body: Body, head: &mut Head) -> Result<(Vec<u8>, Verdict), Refusal> {
        let limits = &self.server.limits;
        let is_verified = matches!(self.route, Route::Secret(_)) || self.server.verifies_callers;
        let (body, body_reservation) = limits.read_body(body, head, is_verified, self.memory_deadline).await?;
        let tenant = Tenant::new(&head.namespace, is_verified);
        let size = tree::estimate(&body);
        let (admission, reservation) =
            limits.run(&tenant, size, self.memory_deadline, move || envelope::parse(&body)).await?;
        let Admission { uid, mut request, write } = admission.map_err(Refusal::Malformed)?;

        let config = self.server.config();
        let can_repair = matches!(&write, Ok(Some(write)) if config.rules.can_repair(&write.object));
        if !matches!(&write, Ok(Some(write)) if self.is_believed(write, can_repair)) {
            request.audience = Audience::Anyone;
        }
        let is_believed = request.audience != Audience::Anyone;
        let is_guard = !is_believed && can_repair && matches!(self.route, Route::Public);
        let engine = Engine { config: &config, request: &request };
        let verdict = match write {
            Ok(Some(_)) if self.task == Task::Repair && !can_repair => Verdict::default(),
            Ok(Some(write)) if !is_believed && !is_guard => {
                Verdict::unreadable(Subject::Object(write.object.key()), Unknown::new(Cause::Withheld, UNKNOWN_CALLER))
            }
            Ok(Some(write)) if storage::is_storage(&write.object) => {
                // Holding memory of a pool while waiting for more of it could deadlock. The body's covers the Secret.
                let storage = storage::essentials(&write.object);
                drop((write, reservation));
                self.judge_release(storage, body_reservation, engine, tenant).await?
            }
            Ok(Some(write)) => {
                drop(body_reservation);
                let request_pool = if size > LIGHT_WORK {
                    RequestPool::Bulk
                } else if can_repair {
                    RequestPool::Guard
                } else {
                    RequestPool::Write
                };
                let mut review = self.review(request_pool, tenant);
                if is_guard {
                    judge_for_anyone(&write, self.task, engine, &mut review).await
                } else {
                    let verdict = judge_object(&write, self.task, engine, &mut review).await;
                    self.record_events(&write.object, &verdict, engine);
                    verdict
                }
            }
            Ok(None) => Verdict::default(),
            Err(unknown) => Verdict::unreadable_in(&request.namespace, unknown),
        };
        // An entry with a secret path is sent the same write, and its verdict is the one that is counted.
        if !(is_guard && self.task == Task::Judge) || self.server.paths.is_empty() {
            record::verdict(&uid, &request, &verdict);
        }
        Ok((response::render(&uid, &verdict, self.task, can_repair), verdict))
    }

    /// Whether the call is taken to come from the API server, and so for the user that it names.
    fn is_believed(&self, write: &Write, can_repair: bool) -> bool {
        match &self.route {
            Route::Secret(entry) => entry.covers_object(&write.object),
            // Where runner sets have entries with secret paths, the public ones would only say everything again.
            Route::Public => self.server.verifies_callers && (!can_repair || self.server.paths.is_empty()),
            Route::Unknown => false,
        }
    }

    /// An entry that fails open would let a refused review pass without a word, and only at its time-out.
    fn answer_unread(&self, refusal: Refusal, head: &Head) -> Result<Vec<u8>, Refusal> {
        let Route::Secret(entry) = &self.route else { return Err(refusal) };
        if head.uid.is_empty() || !matches!(refusal, Refusal::Overloaded | Refusal::TooLarge) {
            return Err(refusal);
        }
        let unknown = Unknown::because(&refusal);
        let config = self.server.config();
        let is_guarded = config.rules.repaired_objects().any(|objects| entry.covers(&objects.kind))
            && config
                .rules
                .iter()
                .any(|rule| rule.guards_against_deletion && !config.is_observing(rule, &head.namespace));
        let retry = (is_guarded && self.task == Task::Judge).then(|| unknown.clone());
        let verdict = Verdict { retry, ..Verdict::unreadable_in(&head.namespace, unknown) };
        record::verdict(&head.uid, &Request::new(&head.namespace), &verdict);
        Ok(response::render(&head.uid, &verdict, self.task, false))
    }

    /// The packed release and its reservation go as soon as it is decoded, and not when its lookups have ended.
    async fn judge_release(
        &self,
        storage: Object,
        reservation: Reservation,
        engine: Engine<'_>,
        tenant: Tenant,
    ) -> Result<Verdict, Refusal> {
        let pool = &self.server.limits.heavy_work;
        let decoded =
            releases::decode(&storage, storage::phase(&storage), pool, &tenant, self.memory_deadline, None).await?;
        let header = storage::header(&storage);
        drop((storage, reservation));
        let verdict = match decoded {
            Ok(release) => judge_release(release, engine, &mut self.review(RequestPool::Bulk, tenant)).await,
            Err(unknown) => Verdict::unreadable(Subject::Object(header.key()), unknown),
        };
        self.record_events(&header, &verdict, engine);
        Ok(verdict)
    }

    fn review(&self, request_pool: RequestPool, tenant: Tenant) -> Review<'_, Source> {
        let Self { since, deadline, .. } = *self;
        let allowance = Allowance { since, deadline, max_lookups: MAX_LOOKUPS, request_pool };
        Review::new(&self.server.source, allowance).on_behalf_of(tenant)
    }

    fn record_events(&self, object: &Object, verdict: &Verdict, engine: Engine<'_>) {
        if engine.request.dry_run {
            return;
        }
        let deployer = verdict.deployer.as_deref().map(events::reference);
        let due = verdict.decisions.iter().filter(|decision| decision.finding.basis != Basis::Awaited);
        self.server.events.record(object, deployer.as_ref(), due, &engine.config.rules);
        if !verdict.denies() && verdict.needs_second_look {
            self.server.schedule_second_look(object.key(), deployer);
        }
    }
}

/// From the `timeout=10s` that the API server puts in the URL.
fn time_allowed(query: Option<&str>) -> Duration {
    let mut parameters = query.unwrap_or_default().split('&');
    let seconds = parameters.find_map(|it| it.strip_prefix("timeout=")?.strip_suffix('s')?.parse::<u64>().ok());
    let timeout = Duration::from_secs(seconds.unwrap_or(5).clamp(1, 30));
    timeout.saturating_sub(MARGIN).max(timeout * 2 / 5)
}
