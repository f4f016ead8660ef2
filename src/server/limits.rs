//! Keeps the memory of all reviews together under the Deployment's limit.
//!
//! Each review reserves what it may need before it takes it. Small and large reviews have separate queues, so that a
//! burst of large ones cannot hold up ordinary writes.

use std::time::Duration;

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use http::{StatusCode, header};
use http_body_util::BodyExt;
use hyper::body::Body as _;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, timeout, timeout_at};

use crate::json::tree;
use crate::wording::one_line;

const MAX_REVIEW_BYTES: usize = 16 << 20;
/// A body up to this size is covered by the bound on connections.
const SMALL_BODY: usize = 32 << 10;
/// A review that may take more than this is parsed off the threads that serve connections.
const LIGHT_WORK: usize = 2 << 20;
/// The least that a review is charged, which bounds how many are under way.
const LEAST_WORK: usize = 64 << 10;
const SLOW_BODY: Duration = Duration::from_secs(10);

pub struct Limits {
    medium_bodies: Pool,
    large_bodies: Pool,
    light_work: Pool,
    heavy_work: Pool,
}

pub type Reservation<'a> = Option<SemaphorePermit<'a>>;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("the review is larger than {} MiB", MAX_REVIEW_BYTES >> 20)]
    TooLarge,
    #[error("the body did not arrive whole within {} s", SLOW_BODY.as_secs())]
    Incomplete,
    #[error("too many reviews are under way; try again")]
    Overloaded,
    #[error("the body is not an AdmissionReview: {0}")]
    Malformed(String),
}

struct Pool {
    kibibytes: Semaphore,
    size: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            medium_bodies: Pool::new(16 << 20),
            large_bodies: Pool::new(2 * MAX_REVIEW_BYTES),
            light_work: Pool::new(32 << 20),
            heavy_work: Pool::new(tree::MAX_BYTES),
        }
    }
}

impl Limits {
    pub async fn read_body(&self, mut body: Body, deadline: Instant) -> Result<(Vec<u8>, Reservation<'_>), Refusal> {
        let declared = body.size_hint().exact().and_then(|size| usize::try_from(size).ok());
        let reserved = match declared.unwrap_or(MAX_REVIEW_BYTES) {
            size if size <= SMALL_BODY => Ok(None),
            size if size <= 1 << 20 => self.medium_bodies.reserve(size, deadline).await,
            size if size <= MAX_REVIEW_BYTES => self.large_bodies.reserve(size, deadline).await,
            _ => Err(Refusal::TooLarge),
        };
        let read = async {
            let mut kept = reserved.map(|reservation| (Vec::with_capacity(declared.unwrap_or(0)), reservation));
            // A refused body is still read to its end: a client that is cut off mid-write never sees the answer.
            while let Some(frame) = body.frame().await {
                let data = frame.map_err(|_| Refusal::Incomplete)?.into_data().unwrap_or_default();
                match &mut kept {
                    Ok((bytes, _)) if bytes.len() + data.len() > MAX_REVIEW_BYTES => kept = Err(Refusal::TooLarge),
                    Ok((bytes, _)) => bytes.extend_from_slice(&data),
                    Err(_) => {}
                }
            }
            kept
        };
        let (time_limit, refusal) = match declared {
            Some(size) if size > MAX_REVIEW_BYTES => (Duration::from_secs(2), Refusal::TooLarge),
            _ => (SLOW_BODY, Refusal::Incomplete),
        };
        timeout(time_limit, read).await.unwrap_or(Err(refusal))
    }

    /// Runs `work` once `bytes` of memory are free. The reservation is returned, to cover the result of `work`.
    pub async fn run<T: Send + 'static>(
        &self,
        bytes: usize,
        deadline: Instant,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<(T, Reservation<'_>), Refusal> {
        if bytes <= LIGHT_WORK {
            let reservation = self.light_work.reserve(bytes.max(LEAST_WORK), deadline).await?;
            return Ok((work(), reservation));
        }
        let reservation = self.heavy_work.reserve(bytes, deadline).await?;
        Ok((tokio::task::spawn_blocking(work).await.map_err(|_| Refusal::Overloaded)?, reservation))
    }
}

impl Pool {
    fn new(size: usize) -> Self {
        Self { kibibytes: Semaphore::new(size >> 10), size }
    }

    async fn reserve(&self, bytes: usize, deadline: Instant) -> Result<Reservation<'_>, Refusal> {
        let kibibytes = u32::try_from(bytes.min(self.size) >> 10).unwrap_or(u32::MAX);
        if let Ok(permit) = self.kibibytes.try_acquire_many(kibibytes) {
            return Ok(Some(permit));
        }
        let permit = timeout_at(deadline, self.kibibytes.acquire_many(kibibytes)).await;
        Ok(permit.map_err(|_| Refusal::Overloaded)?.ok())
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
