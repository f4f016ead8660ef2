//! When an install creates each of its objects, and whether the object stays.

use super::{Phase, Tool, apply};
use crate::k8s::Object;

const HELM_HOOK: &str = "helm.sh/hook";
const ARGO_CD_HOOK: &str = "argocd.argoproj.io/hook";

/// The steps of an install, in the order of time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// Where the objects of other installs count from.
    Before,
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
    /// Within the main step, Argo CD starts each wave once all objects of the earlier ones are healthy.
    pub wave: i64,
}

impl Timing {
    /// The timing of any object that is not a hook.
    pub fn main() -> Self {
        Self::at(vec![Step::Main])
    }

    pub fn at(steps: Vec<Step>) -> Self {
        Self { steps, is_deleted_on_success: false, wave: 0 }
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
            wave: 0,
        }
    }

    /// The timing of an object in a file that `tool` applies.
    pub fn in_files(object: &Object, tool: Tool) -> Self {
        match tool {
            Tool::Flux => {
                let says =
                    |name: &str, word| apply::lists(object, &format!("kustomize.toolkit.fluxcd.io/{name}"), word);
                let is_ignored = says("ssa", "Ignore") || says("reconcile", "disabled");
                let is_local = !matches!(object.annotation("config.kubernetes.io/local-config"), "" | "false");
                if is_ignored || is_local { Self::at(Vec::new()) } else { Self::main() }
            }
            Tool::ArgoCd => Self::under_argo_cd(object),
            // Whoever wrote Argo CD's hook annotation means Argo CD to apply it.
            Tool::Files if !object.annotation(ARGO_CD_HOOK).is_empty() => Self::under_argo_cd(object),
            Tool::Helm | Tool::Files | Tool::Unmarked => Self::under_helm(object, Phase::Create),
        }
    }

    /// Argo CD runs Helm's install and upgrade hooks alike at every sync, and deletes no hook before the sync has ended.
    fn under_argo_cd(object: &Object) -> Self {
        let (own, of_helm) = (object.annotation(ARGO_CD_HOOK), object.annotation(HELM_HOOK));
        let wave = ["argocd.argoproj.io/sync-wave", "helm.sh/hook-weight"];
        let wave = wave.iter().find_map(|name| object.annotation(name).parse().ok()).unwrap_or(0);
        let runs = |phase: &str, events: [&str; 2]| {
            if own.is_empty() { events.iter().any(|event| lists(of_helm, event)) } else { lists(own, phase) }
        };
        let runs_before = runs("PreSync", ["pre-install", "pre-upgrade"]);
        if (own.is_empty() && matches!(of_helm, "" | "crd-install")) || (lists(own, "Sync") && !runs_before) {
            return Self { wave, ..Self::main() };
        }
        // The hooks of one wave are applied together, with each kind before those that may need it.
        let turn = Turn { weight: wave, name: String::new() };
        Self::at(hook_steps(turn, runs_before, runs("PostSync", ["post-install", "post-upgrade"])))
    }

    pub fn is_applied(&self) -> bool {
        !self.steps.is_empty()
    }

    pub fn is_hook(&self) -> bool {
        !matches!(self.steps[..], [Step::Before | Step::Main])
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
