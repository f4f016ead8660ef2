//! When an install creates each of its objects, and whether the object stays.

use super::Phase;
use crate::k8s::Object;

const HELM_HOOK: &str = "helm.sh/hook";
const ARGO_CD_HOOK: &str = "argocd.argoproj.io/hook";

/// The steps of an install, in the order of time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    PreHook(Turn),
    Main,
    PostHook(Turn),
    /// All hooks have finished, and those that are deleted on success are gone.
    Done,
}

/// A hook's place among those of its event. Helm runs them one by one: by weight, then by name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn {
    weight: i64,
    name: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timing {
    /// The steps that create the object. A hook for another occasion, such as a test, has none.
    pub steps: Vec<Step>,
    /// Whether Helm deletes it once all hooks of its event have succeeded.
    pub is_deleted_on_success: bool,
}

impl Timing {
    /// The timing of any object that is not a hook.
    pub fn main() -> Self {
        Self { steps: vec![Step::Main], is_deleted_on_success: false }
    }

    /// The timing that Helm reads from the object's annotations. It knows nothing of Argo CD's.
    pub fn under_helm(object: &Object, phase: Phase) -> Self {
        match object.annotation(HELM_HOOK) {
            "" => Self::main(),
            events => Self::of_helm_hook(object, events, phase),
        }
    }

    /// `events` is a list with commas, in which Helm ignores case.
    pub fn of_helm_hook(hook: &Object, events: &str, phase: Phase) -> Self {
        let (pre, post) = match phase {
            Phase::Create | Phase::Running => ("pre-install", "post-install"),
            Phase::Upgrade => ("pre-upgrade", "post-upgrade"),
            Phase::Rollback => ("pre-rollback", "post-rollback"),
        };
        let weight = hook.annotation("helm.sh/hook-weight").parse().unwrap_or(0);
        let turn = Turn { weight, name: hook.name().to_owned() };
        Self {
            steps: hook_steps(turn, lists(events, pre), lists(events, post)),
            is_deleted_on_success: lists(hook.annotation("helm.sh/hook-delete-policy"), "hook-succeeded"),
        }
    }

    /// The timing of an object in a file. Whoever wrote Argo CD's hook annotation means Argo CD to apply it.
    pub fn in_files(object: &Object) -> Self {
        let events = object.annotation(ARGO_CD_HOOK);
        if events.is_empty() {
            return Self::under_helm(object, Phase::Create);
        }
        if lists(events, "Sync") && !lists(events, "PreSync") {
            return Self::main();
        }
        // Argo CD applies the hooks of one wave together, and deletes none before the sync has ended.
        let wave = object.annotation("argocd.argoproj.io/sync-wave").parse().unwrap_or(0);
        let turn = Turn { weight: wave, name: String::new() };
        let steps = hook_steps(turn, lists(events, "PreSync"), lists(events, "PostSync"));
        Self { steps, is_deleted_on_success: false }
    }

    pub fn is_applied(&self) -> bool {
        !self.steps.is_empty()
    }

    pub fn is_hook(&self) -> bool {
        self.steps != [Step::Main]
    }

    /// Whether the object has been created by `step`, and not been deleted since.
    pub fn exists_at(&self, step: &Step) -> bool {
        let is_same_event = |created: &Step| std::mem::discriminant(created) == std::mem::discriminant(step);
        self.steps.iter().any(|created| created <= step && (!self.is_deleted_on_success || is_same_event(created)))
    }

    /// Whether any step up to `step` has created it.
    pub fn is_created_by(&self, step: &Step) -> bool {
        self.steps.iter().any(|created| created <= step)
    }
}

fn hook_steps(turn: Turn, runs_before: bool, runs_after: bool) -> Vec<Step> {
    let mut steps = Vec::new();
    if runs_before {
        steps.push(Step::PreHook(turn.clone()));
    }
    if runs_after {
        steps.push(Step::PostHook(turn));
    }
    steps
}

fn lists(annotation: &str, word: &str) -> bool {
    annotation.split(',').any(|listed| listed.trim().eq_ignore_ascii_case(word))
}
