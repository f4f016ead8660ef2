//! Version numbers, which tell rules which upstream behaviour applies.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32, pub u32);

impl Version {
    /// Reads `X.Y.Z`, with an optional `v` before it and a suffix after `-`, `+` or `_`.
    pub fn parse(text: &str) -> Option<Self> {
        let core = text.strip_prefix('v').unwrap_or(text).split(['-', '+', '_']).next()?;
        let numbers: Option<Vec<u32>> = core.split('.').map(|number| number.parse().ok()).collect();
        match numbers?[..] {
            [major, minor, patch] => Some(Self(major, minor, patch)),
            _ => None,
        }
    }

    /// Like [`Self::parse`], and also reads `X.Y` as `X.Y.0`.
    pub fn parse_partial(text: &str) -> Option<Self> {
        Self::parse(text).or_else(|| Self::parse(&format!("{text}.0")))
    }

    /// Splits a `helm.sh/chart` label, such as `gitops-runtime-0.30.0`, into the chart's name and its version.
    pub fn split_chart_label(label: &str) -> Option<(&str, &str)> {
        let mut splits = label.match_indices('-').map(|(dash, _)| (&label[..dash], &label[dash + 1..]));
        splits.find(|(_, version)| Self::parse(version).is_some())
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}.{}", self.0, self.1, self.2)
    }
}
