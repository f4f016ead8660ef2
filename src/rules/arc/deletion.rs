//! A runner set that stays terminating, because its controller cannot clean up after it.

use super::controller::Controller;
use super::controller_access::missing_permissions;
use super::{RUNNER_SET, RunnerSet};
use crate::finding::Finding;
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::install::Phase;
use crate::model::secrets::Found;
use crate::rules::{Context, Input, Objects, Outcome, Trigger, View};
use crate::unknown::Unknown;

const FINALIZER: &str = "autoscalingrunnerset.actions.github.com/finalizer";

pub struct TerminatingSet(RunnerSet);

impl View for TerminatingSet {
    fn triggers() -> Vec<Trigger> {
        vec![Trigger::Object(Objects::of(RUNNER_SET).terminating())]
    }

    fn of(input: Input<'_>, _: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        input.wrapped(|set| Self(RunnerSet::new(set)))
    }
}

/// A set whose controller can work is only waiting for its runners' jobs.
pub fn check(TerminatingSet(set): &TerminatingSet, context: &mut Context<'_>) -> Outcome {
    if context.install.phase != Phase::Running
        || !set.at("metadata.finalizers").items().iter().any(|it| it == FINALIZER)
    {
        return Ok(());
    }
    let (namespace, secret) = (set.namespace(), set.at("spec.githubConfigSecret").text());
    let controllers: Vec<_> =
        Controller::covering(namespace, context)?.into_iter().filter(Controller::is_running).collect();
    let (cause, way_out) = match controllers.first() {
        None => ("no running controller watches its namespace".to_owned(), "Install or start the controller again"),
        Some(controller) if !missing_permissions(controller, set, context)?.is_empty() => (
            format!("{controller} has lost its permissions in namespace {namespace}"),
            "Apply the Role and RoleBinding from `forecheck explain arc-controller-access` again",
        ),
        _ if set["spec"]["vaultConfig"].is_null()
            && matches!(context.world.secret(namespace, secret)?, Found::Missing) =>
        {
            (format!("its Secret {} is gone", quote(secret)), "Create that Secret again")
        }
        _ => return Ok(()),
    };
    let remedy = format!(
        "{way_out}, and ARC finishes the deletion. Removing the finalizer would leave the scale set at GitHub."
    );
    context.report(
        Finding::new("metadata.finalizers", format!("the set stays terminating, because {cause}."), remedy).doubt(),
    );
    Ok(())
}
