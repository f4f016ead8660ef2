//! `-o markdown`: a summary for a pull request.

use std::io::{self, Write};

use super::{Entry, Report, text};
use crate::finding::Action;
use crate::formats::wording::{count, one_line};

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_BYTES_OF_FINDINGS: usize = 40_000;

pub fn write(report: &Report, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "**forecheck:** {}", plain(&report.coverage.headline()))?;
    let of_action = |action| -> Vec<String> {
        report.findings.iter().filter(|entry| entry.decision.action == action).map(item).collect()
    };
    let lines = |lines: Vec<String>| lines.iter().map(|line| plain(line)).collect::<Vec<_>>();
    let sections = [
        ("Errors", lines(report.problems.iter().map(ToString::to_string).collect())),
        ("Denials", of_action(Action::Deny)),
        ("Warnings", of_action(Action::Warn)),
        ("Repairs", of_action(Action::Fix)),
    ];
    let mut room = MAX_BYTES_OF_FINDINGS;
    for (title, items) in sections.iter().filter(|(_, items)| !items.is_empty()) {
        writeln!(output, "\n### {title}\n")?;
        for (position, item) in items.iter().enumerate() {
            let Some(rest) = room.checked_sub(item.len()) else {
                writeln!(output, "- The text output has {}.", count(items.len() - position, "other"))?;
                break;
            };
            room = rest;
            writeln!(output, "- {item}")?;
        }
    }
    let unchecked = text::unchecked_lines(report).into_iter().map(|(line, _)| line).collect();
    let omissions = lines([unchecked, report.notes.clone(), report.coverage.omissions()].concat());
    if !omissions.is_empty() {
        writeln!(output, "\n<details><summary>What was not judged</summary>\n")?;
        omissions.iter().try_for_each(|line| writeln!(output, "- {line}"))?;
        writeln!(output, "\n</details>")?;
    }
    writeln!(output, "\n{}", plain(&text::summary(report)))
}

fn item(entry: &Entry) -> String {
    let place = entry.place.as_ref().map(|place| format!("**{}:{}** ", plain(&place.file), place.line));
    format!("{}`{}` {}", place.unwrap_or_default(), entry.decision.rule, plain(&entry.sentence()))
}

/// Users' text makes no markup, link or mention. An empty comment keeps GitHub from seeing one in what is escaped.
fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for character in one_line(text).chars() {
        match character {
            '<' => escaped += "&lt;",
            '&' => escaped += "&amp;",
            '@' | '#' => escaped.extend(['\\', character].into_iter().chain("<!---->".chars())),
            '\\' | '`' | '*' | '_' | '[' | ']' | '>' | '|' | '~' | '$' | '!' => escaped.extend(['\\', character]),
            '/' if escaped.ends_with(':') => escaped += "<!---->/",
            '.' if escaped.ends_with("www") => escaped += "<!---->.",
            _ => escaped.push(character),
        }
    }
    escaped
}
