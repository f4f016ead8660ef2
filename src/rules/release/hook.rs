//! When Helm, or Argo CD in its place, creates an object.

use crate::k8s::Object;

/// In the order of time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// A hook of this weight, which has to finish before the next one is created.
    Before(i64),
    Main,
    After,
    /// A hook for another occasion, such as a test.
    Never,
}

impl Stage {
    pub fn of(object: &Object, is_upgrade: bool) -> Self {
        let (events, weight, [before, after]) = match object.annotation("argocd.argoproj.io/hook") {
            "" if is_upgrade => ("helm.sh/hook", "helm.sh/hook-weight", ["pre-upgrade", "post-upgrade"]),
            "" => ("helm.sh/hook", "helm.sh/hook-weight", ["pre-install", "post-install"]),
            "Sync" => return Self::Main,
            _ => ("argocd.argoproj.io/hook", "argocd.argoproj.io/sync-wave", ["PreSync", "PostSync"]),
        };
        let runs_on = |event| object.annotation(events).split(',').any(|it| it.trim() == event);
        match () {
            () if object.annotation(events).is_empty() => Self::Main,
            () if runs_on(before) => Self::Before(object.annotation(weight).parse().unwrap_or(0)),
            () if runs_on(after) => Self::After,
            () => Self::Never,
        }
    }
}
