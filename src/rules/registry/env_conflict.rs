use super::Trust;
use super::tanzu::{AUTHORITY, SKIP};
use super::trust::TrustSource;
use crate::finding::Mode;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::wording::quote;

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
    for key in tanzu.keys().into_iter().filter(|_| tanzu.has_values()) {
        let Some(written) = tanzu.in_files(key).filter(|field| !field.value.is_empty()) else { continue };
        let is_flag = key.ends_with("_SKIP_TLS_VERIFY");
        let is_off = is_flag && written.value.eq_ignore_ascii_case("false");
        let same = format!("Export {key} with the file's value");
        let finding = match tanzu.environment.get(key).map(|variable| variable.value.as_str()) {
            None if (key == AUTHORITY || key == SKIP) && !is_off => written
                .finding(
                    "it is in the file alone, and the download of kapp-controller reads only the environment",
                    format!("{same} too."),
                )
                .doubt(),
            Some("") if !is_off => written.finding(
                "the variable of this name is set but empty, and blanks the value",
                format!("{same}, or unset it."),
            ),
            Some(value)
                if !value.is_empty()
                    && value != written.value.trim_end()
                    && !(is_flag && value.eq_ignore_ascii_case(&written.value)) =>
            {
                let values = if key.contains("_CA_") {
                    "another value".to_owned()
                } else {
                    format!("{} instead of {}", quote(value), written.quoted())
                };
                written.finding(
                    format_args!("the environment wins, with {values}"),
                    format!("{same}, or correct the file."),
                )
            }
            _ => continue,
        };
        context.report(finding);
    }
    Ok(())
}
