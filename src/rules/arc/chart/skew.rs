//! Compares a set's version with its controller's, where one of them is a chart. The finding is the set's.

use std::collections::HashMap;

use super::controller::{CHART, ControllerChart};
use super::release::namespace_of;
use super::{CONTROLLER_CHART, SetChart};
use crate::deploy::argocd::APPLICATION;
use crate::deploy::flux::{HELM_RELEASE, HelmRelease};
use crate::finding::Finding;
use crate::formats::json::Path;
use crate::formats::wording::quote;
use crate::install::{Extent, LOCAL, Phase};
use crate::rules::arc::runner_set::{ACCEPT_DELETION, VERSION_LABEL};
use crate::rules::arc::{Build, Controller, RunnerSet};
use crate::rules::{Context, Input, Outcome, View};
use crate::unknown::{Cause, Unknown};
use crate::world::Read;

/// A controller that will judge a set.
#[derive(Clone)]
struct Judge {
    /// Completes "... is version 0.14.2".
    title: String,
    build: Result<Build, Unknown>,
    is_certain: bool,
    /// Values files do not say which release they are for, so any two may be for the same one.
    is_values_file: bool,
    /// What `build` is likely to be, where it is unknown.
    likely_build: Option<Build>,
}

/// The controller charts by cluster and scope. Each build is kept once, so that a set is compared with only a few.
#[derive(Default)]
struct Index(HashMap<(String, String), Vec<Judge>>);

/// The controllers that the input installs from their chart, for one namespace of one cluster.
pub struct ChartControllers(Vec<Judge>);

impl Index {
    fn of(context: &Context<'_>) -> Self {
        let mut index = Self::default();
        let install = context.install;
        let charts = |input: Input<'_>| ControllerChart::of(input, context).unwrap_or_default();
        for objects in install.object_sets() {
            let applications = objects.of_kind(APPLICATION, "");
            let applications = applications.filter(|it| it.charts.is_some() || it.may_mention(CONTROLLER_CHART));
            for member in applications.chain(objects.of_kind(HELM_RELEASE, "")).filter(|it| !install.repeats(it)) {
                charts(Input::Object(&member.keep())).iter().for_each(|chart| index.add(chart));
            }
        }
        for file in install.documents.iter().filter(|document| document.title == CHART.values_title) {
            let is_stated = |chart: &ControllerChart| chart.0.holder.is_some() || chart.build().is_ok();
            charts(Input::Document(file)).into_iter().filter(is_stated).for_each(|chart| index.add(&chart));
        }
        index
    }

    fn add(&mut self, chart: &ControllerChart) {
        let Some(cluster) = chart.0.cluster.clone() else { return };
        let build = chart.scope().and_then(|_| chart.build());
        let judges = self.0.entry((cluster, chart.scope().unwrap_or_default().to_owned())).or_default();
        if judges.iter().all(|judge| judge.build.as_ref().ok() != build.as_ref().ok()) {
            let title = format!("the controller in {chart}");
            judges.push(Judge {
                title,
                build,
                is_certain: !chart.may_change(),
                is_values_file: chart.0.holder.is_none(),
                likely_build: chart.likely_build(),
            });
        }
    }
}

impl ChartControllers {
    pub fn reads() -> Vec<Read> {
        HelmRelease::reads().into()
    }

    pub fn of_local_namespace(namespace: &str, context: &Context<'_>) -> Self {
        Self::covering(LOCAL, namespace, context)
    }

    pub fn of_chart(chart: &SetChart, context: &Context<'_>) -> Self {
        let Some(cluster) = &chart.release.cluster else { return Self(Vec::new()) };
        Self::covering(cluster, namespace_of(&chart.release).unwrap_or_default(), context)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn covering(cluster: &str, namespace: &str, context: &Context<'_>) -> Self {
        let install = context.install;
        // A lone write and a running set answer to the controller that runs.
        if install.extent == Extent::Partial || install.phase == Phase::Running {
            return Self(Vec::new());
        }
        let index =
            context.world.summary_with_lookups(&install.members, "ARC controller charts", || Index::of(context));
        let mut scopes = vec!["", namespace];
        scopes.dedup();
        let found = scopes.iter().filter_map(|scope| index.0.get(&(cluster.to_owned(), (*scope).to_owned())));
        Self(found.flatten().cloned().collect())
    }
}

/// Compares a plain set with the controller charts of the input.
pub fn plain_set_skew(
    set: &RunnerSet,
    controllers: &ChartControllers,
    context: &Context<'_>,
) -> Result<Option<Finding>, Unknown> {
    if controllers.is_empty() {
        return Ok(None);
    }
    let found = format!("the version label is {}", quote(set.version()));
    skew(set, Path::label(VERSION_LABEL), &found, &controllers.0, context)
}

/// Compares a set chart with the controller charts of the input, or else with the controllers' Deployments.
pub fn set_chart_skew(chart: &SetChart, context: &mut Context<'_>) -> Outcome {
    let release = &chart.release;
    let mut judges = ChartControllers::of_chart(chart, context).0;
    if release.version.is_none() {
        let unknown = Unknown::because("the version of the runner set's chart is a range, a digest or not given");
        return if judges.is_empty() { Ok(()) } else { Err(unknown) };
    }
    if judges.is_empty() && release.is_local() {
        let namespace = namespace_of(release).unwrap_or_default();
        for controller in Controller::covering(namespace, context)? {
            let is_in_input = controller.is_in(context.install);
            // argocd-arc-application compares an Application with the controller that runs.
            if (is_in_input || release.application().is_none()) && !controller.keeps(chart.set.version())? {
                let is_certain = is_in_input && controller.enforced_build(namespace).is_some();
                let title = controller.to_string();
                let judge =
                    |build| Judge { title, build: Ok(build), is_certain, is_values_file: false, likely_build: None };
                judges.extend(controller.build.map(judge));
            }
        }
    }
    if let Some(cluster) = release.cluster.as_ref().filter(|_| !release.is_local())
        && judges.is_empty()
        && context.install.is_in_files
    {
        return Err(Unknown::because(format!("the input has no controller chart for the destination {cluster}")));
    }
    let found = match release.helm_release().as_ref().and_then(HelmRelease::chart_ref) {
        Some(source) => format!("the chart from {} is at {}", quote(source), chart.set.version()),
        None => format!("the chart is at {}", chart.set.version()),
    };
    let finding = skew(&chart.set, release.version_field.clone(), &found, &judges, context)?;
    context.report_all(finding);
    Ok(())
}

fn skew(
    set: &RunnerSet,
    path: Path,
    found: &str,
    judges: &[Judge],
    context: &Context<'_>,
) -> Result<Option<Finding>, Unknown> {
    let builds = judges.iter().filter_map(|judge| Some((judge, judge.build.as_ref().ok()?)));
    let deleting: Vec<_> = builds.filter(|(_, build)| !build.keeps(set.version())).collect();
    let Some(&(judge, build)) = deleting.first() else {
        if let [Judge { title, likely_build: Some(build), .. }] = judges
            && !build.keeps(set.version())
        {
            let title = format!("{title}, unless values that cannot be seen give it another image or scope,");
            let likely =
                Judge { title, build: Ok(build.clone()), is_certain: false, likely_build: None, ..judges[0].clone() };
            return skew(set, path, found, &[likely], context);
        }
        return judges.iter().try_for_each(|judge| judge.build.clone().map(drop)).map(|()| None);
    };
    // Controllers that disagree may well be those of different clusters.
    let is_unanimous = deleting.len() == judges.len();
    let is_namesake = |other: &&Judge| other.title == judge.title || (other.is_values_file && judge.is_values_file);
    if !is_unanimous && judges.iter().filter(is_namesake).count() > 1 {
        let reason = format!("{} is defined more than once, at different versions", judge.title);
        return Err(Unknown::new(Cause::Ambiguous, reason));
    }
    let message = format!(
        "{found}, but {} is version {} and keeps only sets labelled {}. It would delete this set.",
        judge.title,
        build.version,
        build.demand(),
    );
    let remedy = "Bring the controller and the set to one version; `forecheck explain arc-controller-upgrade` has \
        the steps for an upgrade.";
    // In a cluster, the other half of an upgrade may be the next write.
    let is_in_files = context.install.is_in_files;
    let is_accepted = set.annotation(ACCEPT_DELETION) == set.version();
    let is_proven = is_in_files && is_unanimous && judge.is_certain && !is_accepted;
    Ok(Some(Finding::new(path, message, remedy).keyed((set.version(), &build.version)).doubt_if(!is_proven)))
}
