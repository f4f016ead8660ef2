//! `-o json`.

use std::io::{self, Write};

use serde::Serialize;

use super::{Report, write_json};
use crate::formats::wording::mask_tokens;
use crate::input::Place;

#[derive(Serialize)]
struct Output<'a> {
    findings: Vec<Finding<'a>>,
    unchecked: Vec<Unchecked<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<Error<'a>>,
    coverage: Coverage<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Coverage<'a> {
    installs: usize,
    objects: usize,
    clusters: Vec<Masked>,
    skipped: Vec<Skipped<'a>>,
    rules_not_run: Vec<IdleRules<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    needed_hosts: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    old_findings: Option<usize>,
}

#[derive(Serialize)]
struct Skipped<'a> {
    file: &'a str,
    kind: &'a str,
    reason: Masked,
}

#[derive(Serialize)]
struct IdleRules<'a> {
    rules: &'a [String],
    need: &'a str,
}

#[derive(Serialize)]
struct Finding<'a> {
    rule: &'a str,
    action: &'a str,
    object: Masked,
    namespace: Masked,
    #[serde(skip_serializing_if = "Option::is_none")]
    install: Option<Masked>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    clusters: Vec<Masked>,
    path: Masked,
    message: Masked,
    remedy: Masked,
    #[serde(flatten)]
    place: Option<Line<'a>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    fixed: bool,
}

#[derive(Serialize)]
struct Unchecked<'a> {
    rule: &'a str,
    object: Masked,
    reason: Masked,
    #[serde(flatten)]
    place: Option<Line<'a>>,
}

#[derive(Serialize)]
struct Error<'a> {
    file: &'a str,
    line: Option<usize>,
    message: Masked,
}

#[derive(Serialize)]
struct Line<'a> {
    file: &'a str,
    line: usize,
}

/// Text that may come from users, without the tokens in it.
#[derive(Serialize)]
struct Masked(String);

fn masked(text: impl ToString) -> Masked {
    Masked(mask_tokens(&text.to_string()))
}

fn line(place: Option<&Place>) -> Option<Line<'_>> {
    place.map(|place| Line { file: &place.file, line: place.line })
}

fn coverage(coverage: &super::Coverage) -> Coverage<'_> {
    let skipped = coverage.skipped.iter();
    Coverage {
        installs: coverage.installs,
        objects: coverage.objects,
        clusters: coverage.clusters.iter().map(masked).collect(),
        skipped: skipped.map(|one| Skipped { file: &one.file, kind: one.noun, reason: masked(&one.reason) }).collect(),
        rules_not_run: coverage.idle.iter().map(|idle| IdleRules { rules: &idle.rules, need: idle.need }).collect(),
        needed_hosts: &coverage.needed_hosts,
        old_findings: coverage.base.as_ref().map(|_| coverage.old_findings),
    }
}

pub fn write(report: &Report, output: &mut impl Write) -> io::Result<()> {
    let findings = report.findings.iter().map(|entry| Finding {
        rule: &entry.decision.rule,
        action: entry.decision.action.name(),
        object: masked(&entry.decision.subject),
        namespace: masked(entry.decision.subject.namespace()),
        install: entry.owner.as_ref().map(masked),
        clusters: entry.clusters.iter().map(masked).collect(),
        path: masked(&entry.decision.finding.location.path),
        message: masked(&entry.decision.finding.message),
        remedy: masked(entry.advice()),
        place: line(entry.place.as_ref()),
        fixed: entry.is_fixed,
    });
    let unchecked = report.unchecked.iter().map(|(gap, place)| Unchecked {
        rule: &gap.rule,
        object: masked(&gap.subject),
        reason: masked(&gap.unknown.reason),
        place: line(place.as_ref()),
    });
    let errors = report.problems.iter().map(|problem| Error {
        file: &problem.file,
        line: problem.line,
        message: masked(&problem.cause),
    });
    let coverage = coverage(&report.coverage);
    let all =
        Output { findings: findings.collect(), unchecked: unchecked.collect(), errors: errors.collect(), coverage };
    write_json(output, &all)
}
