//! `-o sarif`, version 2.1.0.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Entry, Results, text};
use crate::finding::Action;
use crate::rules;

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_');

pub fn write(results: &Results, output: &mut impl Write) -> io::Result<()> {
    let rules = rules::all().map(|rule| {
        json!({
            "id": rule.id,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": rule.cause},
            "help": {"text": rule.remedy},
        })
    });
    let notification = |level, text: String| json!({"level": level, "message": {"text": text}});
    let problems = results.problems.iter().map(|problem| notification("error", problem.to_string()));
    let unchecked = text::unchecked_lines(results).into_iter().map(|line| notification("note", line));
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "forecheck", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>(),
            }},
            "invocations": [{
                "executionSuccessful": results.problems.is_empty(),
                "toolExecutionNotifications": problems.chain(unchecked).collect::<Value>(),
            }],
            "columnKind": "unicodeCodePoints",
            "results": results.findings.iter().map(result).collect::<Value>(),
        }],
    });
    writeln!(output, "{log:#}")
}

fn result(entry: &Entry) -> Value {
    let report = &entry.report;
    let mut location =
        json!({"logicalLocations": [{"fullyQualifiedName": report.object.to_string(), "kind": "resource"}]});
    if let Some(place) = &entry.place {
        let path = utf8_percent_encode(&place.file, ESCAPED_IN_PATH).to_string();
        let uri = if path.starts_with('/') { format!("file://{path}") } else { path };
        location["physicalLocation"] =
            json!({"artifactLocation": {"uri": uri}, "region": {"startLine": place.line, "startColumn": place.column}});
    }
    json!({
        "ruleId": report.rule,
        "ruleIndex": rules::all().position(|rule| rule.id == report.rule),
        "level": match report.action {
            Action::Deny => "error",
            Action::Warn => "warning",
            Action::Fix => "note",
        },
        "message": {"text": entry.sentence()},
        "locations": [location],
    })
}
