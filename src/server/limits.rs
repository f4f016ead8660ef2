//! Keeps the memory of all reviews together under the Deployment's limit.
//!
//! Each review reserves what it may need before it takes it. Small and large reviews have separate queues, so that a
//! burst of large ones cannot hold up ordinary writes. Each pool is larger than the share of one namespace.

use std::time::Duration;

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use http::{StatusCode, header};
use http_body_util::BodyExt;
use hyper::body::Body as _;
use tokio::time::{Instant, timeout, timeout_at};

use super::envelope::Head;
use crate::capacity::{self, Overloaded, Pool, Reservation, Tenant};
use crate::formats::wording::one_line;
use crate::install::release;

const MAX_REVIEW_BYTES: usize = 16 << 20;
/// This much of a body is covered by the bound on connections.
const SMALL_BODY: usize = 32 << 10;
const MEDIUM_BODY: usize = 1 << 20;
/// A review that may take more than this is parsed and judged off the threads that serve connections.
pub const LIGHT_WORK: usize = 2 << 20;
/// The least that a review is charged, which bounds how many are under way.
const LEAST_WORK: usize = 64 << 10;
const SLOW_BODY: Duration = Duration::from_secs(10);
/// While others wait for its memory, a body may pause for this long, and take [`CROWDED_BODY`] in all.
const STALL: Duration = Duration::from_millis(100);
const CROWDED_BODY: Duration = Duration::from_secs(1);

pub struct Limits {
    medium_bodies: Pool,
    large_bodies: Pool,
    light_work: Pool,
    /// Helm releases, and large objects.
    pub heavy_work: Pool,
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("the review is larger than {} MiB", MAX_REVIEW_BYTES >> 20)]
    TooLarge,
    #[error("the body did not arrive whole within {} s", SLOW_BODY.as_secs())]
    Incomplete,
    #[error("forecheck has too many reviews under way")]
    Overloaded,
    #[error("the body is not an AdmissionReview: {0}")]
    Malformed(String),
}

impl From<Overloaded> for Refusal {
    fn from(_: Overloaded) -> Self {
        Self::Overloaded
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            medium_bodies: Pool::new(12 << 20, 8 << 20),
            large_bodies: Pool::new(MAX_REVIEW_BYTES + (4 << 20), MAX_REVIEW_BYTES),
            light_work: Pool::new(20 << 20, 12 << 20),
            heavy_work: Pool::new(release::MAX_MEMORY + (12 << 20), release::MAX_MEMORY),
        }
    }
}

impl Limits {
    /// Fills in `head` even if the body is refused.
    pub async fn read_body(
        &self,
        mut body: Body,
        head: &mut Head,
        is_verified: bool,
        deadline: Instant,
    ) -> Result<(Vec<u8>, Reservation), Refusal> {
        let declared = body.size_hint().exact().map(|size| usize::try_from(size).unwrap_or(usize::MAX));
        let is_too_large = declared.is_some_and(|size| size > MAX_REVIEW_BYTES);
        let until = Instant::now() + if is_too_large { Duration::from_secs(2) } else { SLOW_BODY };
        let kept = timeout_at(until, self.keep_body(&mut body, declared, head, is_verified, deadline)).await;
        let read = kept.unwrap_or(Err(if is_too_large { Refusal::TooLarge } else { Refusal::Incomplete }));
        if read.is_err() {
            // A refused body is still read to its end: a client that is cut off mid-write never sees the answer.
            timeout_at(until, async { while let Some(Ok(_)) = body.frame().await {} }).await.ok();
        }
        read
    }

    /// Memory is booked only for a body that has shown itself, and is taken from one that then stalls.
    async fn keep_body(
        &self,
        body: &mut Body,
        declared: Option<usize>,
        head: &mut Head,
        is_verified: bool,
        deadline: Instant,
    ) -> Result<(Vec<u8>, Reservation), Refusal> {
        let mut bytes = Vec::with_capacity(declared.unwrap_or(0).min(SMALL_BODY));
        let mut reservation = Reservation::default();
        let mut booked = SMALL_BODY;
        let mut holding: Option<(&Pool, Instant)> = None;
        loop {
            let frame = match holding {
                None => body.frame().await,
                Some((pool, since)) if pool.is_wanted() && since.elapsed() > CROWDED_BODY => {
                    return Err(Refusal::Overloaded);
                }
                Some((pool, _)) => match timeout(STALL, body.frame()).await {
                    Ok(frame) => frame,
                    Err(_) if pool.is_wanted() => return Err(Refusal::Overloaded),
                    Err(_) => continue,
                },
            };
            let Some(frame) = frame else { break };
            let data = frame.map_err(|_| Refusal::Incomplete)?.into_data().unwrap_or_default();
            let size = bytes.len() + data.len();
            if size > booked && holding.is_none() {
                *head = Head::peek(&[&bytes, &data[..SMALL_BODY - bytes.len()]].concat());
            }
            if size > booked && size.max(declared.unwrap_or(0)) > MAX_REVIEW_BYTES {
                return Err(Refusal::TooLarge);
            }
            if size > booked {
                booked = declared.unwrap_or(if size <= MEDIUM_BODY { MEDIUM_BODY } else { MAX_REVIEW_BYTES });
                let pool = if booked <= MEDIUM_BODY { &self.medium_bodies } else { &self.large_bodies };
                reservation =
                    pool.reserve(&Tenant::new(&head.namespace, is_verified).for_large_work(), booked, deadline).await?;
                holding = Some((pool, Instant::now()));
                bytes.reserve_exact(declared.unwrap_or(size).saturating_sub(bytes.len()));
            }
            bytes.extend_from_slice(&data);
        }
        if holding.is_none() {
            *head = Head::peek(&bytes);
        }
        reservation.shrink_to(bytes.len());
        Ok((bytes, reservation))
    }

    /// Runs `work` once `bytes` of memory are free. The reservation is returned, to cover the result of `work`.
    pub async fn run<T>(
        &self,
        tenant: &Tenant,
        bytes: usize,
        deadline: Instant,
        work: impl FnOnce() -> T,
    ) -> Result<(T, Reservation), Refusal> {
        if bytes <= LIGHT_WORK {
            let reservation = self.light_work.reserve(tenant, bytes.max(LEAST_WORK), deadline).await?;
            return Ok((work(), reservation));
        }
        let reservation = self.heavy_work.reserve(&tenant.for_large_work(), bytes, deadline).await?;
        Ok((capacity::run_heavy(tenant, deadline, work).await?, reservation))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let text = one_line(&self.to_string()) + "\n";
        match self {
            Self::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, text).into_response(),
            Self::Incomplete => (StatusCode::REQUEST_TIMEOUT, text).into_response(),
            Self::Malformed(_) => (StatusCode::BAD_REQUEST, text).into_response(),
            // With this header the API server calls again; without it the write fails.
            Self::Overloaded => (StatusCode::TOO_MANY_REQUESTS, [(header::RETRY_AFTER, "1")], text).into_response(),
        }
    }
}
