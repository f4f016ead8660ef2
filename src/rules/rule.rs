//! The shape of a rule.

use super::{Context, Outcome, View, addcluster, arc, argocd, codefresh, registry, release};
use crate::finding::Mode;

pub struct Rule {
    pub id: &'static str,
    pub mode: Mode,
    /// What it finds, in one line.
    pub summary: &'static str,
    /// What users see when nothing catches it.
    pub symptom: &'static str,
    pub cause: &'static str,
    /// The upstream versions that behave so.
    pub versions: &'static str,
    pub remedy: &'static str,
    /// A diff from a failing input (`-`) to a passing one (`+`). The tests run both sides.
    pub example: &'static str,
    pub check: Check,
}

/// Pairs each kind of check with the view that it takes.
macro_rules! checks {
    ($($(#[$doc:meta])* $check:ident => $view:ident($input:ty),)*) => {
        #[derive(Clone, Copy)]
        pub enum Check {
            $($(#[$doc])* $check(fn(&$input, &mut Context<'_>) -> Outcome),)*
        }

        impl Rule {
            pub fn judges(&self, view: &View) -> bool {
                matches!((self.check, view), $((Check::$check(_), View::$view(_)))|*)
            }

            /// Does nothing for a view that this rule does not judge.
            pub fn run(&self, view: &View, context: &mut Context<'_>) -> Outcome {
                match (self.check, view) {
                    $((Check::$check(check), View::$view(input)) => check(input, context),)*
                    _ => Ok(()),
                }
            }
        }
    };
}

checks! {
    RunnerSet => RunnerSet(arc::RunnerSet),
    /// Its findings can carry a repair. Only runner sets are ever mutated, and the mutating call does not read
    /// the lists under `spec.template`.
    RunnerSetRepair => RunnerSet(arc::RunnerSet),
    Controller => Controller(arc::ControllerDeployment),
    Application => Application(argocd::Application),
    Rollouts => Rollouts(argocd::Rollouts),
    ClusterSecret => ClusterSecret(argocd::ClusterSecret),
    Runtime => Runtime(codefresh::Runtime),
    AddCluster => AddCluster(addcluster::AddCluster),
    Trust => Trust(registry::Trust),
    Manifest => Manifest(release::Manifest),
}

impl Rule {
    pub fn can_repair(&self) -> bool {
        matches!(self.check, Check::RunnerSetRepair(_))
    }

    pub fn failing_example(&self) -> String {
        self.example_without('+')
    }

    pub fn passing_example(&self) -> String {
        self.example_without('-')
    }

    fn example_without(&self, marker: char) -> String {
        let lines = self.example.lines().filter(|line| !line.is_empty() && !line.starts_with(marker));
        lines.flat_map(|line| [line.get(1..).unwrap_or_default(), "\n"]).collect()
    }
}
