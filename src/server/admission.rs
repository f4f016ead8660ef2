//! `/mutate` and `/validate`.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request as HttpRequest, State};
use axum::response::{IntoResponse, Response};
use http::header;
use tokio::time::Instant;

use super::envelope::{self, Write};
use super::limits::Refusal;
use super::{Server, response};
use crate::engine::{Engine, Subject, Task, Verdict};
use crate::helm;
use crate::model::{Action, ObjectRef, Request, kind, tree};
use crate::review::{Window, review};

/// The API server rounds its time-out up to a second, and the answer has to travel.
const MARGIN: Duration = Duration::from_millis(1_500);
/// How much larger than its JSON a decoded release can be.
const RELEASE_GROWTH: usize = 40;

pub(super) async fn mutate(State(server): State<Arc<Server>>, call: HttpRequest) -> Response {
    answer(&server, Task::Repair, call).await.into_response()
}

pub(super) async fn validate(State(server): State<Arc<Server>>, call: HttpRequest) -> Response {
    answer(&server, Task::Judge, call).await.into_response()
}

async fn answer(server: &Server, task: Task, call: HttpRequest) -> Result<impl IntoResponse + use<>, Refusal> {
    let since = Instant::now();
    let allowance = time_allowed(call.uri().query());
    // Waiting for memory may take half of the time, which leaves the other half for lookups.
    let (window, patience) = (Window { since, deadline: since + allowance }, since + allowance / 2);

    let (body, body_reservation) = server.limits.read_body(call.into_body(), patience).await?;
    let (admission, reservation) =
        server.limits.run(tree::estimate(&body), patience, move || envelope::parse(&body)).await?;
    let admission = admission.map_err(Refusal::Malformed)?;

    let (mut verdict, mut may_be_repaired) = (Verdict::default(), false);
    match admission.write {
        Ok(None) => {}
        Err(unknown) => verdict = Verdict::unreadable(ObjectRef::default(), unknown),
        Ok(Some(Write { object, .. })) if task == Task::Repair && !object.is(kind::RUNNER_SET) => {}
        Ok(Some(Write { object, previous })) => {
            may_be_repaired = object.is(kind::RUNNER_SET);
            let (subject, _reservation) = if helm::is_storage(&object) {
                // Holding one reservation while waiting for another could deadlock; the body's covers the Secret.
                drop(reservation);
                let (bytes, storage) = (helm::unpacked_size(&object).saturating_mul(RELEASE_GROWTH), object.clone());
                server.limits.run(bytes, patience, move || Subject::new(storage, previous)).await?
            } else {
                drop(body_reservation);
                (Subject::new(object.clone(), previous), reservation)
            };
            let engine = Engine { config: &server.config, request: &admission.request, files: None };
            verdict = match subject {
                Ok(subject) => review(engine, &subject, task, &server.source, window).await,
                Err(unknown) => Verdict::unreadable(object.reference(), unknown),
            };
        }
    }
    log(&admission.uid, &admission.request, &verdict);
    let body = response::render(&admission.uid, &verdict, task, may_be_repaired);
    Ok(([(header::CONTENT_TYPE, "application/json")], body))
}

/// From the `timeout=10s` that the API server puts in the URL.
fn time_allowed(query: Option<&str>) -> Duration {
    let parameters = query.unwrap_or_default().split('&');
    let seconds =
        parameters.filter_map(|it| it.strip_prefix("timeout=")?.strip_suffix('s')?.parse::<u64>().ok()).next();
    let timeout = Duration::from_secs(seconds.unwrap_or(5).clamp(1, 30));
    timeout.saturating_sub(MARGIN).max(timeout * 2 / 5)
}

fn log(uid: &str, request: &Request, verdict: &Verdict) {
    let user = request.requester.as_ref().map_or("", |user| &user.username);
    let dry_run = request.dry_run;
    for report in &verdict.reports {
        let (rule, action, object) = (report.rule, report.action.name(), &report.object);
        match report.action {
            Action::Warn => tracing::debug!(uid, user, dry_run, %object, rule, action, "{}", report.line()),
            _ => tracing::info!(uid, user, dry_run, %object, rule, action, "{}", report.line()),
        }
    }
    if let Some(gap) = verdict.unchecked.first() {
        tracing::warn!(uid, user, dry_run, object = %gap.object, rule = gap.rule, "could not check: {}", gap.reason);
    }
}
