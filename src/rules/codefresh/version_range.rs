//! The Argo CD versions that the chart's validation Job accepts.

use super::Runtime;
use super::chart::{NEWEST_KNOWN, Schema};
use crate::formats::Version;

/// The first and the last tagged chart with each range. The chart's README disagrees with its Job, and the Job decides.
const RANGES: [(Version, Version, &str); 5] = [
    (Version(0, 19, 1), Version(0, 21, 1), ">=2.12 <3"),
    (Version(0, 22, 0), Version(0, 25, 2), ">=2.12 <3.1"),
    (Version(0, 26, 0), Version(0, 28, 1), ">=3 <=3.2"),
    (Version(0, 28, 2), Version(0, 29, 22), ">=3 <=3.3"),
    (Version(0, 30, 0), NEWEST_KNOWN, ">=3.2 <=3.4"),
];

pub struct Range {
    pub constraint: String,
    /// Whether the chart is known to refuse every version outside the range.
    pub is_certain: bool,
}

/// `None` for a chart that does not check. Without the chart's version, the widest range that could apply.
pub fn of(runtime: &Runtime) -> Option<Range> {
    let range = |constraint: &str, is_certain| Some(Range { constraint: constraint.to_owned(), is_certain });
    if let Some(rendered) = &runtime.argo_cd_range {
        return range(rendered, true);
    }
    // Merged values have the probe's settings if the chart has the probe.
    let has_probe = !runtime.shown("installer.argoCdVersionCheck").is_null();
    match (runtime.version, runtime.schema?) {
        // A later chart is likely to accept later versions too.
        (Some(version), _) if version > NEWEST_KNOWN => range(">=3.2", false),
        (Some(version), _) => {
            let (_, last, constraint) = RANGES.iter().rfind(|(first, ..)| version >= *first)?;
            range(constraint, version <= *last)
        }
        (None, _) if runtime.is_merged() && !has_probe => None,
        (None, Schema::External) => range(">=2.12 <3.1", has_probe),
        (None, Schema::Integrations) => range(">=3", true),
    }
}
