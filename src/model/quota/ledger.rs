//! Adds up the charges of one namespace, and finds those that a quota has no room for.

use std::collections::{BTreeSet, HashMap};

use super::charge::{Charge, Renewal, Span};
use super::quotas_at;
use crate::finding::{Finding, Key};
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::install::Step;
use crate::k8s::{Object, kind, quantity};
use crate::model::pod::resources;
use crate::unknown::Unknown;
use crate::world::World;

/// Whether the charges are worked out with the stored objects that they replace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    /// Only with those that are at hand. If the install fits even so, no request has to be made.
    Estimate,
    Exact,
}

/// One key of one quota, at one step of the install.
struct Account<'a> {
    quota: &'a Object,
    key: &'a str,
    hard: i128,
    step: &'a Step,
    charges: &'a [Charge],
}

/// The positions of the members for which a quota of `namespace` has no room, each with its finding.
pub fn refused(
    namespace: &str,
    world: World<'_>,
    charges: impl Fn(Precision) -> Result<Vec<Charge>, Unknown>,
) -> Result<Vec<(usize, Finding)>, Unknown> {
    // A quota that has counted nothing yet does not show the old pods that a rolling update runs beside.
    let brings_quota = world.incoming_of_kind(kind::RESOURCE_QUOTA, namespace).next().is_some();
    if !brings_quota && refusals(&charges(Precision::Estimate)?, namespace, world)?.is_empty() {
        return Ok(Vec::new());
    }
    refusals(&charges(Precision::Exact)?, namespace, world)
}

fn refusals(charges: &[Charge], namespace: &str, world: World<'_>) -> Result<Vec<(usize, Finding)>, Unknown> {
    let steps: BTreeSet<&Step> = charges.iter().flat_map(|charge| &charge.timing.steps).collect();
    let mut refusals = Vec::new();
    let mut is_ample = HashMap::new();
    for step in steps {
        for quota in quotas_at(world, namespace, step)? {
            let version = Key::of(&**quota);
            for (key, hard) in resources::amounts(quota.at("spec.hard")) {
                world.in_time()?;
                let account = Account { quota: &quota, key, hard, step, charges };
                if *is_ample.entry((version, Key::of(key))).or_insert_with(|| account.is_ample()) {
                    continue;
                }
                for (charge, message, remedy) in account.refusals() {
                    let Some(position) = charge.position else { continue };
                    let finding = Finding::new(charge.path.clone(), message, remedy);
                    refusals.push((position, finding.shared((namespace, quota.name(), key), 0)));
                }
            }
        }
    }
    Ok(refusals)
}

impl<'a> Account<'a> {
    /// Whether all charges would fit at once, each beside what it replaces. No step then needs a closer look.
    fn is_ample(&self) -> bool {
        let counted = quantity::millis(&self.quota.at("status.used")[self.key]).unwrap_or(0);
        let at_most = |charge: &Charge| {
            let (wanted, held) = (self.wanted(charge), charge.held.total(self.quota, self.key));
            sum([wanted, wanted, held, held, self.peak(charge)].into_iter())
        };
        sum(self.charges.iter().map(at_most)).saturating_add(counted) <= self.hard
    }

    /// Each refused charge, with a message and a remedy.
    fn refusals(&self) -> Vec<(&'a Charge, String, &'static str)> {
        const REMEDY: &str = "Ask for less, or raise the quota.";
        let due: Vec<_> = self.drawing().filter(|charge| charge.timing.steps.contains(self.step)).collect();
        if due.is_empty() {
            return Vec::new();
        }
        let left = self.left(due.iter().all(|charge| charge.is_retried));
        let lasting: Vec<_> = self
            .drawing()
            .filter(|charge| charge.span == Span::Lasting && charge.timing.exists_at(self.step))
            .collect();
        let needed = sum(lasting.iter().map(|charge| self.wanted(charge)));
        let needed_at_least = sum(lasting.iter().map(|charge| self.least(charge)));
        let mut refusals = Vec::new();
        for charge in due {
            let own = self.wanted(charge);
            let room = match charge.span {
                Span::Brief if *self.step == Step::Main => left,
                // The lasting charges are reported themselves if they do not fit.
                Span::Brief | Span::Recurring if needed <= left => left - needed,
                Span::Brief | Span::Recurring | Span::Lasting => left,
                Span::Queued => self.hard,
            };
            if charge.span == Span::Lasting && needed > left && lasting.len() > 1 {
                let message = format!("this install needs {} in all, and {}.", self.share(needed), self.leaves(left));
                refusals.push((charge, message, REMEDY));
            } else if own > room {
                let message = format!("{} {}, and {}.", charge.needs(), self.share(own), self.leaves(room));
                refusals.push((charge, message, REMEDY));
            } else if charge.renewal == Renewal::Surge && charge.span == Span::Lasting {
                let room = left - (needed_at_least - self.least(charge));
                let peak = self.peak(charge);
                if peak > room {
                    let message = format!(
                        "the rolling update can never finish: with maxUnavailable at 0 it needs {} to run one extra pod, and {}.",
                        self.share(peak),
                        self.leaves(room),
                    );
                    refusals.push((
                        charge,
                        message,
                        "Set maxUnavailable to 1 or the strategy to Recreate, or raise the quota.",
                    ));
                }
            }
        }
        refusals
    }

    fn drawing(&self) -> impl Iterator<Item = &'a Charge> {
        self.charges.iter().filter(|charge| charge.draws_on(self.quota, self.key))
    }

    /// What the quota has for the charges that draw on it, once all that they replace is given back.
    fn left(&self, is_retried: bool) -> i128 {
        let held = |charge: &Charge| charge.held.total(self.quota, self.key);
        let counted = quantity::millis(&self.quota.at("status.used")[self.key]);
        let used = counted.unwrap_or_else(|| sum(self.charges.iter().map(held)));
        let given_back =
            sum(self.charges.iter().filter(|charge| charge.timing.is_created_by(self.step)).map(|charge| {
                // Helm deletes what it no longer renders only after it has created the rest.
                if charge.position.is_none() && *self.step == Step::Main && !is_retried {
                    0
                } else if charge.draws_on(self.quota, self.key) {
                    held(charge)
                } else {
                    held(charge) - self.wanted(charge)
                }
            }));
        self.hard - used.saturating_sub(given_back).max(0)
    }

    fn wanted(&self, charge: &Charge) -> i128 {
        charge.wanted.total(self.quota, self.key)
    }

    /// What a charge uses in the most favourable order, in which it has not grown yet or has shrunk already.
    fn least(&self, charge: &Charge) -> i128 {
        self.wanted(charge).min(charge.held.total(self.quota, self.key))
    }

    /// The first new pod runs beside all old ones, and the last old pod beside all new ones.
    fn peak(&self, charge: &Charge) -> i128 {
        let new_pod = charge.wanted.usage.amount(self.quota, self.key);
        let old_pod = charge.held.usage.amount(self.quota, self.key);
        let old_pods = old_pod.saturating_mul(charge.held.count.min(charge.wanted.count).into());
        old_pods.saturating_add(new_pod).max(self.wanted(charge).saturating_add(old_pod))
    }

    fn share(&self, amount: i128) -> String {
        format!("{} of {}", self.display(amount), self.key)
    }

    fn leaves(&self, amount: i128) -> String {
        format!("ResourceQuota {} leaves {}", quote(self.quota.name()), self.display(amount.max(0)))
    }

    fn display(&self, amount: i128) -> String {
        quantity::display(self.key.rsplit('/').next().unwrap_or_default(), amount)
    }
}

fn sum(amounts: impl Iterator<Item = i128>) -> i128 {
    amounts.fold(0, i128::saturating_add)
}
