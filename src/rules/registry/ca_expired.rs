use super::Trust;
use super::settings::{Authority, Registry};
use crate::finding::Mode;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::x509;

pub fn rule() -> Rule {
    Rule::new("registry-ca-expired", Mode::Deny, &DOCS, check)
}

const DOCS: Docs = Docs {
    summary: "Every certificate of a CA has expired. Warns within 30 days.",
    symptom: "Pulls fail with \"x509: certificate has expired or is not yet valid\".",
    cause: "Go checks the dates of a trusted root too.",
    applies_to: "All versions.",
    remedy: "Replace it with the registry's current CA. A bundle may keep old certificates beside a current one.",
    example: "
 apiVersion: v1
 kind: ConfigMap
 metadata: {name: kapp-controller-config}
 data:
-  caCerts: <expired.crt>
+  caCerts: <ca.crt>
",
};

const NOTICE: time::Duration = time::Duration::days(30);

fn check(trust: &Trust, context: &mut Context<'_>) -> Outcome {
    let (settings, now) = (trust.settings()?, context.request.now);
    let expiry =
        |authority: &Authority| authority.certificates.iter().filter_map(|der| Some(x509::validity(der)?.1)).max();
    let has_current = settings.authorities.iter().any(|authority| expiry(authority).is_some_and(|last| last >= now));
    for authority in &settings.authorities {
        let Some(last) = expiry(authority).filter(|last| *last - now < NOTICE) else { continue };
        let relies_on_it =
            |it: &&Registry| it.authority.as_ref().is_some_and(|own| own.field.path == authority.field.path);
        // During a rotation the old CA stays beside the new one.
        let is_spare =
            settings.registries.iter().find(relies_on_it).map_or(has_current, |registry| registry.is_skipped);
        let message =
            format!("its last certificate {} on {}", if last < now { "expired" } else { "expires" }, last.date());
        let finding = authority.field.finding(message, "Replace it with the registry's current CA.");
        context.report(finding.doubt_if(last >= now || is_spare || settings.is_doubtful));
    }
    Ok(())
}
