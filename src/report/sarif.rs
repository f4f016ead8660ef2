//! `-o sarif`, version 2.1.0.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Entry, Report, text, write_json};
use crate::finding::Action;
use crate::formats::wording::one_line;
use crate::rules::RuleSet;

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_');

pub fn write(report: &Report, rules: &RuleSet, output: &mut impl Write) -> io::Result<()> {
    let descriptions = rules.iter().map(|rule| {
        json!({
            "id": rule.id,
            "shortDescription": message(rule.docs.summary),
            "fullDescription": message(rule.docs.cause),
            "help": message(rule.docs.remedy),
        })
    });
    let notification = |level, text: String| json!({"level": level, "message": message(&text)});
    let problems = report.problems.iter().map(|problem| notification("error", problem.to_string()));
    let unchecked = text::unchecked_lines(report)
        .into_iter()
        .map(|(line, is_entire)| notification(if is_entire { "warning" } else { "note" }, line))
        .chain(report.coverage.omissions().into_iter().map(|line| notification("note", line)));
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "forecheck", "version": env!("CARGO_PKG_VERSION"), "rules": descriptions.collect::<Value>(),
            }},
            "invocations": [{
                // Code scanning drops every result of a run that is not successful.
                "executionSuccessful": true,
                "toolExecutionNotifications": problems.chain(unchecked).collect::<Value>(),
            }],
            "columnKind": "unicodeCodePoints",
            "results": report.findings.iter().map(|entry| result(entry, rules)).collect::<Value>(),
        }],
    });
    write_json(output, &log)
}

/// In a SARIF message, `{0}` is a placeholder (section 3.11.5) and `[text](target)` is a link (section 3.11.6).
fn message(text: &str) -> Value {
    json!({"text": one_line(text).replace('{', "{{").replace('}', "}}").replace("](", "] (")})
}

fn result(entry: &Entry, rules: &RuleSet) -> Value {
    let decision = &entry.decision;
    let mut location = json!({"logicalLocations": [{"fullyQualifiedName": one_line(&decision.subject.to_string()), "kind": "resource"}]});
    if let Some(place) = &entry.place {
        let path = utf8_percent_encode(&place.file, ESCAPED_IN_PATH).to_string();
        let uri = if path.starts_with('/') { format!("file://{path}") } else { path };
        location["physicalLocation"] =
            json!({"artifactLocation": {"uri": uri}, "region": {"startLine": place.line, "startColumn": place.column}});
    }
    json!({
        "ruleId": decision.rule,
        "ruleIndex": rules.iter().position(|rule| rule.id == decision.rule),
        "level": match decision.action {
            Action::Deny => "error",
            Action::Warn => "warning",
            Action::Fix => "note",
        },
        "message": message(&entry.sentence()),
        "locations": [location],
    })
}
