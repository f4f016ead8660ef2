//! What becomes of a finding. This is the only place that decides to deny.

use crate::finding::{Action, Basis, Finding, Mode};

#[derive(Clone, Copy)]
pub struct Circumstances {
    pub mode: Mode,
    pub is_dry_run: bool,
    pub is_rollback: bool,
    /// Whether the previous version had the finding too, or may have had it.
    pub is_old: bool,
    /// Whether the deployer's answer to a denial would leave things worse than the write does.
    pub would_harm: bool,
    /// Whether the install may be applied otherwise than it is judged.
    pub is_in_doubt: bool,
    pub warn_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Enforcement {
    pub action: Action,
    /// What would have been done without `warnOnly`.
    pub withheld: Option<Action>,
}

/// Decides on a finding that has not been repaired.
pub fn enforce(finding: &Finding, circumstances: Circumstances) -> Enforcement {
    let action = if is_denied(finding, circumstances) { Action::Deny } else { Action::Warn };
    if !circumstances.warn_only {
        return Enforcement { action, withheld: None };
    }
    let withheld = match action {
        _ if circumstances.mode == Mode::Fix && finding.repair.is_some() => Some(Action::Fix),
        Action::Deny => Some(Action::Deny),
        Action::Fix | Action::Warn => None,
    };
    Enforcement { action: Action::Warn, withheld }
}

pub fn is_denied(finding: &Finding, circumstances: Circumstances) -> bool {
    let does_mode_deny = match circumstances.mode {
        Mode::Deny => true,
        Mode::Fix => finding.repair.as_ref().is_none_or(|repair| repair.is_essential),
        Mode::Warn | Mode::Off => false,
    };
    let is_proven = match finding.basis {
        Basis::Proof => true,
        Basis::Absence => !circumstances.is_dry_run,
        Basis::Doubt | Basis::Awaited => false,
    };
    let Circumstances { is_rollback, is_old, would_harm, is_in_doubt, .. } = circumstances;
    does_mode_deny && is_proven && !(is_rollback || is_old || would_harm || is_in_doubt)
}

/// Why the occasion spares a finding that would else be denied. Harm and doubt come with reasons of their own.
pub fn reason_to_warn(finding: &Finding, circumstances: Circumstances) -> Option<&'static str> {
    let plain = Circumstances { is_dry_run: false, is_rollback: false, is_old: false, ..circumstances };
    match circumstances {
        _ if is_denied(finding, circumstances) || !is_denied(finding, plain) => None,
        Circumstances { is_rollback: true, .. } => Some("a rollback is never denied"),
        Circumstances { is_old: true, .. } => Some("the previous version may have had it too"),
        _ => Some("a dry run has stored none of the earlier objects"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: Circumstances = Circumstances {
        mode: Mode::Deny,
        is_dry_run: false,
        is_rollback: false,
        is_old: false,
        would_harm: false,
        is_in_doubt: false,
        warn_only: false,
    };

    fn proof() -> Finding {
        Finding::new("spec", "The field is wrong.", "Correct it.")
    }

    #[test]
    fn only_a_new_and_proven_finding_is_denied() {
        let dry_run = Circumstances { is_dry_run: true, ..PLAIN };
        let fix = Circumstances { mode: Mode::Fix, ..PLAIN };
        for (row, (finding, circumstances, expected)) in [
            (proof(), PLAIN, Action::Deny),
            (proof(), dry_run, Action::Deny),
            (proof().absence(), PLAIN, Action::Deny),
            (proof().absence(), dry_run, Action::Warn),
            (proof().doubt(), PLAIN, Action::Warn),
            (proof().at_most(Basis::Awaited), PLAIN, Action::Warn),
            (proof(), Circumstances { mode: Mode::Warn, ..PLAIN }, Action::Warn),
            (proof(), Circumstances { is_rollback: true, ..PLAIN }, Action::Warn),
            (proof(), Circumstances { is_old: true, ..PLAIN }, Action::Warn),
            (proof(), Circumstances { would_harm: true, ..PLAIN }, Action::Warn),
            (proof(), Circumstances { is_in_doubt: true, ..PLAIN }, Action::Warn),
            (proof(), fix, Action::Deny),
            (proof().needs_repair(Vec::new(), ""), fix, Action::Deny),
            (proof().offers_repair(Vec::new(), ""), fix, Action::Warn),
            (proof().offers_repair(Vec::new(), ""), PLAIN, Action::Deny),
        ]
        .into_iter()
        .enumerate()
        {
            assert_eq!(enforce(&finding, circumstances), Enforcement { action: expected, withheld: None }, "row {row}");
        }
    }

    #[test]
    fn warn_only_says_what_it_withholds() {
        let warn_only = Circumstances { warn_only: true, ..PLAIN };
        let withheld = |finding: Finding, circumstances| {
            let enforcement = enforce(&finding, circumstances);
            assert_eq!(enforcement.action, Action::Warn);
            enforcement.withheld
        };
        assert_eq!(withheld(proof(), warn_only), Some(Action::Deny));
        assert_eq!(withheld(proof().doubt(), warn_only), None);
        let repairable = proof().offers_repair(Vec::new(), "");
        assert_eq!(withheld(repairable, Circumstances { mode: Mode::Fix, ..warn_only }), Some(Action::Fix));
    }
}
