//! Findings as a compiler would print them.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use super::{Coverage, Entry, Report, write_line};
use crate::engine::Unchecked;
use crate::finding::Action;
use crate::formats::wording::{count, in_lines, list, one_line};
use crate::install::{Subject, Tool};
use crate::unknown::Cause;

const MAX_REASONS: usize = 12;
const INCOMPLETE_INPUT: &str =
    "add those objects with --with, ask the cluster with --cluster, or count them as absent with --complete";

pub fn write(report: &Report, is_coloured: bool, output: &mut impl Write) -> io::Result<()> {
    let renderer = if is_coloured { Renderer::styled() } else { Renderer::plain() };
    write_line(output, report.coverage.headline())?;
    writeln!(output)?;
    let mut namespace = None;
    for entry in &report.findings {
        let current = entry.decision.subject.namespace();
        // An audit has no files, and comes sorted by namespace.
        let is_in_files =
            entry.place.is_some() || matches!(&entry.decision.subject, Subject::Install(it) if it.tool == Tool::Files);
        if !is_in_files && namespace.replace(current) != Some(current) {
            let heading = if current.is_empty() { "the whole cluster" } else { &format!("namespace {current}") };
            write_line(output, format_args!("== {heading} =="))?;
            writeln!(output)?;
        }
        writeln!(output, "{}\n", render(entry, &renderer))?;
    }
    write_unchecked(report, output)?;
    report.write_notes(output)?;
    report.coverage.omissions().iter().try_for_each(|line| write_line(output, line))?;
    write_line(output, summary(report))
}

fn render(entry: &Entry, renderer: &Renderer) -> String {
    let decision = &entry.decision;
    let level = match decision.action {
        Action::Deny => Level::ERROR,
        Action::Warn => Level::WARNING,
        Action::Fix => Level::NOTE.with_name(if entry.is_fixed { "fixed" } else { "repair" }),
    };
    let mut group = annotate_snippets::Group::with_title(
        level.primary_title(one_line(&decision.finding.message)).id(&*decision.rule),
    );
    if let Some(place) = &entry.place {
        let file = one_line(&place.file);
        group = match &place.excerpt {
            Some(excerpt) => {
                let underline = AnnotationKind::Primary.span(excerpt.underlined.clone());
                group.element(Snippet::source(&excerpt.text).line_start(place.line).path(file).annotation(underline))
            }
            None => group.element(Origin::path(file).line(place.line).char_column(place.column)),
        };
    }
    let owner = match (&decision.subject, &entry.owner) {
        (Subject::Object(_), Some(owner)) => format!(" of {owner}"),
        _ => String::new(),
    };
    let path = &decision.finding.location.path;
    let path = if path.segments().is_empty() { String::new() } else { format!(", {path}") };
    let field = one_line(&format!("{}{owner}{path}{}", decision.subject, entry.in_clusters()));
    group = group
        .element(Level::NOTE.with_name("in").message(field))
        .element(Level::HELP.message(in_lines(&entry.advice())));
    renderer.render(&[group])
}

/// Returns one "could not check" line for each reason, in the order in which the reasons came up, and whether it is
/// about something that no rule has seen, such as a failed build.
pub(super) fn unchecked_lines(report: &Report) -> Vec<(String, bool)> {
    let mut reasons = Vec::new();
    let mut rules_by_reason = HashMap::<&str, Vec<&str>>::new();
    // What no rule has seen matters most, so it is not crowded out.
    let (entire, partial): (Vec<_>, Vec<_>) = report
        .unchecked
        .iter()
        .filter(|(gap, _)| gap.unknown.cause != Cause::NotForTenants)
        .partition(|(gap, _)| gap.rule == Unchecked::ALL_RULES);
    for (gap, _) in entire.into_iter().chain(partial) {
        let reason = gap.unknown.reason.as_str();
        let rules = rules_by_reason.entry(reason).or_default();
        if rules.is_empty() {
            reasons.push((reason, gap.rule == Unchecked::ALL_RULES));
        }
        let rule = if gap.rule == Unchecked::ALL_RULES { "some objects" } else { &gap.rule };
        if !rules.contains(&rule) {
            rules.push(rule);
        }
    }
    let mut lines = Vec::new();
    for (reason, is_entire) in reasons.iter().take(MAX_REASONS) {
        lines.push((format!("could not check {}: {reason}", list(&rules_by_reason[reason])), *is_entire));
    }
    if let Some((_, is_entire)) = reasons.get(MAX_REASONS) {
        lines.push((format!("and {} more; `-o json` lists them all", reasons.len() - MAX_REASONS), *is_entire));
    }
    let closed = report.unchecked.iter().filter(|(gap, _)| gap.unknown.cause == Cause::NotForTenants);
    let closed: BTreeSet<_> = closed.filter_map(|(gap, _)| gap.unknown.reason.split([':', ',']).next()).collect();
    if !closed.is_empty() {
        lines.push((format!("could not check what your account may not read: {}", list(closed)), false));
    }
    lines
}

fn write_unchecked(report: &Report, output: &mut impl Write) -> io::Result<()> {
    if report.unchecked.is_empty() {
        return Ok(());
    }
    unchecked_lines(report).iter().try_for_each(|(line, _)| write_line(output, line))?;
    if report.unchecked.iter().any(|(gap, _)| gap.unknown.cause == Cause::NotInInput) {
        writeln!(output, "help: {INCOMPLETE_INPUT}")?;
    }
    writeln!(output)
}

pub(super) fn summary(report: &Report) -> String {
    let counts = [
        (report.count(Action::Deny, false), "denial", ""),
        (report.count(Action::Warn, false), "warning", ""),
        (report.count(Action::Fix, false), "repair", " pending"),
        (report.count(Action::Fix, true), "repair", " made"),
        (report.unchecked.len(), "check", " not made"),
        (report.problems.len(), "error", ""),
    ];
    let mut parts = Vec::new();
    for (number, noun, state) in counts {
        if number > 0 {
            parts.push(count(number, noun) + state);
        }
    }
    let Coverage { objects, base, .. } = &report.coverage;
    let outcome = match (parts.is_empty(), base) {
        (true, _) if *objects == 0 => "nothing was judged".to_owned(),
        (true, None) => "no findings".to_owned(),
        (true, Some(base)) => format!("nothing new since {base}"),
        (false, None) => parts.join(", "),
        (false, Some(base)) => format!("{} since {base}", parts.join(", ")),
    };
    format!("Checked {}: {outcome}.", report.coverage.judged())
}
