//! `/mutate` and `/validate`.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Request as HttpRequest, State};
use axum::response::{IntoResponse, Response};
use http::header;
use tokio::time::Instant;

use super::envelope::{self, Write};
use super::limits::{Refusal, Reservation};
use super::{Server, record, response};
use crate::engine::{Engine, Subject, Task, Verdict};
use crate::helm;
use crate::json::tree;
use crate::k8s::{ObjectRef, kind};
use crate::review::{Window, review};
use crate::world::Request;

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
    let (since, allowance) = (Instant::now(), time_allowed(request.uri().query()));
    let call =
        Call { server, task, window: Window { since, deadline: since + allowance }, patience: since + allowance / 2 };
    let answer = call.answer(request.into_body()).await;
    record::review(task, answer.as_ref().map(|(_, verdict)| verdict), since.elapsed());
    answer.map(|(body, _)| ([(header::CONTENT_TYPE, "application/json")], body)).into_response()
}

struct Call<'a> {
    server: &'a Server,
    task: Task,
    window: Window,
    /// How long to wait for memory: half of the time, which leaves the other half for lookups.
    patience: Instant,
}

impl Call<'_> {
    async fn answer(&self, body: Body) -> Result<(Vec<u8>, Verdict), Refusal> {
        let (limits, task) = (&self.server.limits, self.task);
        let (body, _body_reservation) = limits.read_body(body, self.patience).await?;
        let (admission, reservation) =
            limits.run(tree::estimate(&body), self.patience, move || envelope::parse(&body, task)).await?;
        let mut admission = admission.map_err(Refusal::Malformed)?;
        admission.request.is_caller_verified = self.server.verifies_callers;

        let is_runner_set = matches!(&admission.write, Ok(Some(write)) if write.object.is(kind::RUNNER_SET));
        let verdict = match admission.write {
            Ok(Some(write)) if is_runner_set || self.task != Task::Repair => {
                self.judge(write, &admission.request, reservation).await?
            }
            Ok(_) => Verdict::default(),
            Err(unknown) => Verdict::unreadable(ObjectRef::default(), unknown),
        };
        record::verdict(&admission.uid, &admission.request, &verdict);
        Ok((response::render(&admission.uid, &verdict, self.task, is_runner_set), verdict))
    }

    async fn judge(&self, write: Write, request: &Request, reservation: Reservation<'_>) -> Result<Verdict, Refusal> {
        let (server, object) = (self.server, write.object.clone());
        let prepare = move || Subject::new(write.object, write.previous);
        let (subject, _reservation) = if helm::is_storage(&object) {
            // Holding one reservation while waiting for another could deadlock; the body's covers the Secret.
            drop(reservation);
            server
                .limits
                .run(helm::unpacked_size(&object).saturating_mul(RELEASE_GROWTH), self.patience, prepare)
                .await?
        } else {
            (prepare(), reservation)
        };
        let config = server.config();
        let verdict = match subject {
            Ok(subject) => {
                review(
                    Engine { config: &config, request, files: None },
                    &subject,
                    self.task,
                    &server.source,
                    self.window,
                )
                .await
            }
            Err(unknown) => Verdict::unreadable(object.reference(), unknown),
        };
        if !request.dry_run {
            server.events.record(&object, &verdict);
        }
        Ok(verdict)
    }
}

/// From the `timeout=10s` that the API server puts in the URL.
fn time_allowed(query: Option<&str>) -> Duration {
    let mut parameters = query.unwrap_or_default().split('&');
    let seconds = parameters.find_map(|it| it.strip_prefix("timeout=")?.strip_suffix('s')?.parse::<u64>().ok());
    let timeout = Duration::from_secs(seconds.unwrap_or(5).clamp(1, 30));
    timeout.saturating_sub(MARGIN).max(timeout * 2 / 5)
}
