//! Prints what `check` and `audit` found, and the rules themselves.

mod coverage;
mod github;
mod json;
mod markdown;
pub mod policy;
pub mod reference;
mod sarif;
#[cfg(test)]
mod tests;
mod text;

use std::borrow::{Borrow, BorrowMut};
use std::fmt::Display;
use std::io::{self, Write};

pub use self::coverage::{Coverage, IdleRules};
use anyhow::Context as _;

use crate::engine::{Decision, Unchecked, Verdict};
use crate::finding::Action;
use crate::formats::wording::{escape_controls_in_json, list, one_line};
use crate::input::{Place, Problem};
use crate::install::Owner;
use crate::rules::RuleSet;
use crate::unknown::Cause;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people, with the source line of each finding
    Text,
    /// For scripts
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// A summary for a pull request
    Markdown,
}

/// All that one run of `check` or `audit` has found.
#[derive(Default)]
pub struct Report {
    pub findings: Vec<Entry>,
    pub unchecked: Vec<(Unchecked, Option<Place>)>,
    pub problems: Vec<Problem>,
    /// Advice for the reader, such as why a file was left alone.
    pub notes: Vec<String>,
    /// Whether no rule had anything to judge, or a pipe delivered nothing, as when the command before it fails.
    pub lacks_input: bool,
    pub coverage: Coverage,
}

pub struct Entry {
    pub decision: Decision,
    pub place: Option<Place>,
    /// The release, Application or Kustomization that the object belongs to.
    pub owner: Option<Owner>,
    /// The clusters that have it, if the input is for more than one.
    pub clusters: Vec<String>,
    /// Whether its repair has been written to the file.
    pub is_fixed: bool,
    /// Its place in the order of the input.
    pub position: usize,
}

impl Borrow<Decision> for Entry {
    fn borrow(&self) -> &Decision {
        &self.decision
    }
}

impl BorrowMut<Decision> for Entry {
    fn borrow_mut(&mut self) -> &mut Decision {
        &mut self.decision
    }
}

impl Report {
    /// Adds a verdict on live objects, which have no place in a file.
    pub fn add_live(&mut self, verdict: Verdict, owner: Option<&Owner>) {
        let owner = owner.filter(|owner| owner.is_named());
        for decision in verdict.decisions {
            self.findings.push(Entry { owner: owner.cloned(), ..Entry::new(decision) });
        }
        self.unchecked.extend(verdict.unchecked.into_iter().map(|gap| (gap, None)));
        self.add_notes(verdict.notes);
    }

    pub fn add_notes(&mut self, notes: Vec<String>) {
        for note in notes {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
    }

    pub fn exit_code(&self, is_strict: bool) -> u8 {
        let has_gap = self.unchecked.iter().any(|(gap, _)| gap.unknown.cause != Cause::NotForTenants);
        let is_open = self.findings.iter().any(|entry| !entry.is_fixed) || has_gap;
        let fails_strict = is_strict && (is_open || self.lacks_input);
        if !self.problems.is_empty() {
            return 2;
        }
        u8::from(self.count(Action::Deny, false) > 0 || fails_strict)
    }

    /// Problems go to standard error in every format. So does the report, if standard output is taken.
    pub fn print(&self, format: Format, rules: &RuleSet, is_stdout_taken: bool) -> io::Result<()> {
        self.write_problems(&mut io::stderr())?;
        let (output, choice): (Box<dyn Write>, _) = if is_stdout_taken {
            (Box::new(io::stderr()), anstream::AutoStream::choice(&io::stderr()))
        } else {
            (Box::new(io::stdout()), anstream::AutoStream::choice(&io::stdout()))
        };
        let mut output = io::BufWriter::new(output);
        self.write(format, rules, choice != anstream::ColorChoice::Never, &mut output)?;
        output.flush()?;
        // JSON and SARIF go to programs, so their notes go to standard error, unless the report itself is there.
        if matches!(format, Format::Json | Format::Sarif) && !is_stdout_taken {
            self.write_notes(&mut io::stderr())?;
        }
        Ok(())
    }

    pub fn write(&self, format: Format, rules: &RuleSet, is_coloured: bool, output: &mut impl Write) -> io::Result<()> {
        match format {
            Format::Text => text::write(self, is_coloured, output),
            Format::Json => json::write(self, output),
            Format::Sarif => sarif::write(self, rules, output),
            Format::Github => github::write(self, output),
            Format::Markdown => markdown::write(self, output),
        }
    }

    fn write_problems(&self, output: &mut impl Write) -> io::Result<()> {
        self.problems.iter().try_for_each(|problem| write_line(output, format_args!("error: {problem}")))
    }

    fn write_notes(&self, output: &mut impl Write) -> io::Result<()> {
        self.notes.iter().try_for_each(|note| write_line(output, format_args!("note: {note}")))
    }

    fn count(&self, action: Action, is_fixed: bool) -> usize {
        self.findings.iter().filter(|entry| entry.decision.action == action && entry.is_fixed == is_fixed).count()
    }
}

/// Writes one line of plain output, whatever `text` holds.
pub fn write_line(output: &mut impl Write, text: impl Display) -> io::Result<()> {
    writeln!(output, "{}", one_line(&text.to_string()))
}

/// A reader such as `head` may stop early, which is not an error.
pub fn unless_reader_left(written: io::Result<()>) -> anyhow::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}

/// Writes JSON that is also safe to show in a terminal or a CI log.
fn write_json(output: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    writeln!(output, "{}", escape_controls_in_json(&serde_json::to_string_pretty(value)?))
}

impl Entry {
    pub fn new(decision: Decision) -> Self {
        Self { decision, place: None, owner: None, clusters: Vec::new(), is_fixed: false, position: 0 }
    }

    /// As in " (cluster prod)", or nothing.
    fn in_clusters(&self) -> String {
        match &self.clusters[..] {
            [] => String::new(),
            [first, ..] if first.starts_with("cluster") => format!(" (in {})", list(&self.clusters)),
            [only] => format!(" (cluster {only})"),
            all => format!(" (clusters {})", list(all)),
        }
    }

    /// Returns the remedy or, once the repair is written, its note.
    fn advice(&self) -> String {
        let finding = &self.decision.finding;
        let advice = finding.repair.as_ref().filter(|_| self.is_fixed).map_or(&finding.remedy, |repair| &repair.note);
        format!("{advice}{}", self.decision.withheld_note())
    }

    /// The whole finding in one line, for formats that show no more.
    fn sentence(&self) -> String {
        let Decision { subject, finding, .. } = &self.decision;
        format!("{subject}, {}{}: {} {}", finding.location.path, self.in_clusters(), finding.message, self.advice())
    }
}
