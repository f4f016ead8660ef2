use std::collections::HashSet;

use super::Trust;
use super::tanzu::File;
use super::trust::TrustSource;
use crate::finding::{Finding, Mode, SourceLine};
use crate::formats::json::Path;
use crate::formats::yaml;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("registry-config-syntax", Mode::Deny, &DOCS, check)
}

const DOCS: Docs = Docs {
    summary: "A syntax error that makes the Tanzu CLI's config file unreadable.",
    symptom: "The CLI stops with \"mapping values are not allowed in this context\" or \"could not find expected \
        ':'\", and blames the wrong line.",
    cause: "The vendor's own article writes `KEY:\"value\"`, with no space after the colon. That, a line in shell \
        syntax, or a key written twice spoils the whole file.",
    applies_to: "Read in tanzu-framework v0.29.0 (TKG 2.2) and kapp-controller v0.53; later versions may differ.",
    remedy: "Write `KEY: value`, one to a line, each key once.",
    example: r#"
-TKG_CUSTOM_IMAGE_REPOSITORY:"harbor.example.test/tkg"
+TKG_CUSTOM_IMAGE_REPOSITORY: "harbor.example.test/tkg"
 CLUSTER_PLAN: dev
"#,
};

fn check(trust: &Trust, context: &mut Context<'_>) -> Outcome {
    let TrustSource::Tanzu(tanzu) = &trust.source else { return Ok(()) };
    for file in tanzu.files.iter().filter(|file| file.is_reported) {
        context.report_all(mistakes(file));
    }
    Ok(())
}

fn mistakes(file: &File) -> Vec<Finding> {
    let at = |number, key: &str, message: &str, remedy: &str| {
        let message = format!("line {number} {message}, so the CLI cannot read this file.");
        let line = SourceLine { file: file.name.clone(), number };
        Finding::new(Path::default().key(key), message, remedy).on_line(Some(line))
    };
    let (mut findings, mut seen) = (Vec::new(), HashSet::new());
    for (key, field) in &file.fields {
        if !seen.insert(field.path.to_string()) {
            let number = field.line.as_ref().map_or(1, |line| line.number);
            findings.push(at(number, key, "repeats a key", "Keep one of the two."));
        }
    }
    if !file.fields.is_empty() {
        return findings;
    }
    // A parser reports where it gave up, which is seldom where the mistake is.
    for (line, number) in file.text.lines().zip(1..) {
        let line = line.strip_prefix("export ").unwrap_or(line).trim_end();
        let (key, rest) =
            line.split_at(line.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(line.len()));
        if !key.contains('_') {
            continue;
        }
        let (message, remedy) = match rest.as_bytes() {
            [b':', next, ..] if !next.is_ascii_whitespace() => {
                ("has no space after the colon", "Put a space there, and no full stop after the value.")
            }
            [b'=', ..] => ("is in shell syntax", "Write it as KEY: value."),
            [b':', .., b'"' | b'\'', b'.'] => ("has a full stop after the closing quote", "Remove it."),
            _ => continue,
        };
        findings.push(at(number, key, message, remedy));
    }
    if let Some(error) = yaml::values(&file.text).err().filter(|_| findings.is_empty()) {
        findings.push(at(
            error.line,
            "syntax",
            &format!("is not valid YAML ({})", error.cause),
            "Write each value on one line, as KEY: value.",
        ));
    }
    findings
}
