use super::Trust;
use super::settings::Authority;
use crate::finding::Mode;
use crate::formats::x509;
use crate::rules::{Context, Docs, Outcome, Rule};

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
    let settings = trust.settings()?;
    let now = context.request.now;
    let has_current = settings.authorities.iter().filter_map(last_expiry).any(|expiry| expiry >= now);
    for authority in &settings.authorities {
        let Some(expiry) = last_expiry(authority).filter(|expiry| *expiry - now < NOTICE) else { continue };
        let dependent = settings
            .registries
            .iter()
            .find(|registry| registry.authority.as_ref().is_some_and(|own| own.field.path == authority.field.path));
        // During a rotation the old CA stays beside the new one.
        let is_spare = dependent.map_or(has_current, |registry| registry.is_skipped);
        let verb = if expiry < now { "expired" } else { "expires" };
        let message = format!("the CA's last certificate {verb} on {}", expiry.date());
        let finding = authority.field.finding(message, "Replace it with the registry's current CA.").keyed(expiry);
        context.report(finding.doubt_if(expiry >= now || is_spare || settings.is_doubtful || authority.is_doubtful));
    }
    Ok(())
}

fn last_expiry(authority: &Authority) -> Option<time::OffsetDateTime> {
    authority.certificates.iter().filter_map(|der| x509::validity(der)).map(|(_, not_after)| not_after).max()
}
