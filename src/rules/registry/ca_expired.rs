use super::Trust;
use crate::model::Mode;
use crate::rules::{Check, Context, Outcome, Rule};
use crate::x509;

pub const RULE: Rule = Rule {
    id: "registry-ca-expired",
    mode: Mode::Deny,
    summary: "Every certificate of a CA has expired. Warns within 30 days.",
    symptom: "Pulls fail with \"x509: certificate has expired or is not yet valid\".",
    cause: "Go checks the dates of a trusted root too.",
    versions: "All versions.",
    remedy: "Replace it with the registry's current CA. A bundle may keep old certificates beside a current one.",
    example: "
 apiVersion: v1
 kind: ConfigMap
 metadata: {name: kapp-controller-config}
 data:
-  caCerts: <expired.crt>
+  caCerts: <ca.crt>
",
    check: Check::Trust(check),
};

const NOTICE: time::Duration = time::Duration::days(30);

fn check(trust: &Trust, context: &mut Context<'_>) -> Outcome {
    let (settings, now) = (trust.settings(context)?, context.request.now());
    for authority in &settings.authorities {
        let last = authority.certificates().iter().filter_map(|der| x509::expiry(der)).max();
        if let Some(last) = last.filter(|last| *last - now < NOTICE) {
            let message =
                format!("its last certificate {} on {}", if last < now { "expired" } else { "expires" }, last.date());
            context.report(
                authority
                    .field
                    .finding(message, "Replace it with the registry's current CA.")
                    .doubt_if(last >= now || settings.is_doubtful),
            );
        }
    }
    Ok(())
}
