//! Prints what `check` and `audit` found, and the rules themselves.

mod github;
mod json;
pub mod reference;
mod sarif;
mod text;

use std::io::{self, Write};

use crate::engine::{Decision, Unchecked, Verdict};
use crate::finding::Action;
use crate::input::{Place, Problem};
use crate::install::Owner;
use crate::rules::RuleSet;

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
}

/// All that one run of `check` or `audit` has found.
#[derive(Default)]
pub struct Report {
    pub findings: Vec<Entry>,
    pub unchecked: Vec<(Unchecked, Option<Place>)>,
    pub problems: Vec<Problem>,
    /// Advice for the reader, such as why a file was left alone.
    pub notes: Vec<String>,
    /// Whether a pipe delivered nothing, as when the command before it fails.
    pub is_pipe_empty: bool,
    /// What was looked at, as in "3 objects in 2 files".
    pub coverage: String,
}

pub struct Entry {
    pub decision: Decision,
    pub place: Option<Place>,
    /// The release, Application or Kustomization that a live object belongs to.
    pub owner: Option<Owner>,
    /// Whether its repair has been written to the file.
    pub is_fixed: bool,
}

impl Report {
    /// Adds a verdict on live objects, which have no place in a file.
    pub fn add_live(&mut self, verdict: Verdict, owner: Option<&Owner>) {
        let owner = owner.filter(|owner| owner.is_named());
        for decision in verdict.decisions {
            self.findings.push(Entry { decision, place: None, owner: owner.cloned(), is_fixed: false });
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
        let is_open = self.findings.iter().any(|entry| !entry.is_fixed) || !self.unchecked.is_empty();
        let fails_strict = is_strict && (is_open || self.is_pipe_empty);
        if !self.problems.is_empty() {
            return 2;
        }
        u8::from(self.count(Action::Deny, false) > 0 || fails_strict)
    }

    /// Problems go to standard error in every format. So does the report, if standard output is taken.
    pub fn print(&self, format: Format, rules: &RuleSet, is_stdout_taken: bool) -> io::Result<()> {
        let (mut output, choice): (Box<dyn Write>, _) = if is_stdout_taken {
            (Box::new(io::stderr()), anstream::AutoStream::choice(&io::stderr()))
        } else {
            (Box::new(io::stdout()), anstream::AutoStream::choice(&io::stdout()))
        };
        for problem in &self.problems {
            writeln!(io::stderr(), "error: {problem}")?;
        }
        let mut output = io::BufWriter::new(&mut output);
        match format {
            Format::Text => text::write(self, choice != anstream::ColorChoice::Never, &mut output),
            Format::Json => json::write(self, &mut output),
            Format::Sarif => sarif::write(self, rules, &mut output),
            Format::Github => github::write(self, &mut output),
        }?;
        output.flush()?;
        // JSON and SARIF have no place for notes.
        if matches!(format, Format::Json | Format::Sarif) && !is_stdout_taken {
            for note in &self.notes {
                writeln!(io::stderr(), "note: {note}")?;
            }
        }
        Ok(())
    }

    fn count(&self, action: Action, is_fixed: bool) -> usize {
        self.findings.iter().filter(|entry| entry.decision.action == action && entry.is_fixed == is_fixed).count()
    }
}

impl Entry {
    /// Returns the remedy or, once the repair is written, its note.
    fn advice(&self) -> &str {
        let finding = &self.decision.finding;
        finding.repair.as_ref().filter(|_| self.is_fixed).map_or(&finding.remedy, |repair| &repair.note)
    }

    /// The whole finding in one line, for formats that show no more.
    fn sentence(&self) -> String {
        let Decision { subject, finding, .. } = &self.decision;
        format!("{subject}, {}: {} {}", finding.location.path, finding.message, self.advice())
    }
}
