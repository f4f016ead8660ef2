//! Recognises what an object is, and parses it once for the rules that judge it.

use std::sync::Arc;

use super::arc::RunnerSet;
use super::codefresh::{self, Runtime};
use crate::facts::{Entry, Facts};
use crate::helm::Release;
use crate::model::{Kind, Object, Unknown, kind};

pub enum View {
    RunnerSet(RunnerSet),
    Runtime(Box<Runtime>),
}

/// Where an audit finds the objects that have a view: each kind in the versions to try, and a label selector.
pub const AUDITED: &[(&[&Kind], &str)] =
    &[(&[kind::RUNNER_SET], ""), (&[kind::SECRET], "owner=helm,status=deployed"), (&[kind::CONFIG_MAP], "")];

impl View {
    pub fn of_object(object: &Arc<Object>, facts: Facts<'_>) -> Result<Vec<Self>, Unknown> {
        let mut views = Vec::new();
        if object.is(kind::RUNNER_SET) {
            views.push(Self::RunnerSet(RunnerSet(object.clone())));
        }
        views.extend(codefresh::carriers::in_object(object, facts)?.into_iter().map(Self::runtime));
        Ok(views)
    }

    /// The views of a release as a whole.
    pub fn of_release(release: &Arc<Release>, facts: Facts<'_>) -> Result<Vec<Self>, Unknown> {
        Ok(codefresh::carriers::in_release(release, facts)?.into_iter().map(Self::runtime).collect())
    }

    fn runtime(runtime: Runtime) -> Self {
        Self::Runtime(Box::new(runtime))
    }

    /// Whether an object is judged early, at the Helm release that holds it, so that a denial leaves nothing.
    pub fn is_judged_in_release(entry: &Entry) -> bool {
        entry.reference.kind == kind::RUNNER_SET.name
    }

    /// The kind under which to look for the stored version of an object, if its verdict depends on that.
    pub fn updated_kind(object: &Object) -> Option<&'static Kind> {
        object.is(kind::RUNNER_SET).then_some(kind::RUNNER_SET)
    }

    /// The values key `forecheck.skip`, for a view of Helm values.
    pub fn skip_value(&self) -> Option<&serde_json::Value> {
        match self {
            Self::Runtime(runtime) => Some(runtime.shown("forecheck.skip")),
            _ => None,
        }
    }
}
