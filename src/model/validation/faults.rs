//! The faults of an object, and the checks that many fields share.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::Field;
use super::syntax::{self, Syntax};
use crate::finding::{Basis, Finding, MAX_FINDINGS};
use crate::formats::Version;
use crate::formats::json::Json;
use crate::formats::wording::{did_you_mean, list};

pub struct Fault {
    pub finding: Finding,
    pub holds: Holds,
}

/// When a fault is certain to be refused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    /// The object cannot be decoded, so no mutating webhook gets to see it.
    BeforeMutation,
    Always,
    /// Something is missing, which a stored object could supply to a patch.
    IfWhole,
    /// An update may keep the value, or clear it.
    OnCreate,
    /// A client-side patch may merge the duplicates.
    UnlessPatched,
}

#[derive(Default)]
pub struct Faults {
    pub list: Vec<Fault>,
    /// The version of Kubernetes, if it is known.
    pub version: Option<Version>,
    pub is_update: bool,
}

impl Fault {
    pub fn soften(&mut self, reason: Option<&str>) {
        if reason.is_some() {
            self.finding = self.finding.clone().softened(reason);
        }
    }
}

impl Faults {
    /// One more than [`MAX_FINDINGS`] is kept, which shows that there were too many.
    pub fn push(&mut self, holds: Holds, finding: Finding) {
        if self.list.len() <= MAX_FINDINGS {
            self.list.push(Fault { finding, holds });
        }
    }

    pub fn add(&mut self, holds: Holds, field: &Field<'_>, message: impl Into<String>, remedy: impl Into<String>) {
        self.push(holds, Finding::new(field.path.clone(), message, remedy));
    }

    pub fn wrong(&mut self, field: &Field<'_>, message: impl Into<String>, remedy: impl Into<String>) {
        self.add(Holds::Always, field, message, remedy);
    }

    /// Records what `check` finds as something that never denies. Its messages have to say why.
    pub fn doubting(&mut self, check: impl FnOnce(&mut Self)) {
        let start = self.list.len();
        check(self);
        self.list[start..].iter_mut().for_each(|fault| fault.finding.basis = Basis::Doubt);
    }

    /// Whether Kubernetes is known to be older than 1.`minor`.
    pub fn is_before(&self, minor: u32) -> bool {
        self.version.is_some_and(|version| version < Version(1, minor, 0))
    }

    /// Whether Kubernetes is known to be 1.`minor` or later.
    pub fn is_from(&self, minor: u32) -> bool {
        self.version.is_some() && !self.is_before(minor)
    }

    /// For a list that a patch replaces whole, so that no stored object supplies what one of its items lacks.
    pub fn in_replaced_list(&mut self, check: impl FnOnce(&mut Self)) {
        let start = self.list.len();
        check(self);
        for fault in self.list[start..].iter_mut().filter(|fault| fault.holds == Holds::IfWhole) {
            fault.holds = Holds::Always;
        }
    }

    pub fn require(&mut self, field: &Field<'_>) {
        self.add_if_missing(Holds::IfWhole, field);
    }

    pub fn add_if_missing(&mut self, holds: Holds, field: &Field<'_>) {
        if !field.value.is_truthy() {
            self.add(holds, field, format!("{} is required, but is missing or empty.", field.name()), "Set it.");
        }
    }

    /// For a field whose values no schema lists. An empty value passes, since it stands for the default.
    pub fn one_of(&mut self, field: &Field<'_>, supported: &[&str]) {
        if !field.text().is_empty() && !supported.contains(&field.text()) {
            self.unsupported(field, supported);
        }
    }

    pub fn unsupported(&mut self, field: &Field<'_>, supported: &[&str]) {
        let message = format!("{} has the unsupported value {}.", field.name(), field.shown());
        let suggestion = did_you_mean(field.text(), supported.iter().copied());
        self.wrong(field, message, format!("Choose from {}.{suggestion}", list(supported)));
    }

    /// An empty value passes.
    pub fn spelled(&mut self, field: &Field<'_>, syntax: &Syntax) {
        if !field.text().is_empty() && !(syntax.accepts)(field.text()) {
            let message = format!("{} {} is not a valid {}.", field.name(), field.shown(), syntax.noun);
            self.wrong(field, message, syntax.remedy(field.text()));
        }
    }

    pub fn require_spelled(&mut self, field: &Field<'_>, syntax: &Syntax) {
        self.require(field);
        self.spelled(field, syntax);
    }

    pub fn within(&mut self, field: &Field<'_>, range: RangeInclusive<i64>) {
        if field.number().is_some_and(|number| !range.contains(&number)) {
            let message = format!("{} {} is out of range.", field.name(), field.shown());
            self.wrong(field, message, format!("Use a number from {} to {}.", range.start(), range.end()));
        }
    }

    pub fn not_negative(&mut self, parent: &Field<'_>, keys: &[&str]) {
        for key in keys.iter().filter(|key| parent.value[key].as_i64().is_some_and(i64::is_negative)) {
            let field = parent.get(key);
            self.wrong(&field, format!("{key} is {}, but must not be negative.", field.shown()), "Use 0 or more.");
        }
    }

    /// A port by number or by name. Zero passes, since it stands for none.
    pub fn port(&mut self, field: &Field<'_>) {
        if field.number() != Some(0) {
            self.within(field, 1..=65_535);
        }
        if field.text().parse::<u16>().is_ok() {
            let message = format!("{} {} is a string, so it is read as a port's name.", field.name(), field.shown());
            self.wrong(field, message, "Remove the quotes.");
        } else {
            self.spelled(field, &syntax::PORT_NAME);
        }
    }

    /// A count of pods, or a percentage of them.
    pub fn count_or_percent(&mut self, field: &Field<'_>, most_percent: u64) {
        self.within(field, 0..=i32::MAX.into());
        if !field.value.is_string() {
            return;
        }
        let digits = field.text().strip_suffix('%').filter(|digits| syntax::is_digits(digits));
        if digits.is_none() {
            let message = format!("{} {} is a string, but is not a valid percentage.", field.name(), field.shown());
            self.wrong(field, message, "Write a number without quotes, or a percentage such as \"25%\".");
        } else if digits.and_then(|digits| digits.parse::<u64>().ok()).is_some_and(|percent| percent > most_percent) {
            let message = format!("{} {} is more than {most_percent}%.", field.name(), field.shown());
            self.wrong(field, message, "Lower it.");
        }
    }

    pub fn exactly_one(&mut self, field: &Field<'_>, keys: &[&str]) {
        if field.set_among(keys).is_empty() {
            let message = format!("{} must have one of {}.", field.name(), list(keys));
            self.add(Holds::IfWhole, field, message, "Add one, or remove it.");
        }
        self.at_most_one(field, keys);
    }

    pub fn at_most_one(&mut self, field: &Field<'_>, keys: &[&str]) {
        let set = field.set_among(keys);
        if set.len() > 1 {
            let message = format!("{} has {}, but may have only one of them.", field.name(), list(set));
            self.wrong(field, message, "Keep one.");
        }
    }

    pub fn unique_names(&mut self, items: &[Field<'_>]) {
        let mut seen = HashSet::new();
        for name in items.iter().map(|item| item.get("name")) {
            if !name.text().is_empty() && !seen.insert(name.text()) {
                let message = format!("{} {} is a duplicate.", name.name(), name.shown());
                self.add(Holds::UnlessPatched, &name, message, "Rename or remove this one.");
            }
        }
    }
}

/// Whether a count or a percentage is written as zero.
pub fn is_zero(field: &Field<'_>) -> bool {
    field.value.printed().trim_end_matches('%') == "0"
}
