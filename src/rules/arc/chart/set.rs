//! The view of the gha-runner-scale-set chart, and how the rules for runner sets judge its values.

use std::sync::Arc;

use serde_json::{Value, json};

use super::release::{Chart, is_experimental, require_unpatched};
use super::{SET_CHART, SET_VALUES, rendering};
use crate::deploy::flux::HelmRelease;
use crate::finding::{Basis, Finding, Key};
use crate::formats::json::{Json, Path, Segment};
use crate::formats::placeholder;
use crate::install::{ChartRelease, Phase};
use crate::rules::arc::{RUNNER_SET, RunnerSet};
use crate::rules::{Context, Input, Outcome, Trigger, View};
use crate::unknown::Unknown;
use crate::world::Read;

const CHART: Chart = Chart { name: SET_CHART, values_title: SET_VALUES, recognises: is_set_values };
/// These keys are often given with `--set`, or in a second values file.
const OFTEN_APART: [&str; 2] = ["githubConfigUrl", "githubConfigSecret"];

pub struct SetChart {
    pub release: ChartRelease,
    /// What the chart would render.
    pub set: RunnerSet,
    skipped_rules: Value,
}

/// One key could be any chart's, so it takes two, of which one is ARC's own word.
fn is_set_values(values: &Value) -> bool {
    const OWN: [&str; 4] = ["githubConfigUrl", "githubConfigSecret", "runnerScaleSetName", "listenerTemplate"];
    const USUAL: [&str; 6] =
        ["minRunners", "maxRunners", "runnerGroup", "containerMode", "controllerServiceAccount", "template"];
    let count = |keys: &[&str]| keys.iter().filter(|key| values.get(key).is_some()).count();
    // A chart that wraps ARC's has its values under the subchart's name.
    let is_something_else = count(&["kind", "apiVersion", SET_CHART]) > 0;
    !is_something_else && count(&OWN) > 0 && count(&OWN) + count(&USUAL) > 1
}

impl View for SetChart {
    fn triggers() -> Vec<Trigger> {
        CHART.triggers()
    }

    fn reads() -> Vec<Read> {
        HelmRelease::reads().into_iter().chain([Read::get(RUNNER_SET)]).collect()
    }

    fn of(input: Input<'_>, context: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        let mut charts = Vec::new();
        for chart in CHART.releases(input, context).into_iter().map(Self::new) {
            if !chart.is_rendered(context) {
                require_unpatched(&chart.release, RUNNER_SET)?;
                charts.push(chart);
            }
        }
        Ok(charts)
    }

    fn skipped_rules(&self) -> &Value {
        &self.skipped_rules
    }

    fn takes_skips_from_values(&self) -> bool {
        true
    }

    fn masked(&self, unknown: Unknown) -> Unknown {
        self.release.masked(unknown)
    }
}

/// Has a rule for runner sets judge the chart's values. It cannot run while one of `keys` is hidden.
pub fn from_values(
    keys: &'static [&'static str],
    check: fn(&RunnerSet, &mut Context<'_>) -> Outcome,
) -> impl Fn(&SetChart, &mut Context<'_>) -> Outcome {
    move |chart, context| chart.judge(keys, check, context)
}

impl SetChart {
    fn new(mut release: ChartRelease) -> Self {
        if release.holder.is_none() {
            for key in OFTEN_APART {
                if !release.shown(key).is_truthy() {
                    let unknown = Unknown::because("the URL or the credentials may be in another values file");
                    release.values.hide_because(key, unknown);
                }
            }
        }
        let set = RunnerSet::modelled(Arc::new(rendering::runner_set(&release)));
        let in_values = release.shown("forecheck.skip");
        let on_set = json!(set.annotation("forecheck.dev/skip"));
        let skipped_rules = in_values.items().iter().chain([in_values, &on_set]).cloned().collect();
        Self { release, set, skipped_rules }
    }

    /// Whether the set that the chart has rendered is judged too, which would say everything twice.
    fn is_rendered(&self, context: &Context<'_>) -> bool {
        let (namespace, name) = (self.set.namespace(), self.set.name());
        if !self.set.has_namespace() {
            return false;
        }
        if context.install.phase == Phase::Running {
            return matches!(context.world.get(RUNNER_SET, namespace, name), Ok(Some(_)));
        }
        let namesakes = context.install.copies(RUNNER_SET, namespace, name);
        namesakes.iter().any(|member| RunnerSet::new(member.read()).is_from_chart())
    }

    /// Runs `check` on the rendered set, and reports its findings at the keys of the values.
    pub fn judge(
        &self,
        keys: &[&str],
        check: impl FnOnce(&RunnerSet, &mut Context<'_>) -> Outcome,
        context: &mut Context<'_>,
    ) -> Outcome {
        if is_experimental(&self.release) {
            return Ok(());
        }
        for key in keys {
            self.release.values.get(key)?;
        }
        for finding in context.withheld(|context| check(&self.set, context)) {
            let finding = context.known(self.in_values(finding));
            context.report_all(finding);
        }
        Ok(())
    }

    fn in_values(&self, mut finding: Finding) -> Result<Finding, Unknown> {
        let values = &self.release.values;
        let rendered = finding.location.path.value_in(&self.set);
        let path = rendering::values_path(&finding.location.path);
        let own_key = path.segments().iter().map_while(Segment::as_key).collect::<Vec<_>>().join(".");
        let mut holds_placeholder = is_placeholder(rendered);
        let mut is_in_doubt = finding.basis == Basis::Absence;
        for key in other_grounds(&path).iter().copied().chain([own_key.as_str()]) {
            let value = values.get(key)?;
            holds_placeholder |= value.items().iter().any(|item| is_placeholder(&item["name"]));
            is_in_doubt |= values.may_change(key);
        }
        if holds_placeholder {
            return Err(Unknown::because(format!("{path} holds a placeholder")));
        }
        // A template that admission removes breaks nothing.
        is_in_doubt |= own_key.starts_with("listenerTemplate") && !self.keeps_listener_template();
        let is_scalar = !rendered.is_array() && !rendered.is_object();
        finding.key = finding.key.or(is_scalar.then(|| Key::of(rendered)));
        finding.location.path = path;
        finding.message = self.release.secret_words.mask(&finding.message);
        finding.remedy = self.release.secret_words.mask(&finding.remedy);
        finding.repair = None;
        Ok(finding.within(values.within.clone()).doubt_if(is_in_doubt))
    }

    fn keeps_listener_template(&self) -> bool {
        self.set.annotation("forecheck.dev/skip").split([',', ' ', '\n']).any(|id| id == "arc-listener-template")
    }
}

/// The keys beside its own on which a finding at `path` rests.
fn other_grounds(path: &Path) -> &'static [&'static str] {
    let keys: Vec<&str> = path.segments().iter().filter_map(Segment::as_key).collect();
    match keys[..] {
        ["minRunners"] => &["maxRunners"],
        ["githubServerTLS"] => &[
            "githubServerTLS.certificateFrom.configMapKeyRef.name",
            "githubServerTLS.certificateFrom.configMapKeyRef.key",
        ],
        ["listenerTemplate"] => &["listenerTemplate.spec.containers"],
        ["listenerTemplate", .., "volumeMounts", "name"] => &["listenerTemplate.spec.volumes"],
        ["template", .., "volumeMounts", "name"] => {
            &["template.spec.volumes", "containerMode.type", "githubServerTLS.runnerMountPath"]
        }
        _ => &[],
    }
}

fn is_placeholder(value: &Value) -> bool {
    value.is_string() && placeholder::is_in(value)
}
