//! `-o github`: workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use super::{Report, text};
use crate::finding::Action;
use crate::formats::wording::{escape_controls, one_line};

pub fn write(report: &Report, output: &mut impl Write) -> io::Result<()> {
    for entry in &report.findings {
        let level = match entry.decision.action {
            Action::Deny => "error",
            Action::Warn => "warning",
            Action::Fix => "notice",
        };
        write!(output, "::{level} ")?;
        if let Some(place) = &entry.place {
            write!(output, "file={},line={},col={},", property(&place.file), place.line, place.column)?;
        }
        writeln!(output, "title={}::{}", entry.decision.rule, data(&entry.sentence()))?;
    }
    for problem in &report.problems {
        writeln!(
            output,
            "::error file={},line={}::{}",
            property(&problem.file),
            problem.line.unwrap_or(1),
            data(&problem.cause)
        )?;
    }
    for (line, is_entire) in text::unchecked_lines(report) {
        writeln!(output, "::{} title=forecheck::{}", if is_entire { "warning" } else { "notice" }, data(&line))?;
    }
    let lines = [report.notes.clone(), report.coverage.omissions()].concat();
    for line in lines.iter().chain([&text::summary(report)]) {
        writeln!(output, "::notice title=forecheck::{}", data(line))?;
    }
    Ok(())
}

/// Escapes a command's message, so that a value in a file cannot start a workflow command of its own.
fn data(text: &str) -> String {
    one_line(text).replace('%', "%25")
}

/// Escapes a file name in the way that the runner undoes, so that the annotation finds its file.
fn property(text: &str) -> String {
    let encoded = text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    escape_controls(&encoded).replace(':', "%3A").replace(',', "%2C")
}
