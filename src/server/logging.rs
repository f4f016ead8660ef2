//! Structured logs on standard error.

use tracing::level_filters::LevelFilter;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Lines beyond this are dropped, so that a blocked log pipe cannot block a review.
const BUFFERED_LINES: usize = 2_048;

/// Flushes the log when dropped.
pub struct Logging {
    _writer: WorkerGuard,
}

impl Logging {
    pub fn start(level: LevelFilter) -> Self {
        let (writer, guard) =
            NonBlockingBuilder::default().buffered_lines_limit(BUFFERED_LINES).lossy(true).finish(std::io::stderr());
        let format = tracing_subscriber::fmt::layer().json().flatten_event(true).with_target(false).with_writer(writer);
        // Libraries stay silent at every level, because some log headers or bodies.
        let own_lines = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
        tracing_subscriber::registry().with(own_lines).with(format).init();
        Self { _writer: guard }
    }
}
