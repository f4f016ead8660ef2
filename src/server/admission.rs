//! `/mutate` and `/validate`.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Request as HttpRequest, State};
use axum::response::{IntoResponse, Response};
use http::header;
use tokio::time::Instant;

use super::limits::{Refusal, Reservation};
use super::{Server, envelope, record, response};
use crate::collect::admission::{Write, judge_object, judge_release};
use crate::engine::{Engine, Task, Verdict};
use crate::finding::Basis;
use crate::install::{Release, Subject, release};
use crate::json::tree;
use crate::k8s::Object;
use crate::review::{Allowance, Review};

pub const MAX_LOOKUPS: usize = 2_000;
/// The API server rounds its time-out up to a second, and the answer has to travel.
const MARGIN: Duration = Duration::from_millis(1_500);
/// How much larger than its JSON a decoded release can be.
const RELEASE_GROWTH: usize = 40;

pub(super) async fn mutate(State(server): State<Arc<Server>>, request: HttpRequest) -> Response {
    respond(&server, Task::Repair, request).await
}

pub(super) async fn validate(State(server): State<Arc<Server>>, request: HttpRequest) -> Response {
    respond(&server, Task::Judge, request).await
}

async fn respond(server: &Server, task: Task, request: HttpRequest) -> Response {
    let since = Instant::now();
    let time_allowed = time_allowed(request.uri().query());
    let allowance = Allowance { since, deadline: since + time_allowed, max_lookups: MAX_LOOKUPS };
    let call = Call { server, task, allowance, memory_deadline: since + time_allowed / 2 };
    let answer = call.answer(request.into_body()).await;
    record::review(task, answer.as_ref().map(|(_, verdict)| verdict), since.elapsed());
    answer.map(|(body, _)| ([(header::CONTENT_TYPE, "application/json")], body)).into_response()
}

struct Call<'a> {
    server: &'a Server,
    task: Task,
    allowance: Allowance,
    /// Until when to wait for memory: half of the time, which leaves the other half for lookups.
    memory_deadline: Instant,
}

impl Call<'_> {
    async fn answer(&self, body: Body) -> Result<(Vec<u8>, Verdict), Refusal> {
        let limits = &self.server.limits;
        let (body, _body_reservation) = limits.read_body(body, self.memory_deadline).await?;
        let (admission, reservation) =
            limits.run(tree::estimate(&body), self.memory_deadline, move || envelope::parse(&body)).await?;
        let mut admission = admission.map_err(Refusal::Malformed)?;
        admission.request.is_caller_verified = self.server.verifies_callers;

        let config = self.server.config();
        let engine = Engine { config: &config, request: &admission.request };
        let can_repair = matches!(&admission.write, Ok(Some(write)) if config.rules.can_repair(&write.object));
        let verdict = match admission.write {
            Ok(Some(write)) if can_repair || self.task != Task::Repair => {
                self.judge(write, engine, reservation).await?
            }
            Ok(_) => Verdict::default(),
            Err(unknown) => Verdict::unreadable_in(&admission.request.namespace, unknown),
        };
        record::verdict(&admission.uid, &admission.request, &verdict);
        Ok((response::render(&admission.uid, &verdict, self.task, can_repair), verdict))
    }

    async fn judge(&self, write: Write, engine: Engine<'_>, reservation: Reservation<'_>) -> Result<Verdict, Refusal> {
        let verdict = if release::is_storage(&write.object) {
            // Holding one reservation while waiting for another could deadlock, and the body's covers the Secret.
            drop(reservation);
            self.judge_release(write.object.clone(), engine).await?
        } else {
            judge_object(&write, self.task, engine, &mut Review::new(&self.server.source, self.allowance)).await
        };
        if !engine.request.dry_run {
            self.record_events(&write.object, &verdict);
        }
        Ok(verdict)
    }

    async fn judge_release(&self, storage: Arc<Object>, engine: Engine<'_>) -> Result<Verdict, Refusal> {
        let key = storage.key();
        let bytes = release::unpacked_size(&storage).saturating_mul(RELEASE_GROWTH);
        let decode = move || Release::decode(&storage, release::phase(&storage));
        let (decoded, _reservation) = self.server.limits.run(bytes, self.memory_deadline, decode).await?;
        Ok(match decoded {
            Ok(release) => judge_release(release, engine, &mut Review::new(&self.server.source, self.allowance)).await,
            Err(unknown) => Verdict::unreadable(Subject::Object(key), unknown),
        })
    }

    fn record_events(&self, object: &Object, verdict: &Verdict) {
        let decisions = || verdict.decisions.iter();
        self.server.events.record(object, decisions().filter(|decision| decision.finding.basis != Basis::Awaited));
        if !verdict.denies() && decisions().any(|decision| decision.finding.basis == Basis::Awaited) {
            self.server.second_looks.schedule(object.key());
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
