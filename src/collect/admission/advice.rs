//! The notes under a denial: how to overrule it, and how to make Flux try again.

use std::collections::BTreeSet;

use crate::engine::{Engine, SKIP_LABEL, Verdict};
use crate::finding::Action;
use crate::formats::wording::list;
use crate::install::{HelmReleaseRef, Install, Release};

const IN_VALUES: &str = "name its rule in the Helm value forecheck.skip";

pub fn with_flux_advice(mut verdict: Verdict, install: &Install) -> Verdict {
    let helm_release = install.release.as_ref().and_then(|release| release.helm_release.as_ref());
    if let Some(HelmReleaseRef { namespace, name }) =
        helm_release.filter(|_| install.harm.is_some() && verdict.denies())
    {
        verdict.add_note(format!(
            "Flux may stop trying this upgrade. If you correct the cause outside the HelmRelease and its chart, run \
             `flux reconcile helmrelease {name} --reset -n {namespace}`."
        ));
    }
    verdict
}

/// Offers only the ways that work for `release`, or for a lone write if there is none.
pub fn with_skip_advice(mut verdict: Verdict, engine: Engine<'_>, release: Option<&Release>) -> Verdict {
    let denials = verdict.decisions.iter().filter(|decision| decision.action == Action::Deny);
    let denying: BTreeSet<&str> = denials.map(|decision| &*decision.rule).collect();
    let offers_skip = |id: &&&str| engine.config.rules.find(id).is_some_and(|rule| rule.offers_skip);
    let skippable: Vec<_> = denying.iter().filter(offers_skip).collect();
    if skippable.is_empty() || engine.config.forbids_skip {
        return verdict;
    }
    let way = match release {
        None if verdict.denies_values => IN_VALUES.to_owned(),
        None => "name its rule in the annotation forecheck.dev/skip".to_owned(),
        Some(release) => {
            let labels: Vec<_> = skippable.iter().map(|id| format!("{SKIP_LABEL}{id}=true")).collect();
            let on_any_chart = match release.helm_release {
                Some(_) => {
                    "add forecheck.dev/skip: RULE to spec.commonMetadata.annotations of the HelmRelease".to_owned()
                }
                None => format!("run helm with `--labels {}`", labels.join(",")),
            };
            if release.has_values_schema { on_any_chart } else { format!("{IN_VALUES}, or {on_any_chart}") }
        }
    };
    let finding = if skippable.len() == denying.len() {
        "a finding".to_owned()
    } else {
        format!("a finding of {}", list(skippable))
    };
    verdict.add_note(format!("To overrule {finding}, {way}."));
    verdict
}
