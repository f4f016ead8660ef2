//! Whatever users write in a name or a value, every report shows it as text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use super::*;
use crate::collect::files::{Skipped, TEMPLATE};
use crate::finding::Finding;
use crate::formats::json::Path;
use crate::input::File;
use crate::install::{Part, Subject, Tool};
use crate::k8s::{ObjectKey, kind};
use crate::unknown::Unknown;

const PIECES: &[&str] = &[
    "\n",
    "\r",
    "\t",
    "\u{1b}[2J",
    "\u{7}",
    "\u{7f}",
    "\u{85}",
    "\u{9b}",
    "\u{2028}",
    "\u{202e}",
    "\u{2066}",
    " ",
    "::",
    "::error::x",
    "#",
    "##[error]",
    "##vso[task]",
    "[",
    "](1)",
    "{",
    "{0}",
    "}",
    "%0A",
    ",",
    "\"",
    "\\",
    "é",
    "a",
];
const TOKENS: &[&str] = &["", " ghp_hush5678", "/glpat-12345678.hush", "xgithub_pat_1234567890_1234567890hush"];

fn odd_text() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..8).prop_map(|pieces| pieces.concat())
}

/// Returns a report that has `text` in every place that users' text can reach.
fn report_with(text: &str, file_name: &str) -> Report {
    let subject = Subject::Object(ObjectKey::new(kind::SECRET, text, text));
    let finding = Finding::new(Path::default().key(text), text, text);
    let source = format!("a: {text}");
    let file = File::of_bytes(file_name.to_owned(), None, false, source.into_bytes()).unwrap();
    let place = file.place_of_line(1);
    let entry = |place| Entry {
        position: 0,
        decision: Decision {
            rule: "arc-name".into(),
            withheld: None,
            action: Action::Deny,
            part: Part::Whole,
            subject: subject.clone(),
            is_private: false,
            finding: finding.clone(),
        },
        place,
        owner: Some(Owner::new(Tool::Helm, text, text)),
        clusters: vec![text.to_owned()],
        is_fixed: false,
    };
    Report {
        findings: vec![entry(place), entry(None)],
        unchecked: vec![(Unchecked::entirely(subject.clone(), Unknown::because(text)), None)],
        problems: vec![Problem::new(file_name, text)],
        notes: vec![text.to_owned()],
        coverage: Coverage {
            scope: text.to_owned(),
            clusters: vec![text.to_owned()],
            skipped: vec![Skipped::new(file_name, TEMPLATE, text)],
            ..Coverage::default()
        },
        ..Report::default()
    }
}

/// Returns standard output and standard error.
fn printed(report: &Report, format: Format) -> (String, String) {
    let mut output = Vec::new();
    let mut errors = Vec::new();
    report.write(format, &RuleSet::default(), false, &mut output).unwrap();
    report.write_problems(&mut errors).unwrap();
    report.write_notes(&mut errors).unwrap();
    (String::from_utf8(output).unwrap(), String::from_utf8(errors).unwrap())
}

fn assert_is_inert(text: &str, allowed_commands: usize) {
    let is_active = |character: char| {
        (character.is_control() && character != '\n') || ['\u{2028}', '\u{202e}', '\u{2066}'].contains(&character)
    };
    assert!(!text.contains(is_active), "{text:?}");
    assert!(!text.contains("##[") && !text.contains("##vso[") && !text.contains("hush"), "{text:?}");
    assert_eq!(text.lines().filter(|line| line.trim_start().starts_with("::")).count(), allowed_commands, "{text:?}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn text_stays_text(before in odd_text(), token in prop::sample::select(TOKENS), after in odd_text(), file in odd_text()) {
        let report = report_with(&format!("{before}{token}{after}"), &file);

        let (text, errors) = printed(&report, Format::Text);
        assert_is_inert(&text, 0);
        assert_is_inert(&errors, 0);
        assert_eq!(errors.lines().count(), 2);

        // There are two findings, a problem, a gap, a note and the summary.
        let (commands, _) = printed(&report, Format::Github);
        assert_is_inert(&commands, 8);
        assert_eq!(commands.lines().count(), 8);

        let (json, _) = printed(&report, Format::Json);
        assert_is_inert(&json, 0);
        assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["findings"][0]["file"], file);

        let (sarif, _) = printed(&report, Format::Sarif);
        assert_is_inert(&sarif, 0);
        let sarif: Value = serde_json::from_str(&sarif).unwrap();
        let message = sarif["runs"][0]["results"][0]["message"]["text"].as_str().unwrap();
        assert!(!message.replace("{{", "").replace("}}", "").contains(['{', '}']) && !message.contains("]("));

        // Admission's denials and warnings, Events and the log all show this line.
        let line = report.findings[0].decision.line();
        assert_is_inert(&line, 0);
        assert!(!line.contains('\n'));
    }
}
