//! `-o json`.

use std::io::{self, Write};

use serde::Serialize;

use super::Report;
use crate::input::Place;

#[derive(Serialize)]
struct Output<'a> {
    findings: Vec<Finding<'a>>,
    unchecked: Vec<Unchecked<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<Error<'a>>,
}

#[derive(Serialize)]
struct Finding<'a> {
    rule: &'a str,
    action: &'a str,
    object: String,
    namespace: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    install: Option<String>,
    path: String,
    message: &'a str,
    remedy: &'a str,
    #[serde(flatten)]
    place: Option<Line<'a>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    fixed: bool,
}

#[derive(Serialize)]
struct Unchecked<'a> {
    rule: &'a str,
    object: String,
    reason: &'a str,
    #[serde(flatten)]
    place: Option<Line<'a>>,
}

#[derive(Serialize)]
struct Error<'a> {
    file: &'a str,
    line: Option<usize>,
    message: &'a str,
}

#[derive(Serialize)]
struct Line<'a> {
    file: &'a str,
    line: usize,
}

fn line(place: Option<&Place>) -> Option<Line<'_>> {
    place.map(|place| Line { file: &place.file, line: place.line })
}

pub fn write(report: &Report, output: &mut impl Write) -> io::Result<()> {
    let findings = report.findings.iter().map(|entry| Finding {
        rule: &entry.decision.rule,
        action: entry.decision.action.name(),
        object: entry.decision.subject.to_string(),
        namespace: entry.decision.subject.namespace(),
        install: entry.owner.as_ref().map(ToString::to_string),
        path: entry.decision.finding.location.path.to_string(),
        message: &entry.decision.finding.message,
        remedy: entry.advice(),
        place: line(entry.place.as_ref()),
        fixed: entry.is_fixed,
    });
    let unchecked = report.unchecked.iter().map(|(gap, place)| Unchecked {
        rule: &gap.rule,
        object: gap.subject.to_string(),
        reason: &gap.unknown.reason,
        place: line(place.as_ref()),
    });
    let errors = report.problems.iter().map(|problem| Error {
        file: &problem.file,
        line: problem.line,
        message: &problem.cause,
    });
    let all = Output { findings: findings.collect(), unchecked: unchecked.collect(), errors: errors.collect() };
    serde_json::to_writer_pretty(&mut *output, &all)?;
    writeln!(output)
}
