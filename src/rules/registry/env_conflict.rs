use super::Trust;
use super::settings::Field;
use super::tanzu::{AUTHORITY, SKIP};
use super::trust::TrustSource;
use crate::finding::{Finding, Mode};
use crate::formats::wording::quote;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("registry-env-conflict", Mode::Deny, &DOCS, check)
}

const DOCS: Docs = Docs {
    summary: "The environment and the Tanzu CLI's config file disagree. Warns when the CA or the skip flag is in the \
        file alone.",
    symptom: "\"unable to install kapp-controller to bootstrap cluster\", though the file has the right CA.",
    cause: "A variable beats the file, even an empty one. And the step that downloads kapp-controller reads the CA \
        and the skip flag from the environment only.",
    applies_to: "Read in tanzu-framework v0.29.0 (TKG 2.2) and kapp-controller v0.53; later versions may differ. Only \
        `forecheck check` sees this, in the environment that it runs in.",
    remedy: "Export the same values that the file holds, and run `forecheck check` in the shell from which you run \
        `tanzu`.",
    example: "
-# export TKG_CUSTOM_IMAGE_REPOSITORY_SKIP_TLS_VERIFY=false
+# export TKG_CUSTOM_IMAGE_REPOSITORY_SKIP_TLS_VERIFY=true
 TKG_CUSTOM_IMAGE_REPOSITORY: harbor.example.test/tkg
 TKG_CUSTOM_IMAGE_REPOSITORY_SKIP_TLS_VERIFY: true
",
};

fn check(trust: &Trust, context: &mut Context<'_>) -> Outcome {
    let TrustSource::Tanzu(tanzu) = &trust.source else { return Ok(()) };
    if !tanzu.has_values() {
        return Ok(());
    }
    for key in tanzu.keys() {
        let Some(written) = tanzu.in_files(key).filter(|field| !field.value.is_empty()) else { continue };
        let exported = tanzu.environment.get(key).map(|variable| variable.value.as_str());
        context.report_all(conflict(key, written, exported));
    }
    Ok(())
}

fn conflict(key: &str, written: &Field, exported: Option<&str>) -> Option<Finding> {
    let is_flag = key.ends_with("_SKIP_TLS_VERIFY");
    let is_default = is_flag && written.value.eq_ignore_ascii_case("false");
    let export_same = format!("Export {key} with the file's value");
    match exported {
        None | Some("") if is_default => None,
        None if key == AUTHORITY || key == SKIP => {
            let message =
                format!("{key} is only in the file, and the download of kapp-controller reads only the environment");
            Some(written.finding(message, format!("{export_same} too.")).doubt())
        }
        None => None,
        Some("") => {
            let message = format!("{key} is exported but empty, which blanks the file's value");
            Some(written.finding(message, format!("{export_same}, or unset it.")))
        }
        Some(value) if value.trim_end() == written.value.trim_end() => None,
        Some(value) if is_flag && value.eq_ignore_ascii_case(&written.value) => None,
        Some(value) => {
            let message = if key.contains("_CA_") {
                format!("{key} is exported with another value, which replaces the file's")
            } else {
                format!("{key} is exported as {}, which replaces the file's {}", quote(value), written.quoted())
            };
            Some(written.finding(message, format!("{export_same}, or correct the file.")))
        }
    }
}
