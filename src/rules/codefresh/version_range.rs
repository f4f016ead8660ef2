//! The Argo CD versions that the chart's validation Job accepts.

use super::Runtime;
use super::chart::Schema;
use crate::formats::Version;

/// Each range holds from its chart version on. The chart's README disagrees with its Job, and the Job decides.
const RANGES: [(Version, &str); 6] = [
    (Version(0, 19, 1), ">=2.12 <3"),
    (Version(0, 22, 0), ">=2.12 <3.1"),
    (Version(0, 26, 0), ">=3 <=3.2"),
    (Version(0, 28, 2), ">=3 <=3.3"),
    (Version(0, 30, 0), ">=3.2 <=3.4"),
    (Version(0, 30, 1), ">=3.2"),
];

/// `None` for a chart that does not check. Without its version, the widest range that could apply.
pub fn of(runtime: &Runtime) -> Option<String> {
    let by_chart = || match (runtime.chart_version, runtime.schema?) {
        (Some(version), _) => RANGES.iter().rfind(|(since, _)| version >= *since).map(|(_, range)| *range),
        // Merged values have the probe's settings if the chart has the probe.
        (None, _) if runtime.is_merged() && runtime.shown("installer.argoCdVersionCheck").is_null() => None,
        (None, Schema::External) => Some(">=2.12 <3.1"),
        (None, Schema::Integrations) => Some(">=3"),
    };
    runtime.argo_cd_range.clone().or_else(|| by_chart().map(str::to_owned))
}

/// `None` for a range that is more than a run of comparisons. `<=3.4` takes in every 3.4.x.
pub fn allows(range: &str, version: Version) -> Option<bool> {
    let meets = |term: &str| {
        let (operator, bound) = term.split_at(term.find(|c: char| c.is_ascii_digit())?);
        let bound: Vec<u32> = bound.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let order = [version.0, version.1, version.2].get(..bound.len())?.cmp(&bound);
        match operator {
            ">=" => Some(order.is_ge()),
            "<=" => Some(order.is_le()),
            ">" => Some(order.is_gt()),
            "<" => Some(order.is_lt()),
            _ => None,
        }
    };
    range.split([' ', ',']).filter(|term| !term.is_empty()).try_fold(true, |all, term| Some(all & meets(term)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_bound_stands_for_all_its_patches() {
        let verdicts = |range| {
            [Version(2, 11, 9), Version(3, 0, 6), Version(3, 1, 0), Version(3, 4, 9), Version(3, 5, 0)]
                .map(|version| allows(range, version).unwrap())
        };
        assert_eq!(verdicts(">=2.12 <3.1"), [false, true, false, false, false]);
        assert_eq!(verdicts(">=3.2 <=3.4"), [false, false, false, true, false]);
        assert_eq!(allows(">=2 || ~3.1", Version(3, 1, 0)), None);
    }
}
