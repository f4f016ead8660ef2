//! Prints what `check` and `audit` found, and the rules themselves.

mod github;
mod json;
pub mod reference;
mod sarif;
mod text;

use std::collections::HashSet;
use std::io::{self, Write};

use crate::engine::{Report, Unchecked, Verdict};
use crate::finding::Action;
use crate::input::{Place, Problem};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Default)]
pub struct Results {
    pub findings: Vec<Entry>,
    pub unchecked: Vec<(Unchecked, Option<Place>)>,
    pub problems: Vec<Problem>,
    /// Advice for the reader, such as why a file was left alone.
    pub notes: Vec<String>,
    /// Whether a pipe delivered nothing, as when the command before it fails.
    pub is_pipe_empty: bool,
    /// What was looked at, as in "3 objects in 2 files".
    pub extent: String,
    /// What would settle the unchecked rules.
    pub hint: Option<&'static str>,
    /// The topics that findings have been about, by namespace.
    pub topics: HashSet<(String, String)>,
}

pub struct Entry {
    pub report: Report,
    pub place: Option<Place>,
    /// Whether its repair has been written to the file.
    pub is_fixed: bool,
}

impl Results {
    /// `places` has one place for each report, or none at all.
    pub fn add(&mut self, verdict: Verdict, places: Vec<Place>, object_place: Option<&Place>) {
        let mut places = places.into_iter();
        for (report, place) in verdict.reports.into_iter().map(|report| (report, places.next())) {
            if report
                .finding
                .topic
                .clone()
                .is_none_or(|topic| self.topics.insert((report.object.namespace.clone(), topic)))
            {
                self.findings.push(Entry { report, place, is_fixed: false });
            }
        }
        self.unchecked.extend(verdict.unchecked.into_iter().map(|gap| (gap, object_place.cloned())));
        for note in verdict.notes {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
    }

    pub fn exit_code(&self, is_strict: bool) -> u8 {
        let is_open = self.findings.iter().any(|entry| !entry.is_fixed) || !self.unchecked.is_empty();
        match () {
            () if !self.problems.is_empty() => 2,
            () if self.count(Action::Deny, false) > 0 || (is_strict && (is_open || self.is_pipe_empty)) => 1,
            () => 0,
        }
    }

    /// Problems go to standard error in every format. So does the report, if standard output is taken.
    pub fn print(&self, format: Format, is_stdout_taken: bool) -> io::Result<()> {
        let (mut output, choice): (Box<dyn Write>, _) = match is_stdout_taken {
            true => (Box::new(io::stderr()), anstream::AutoStream::choice(&io::stderr())),
            false => (Box::new(io::stdout()), anstream::AutoStream::choice(&io::stdout())),
        };
        for problem in &self.problems {
            writeln!(io::stderr(), "error: {problem}")?;
        }
        let mut output = io::BufWriter::new(&mut output);
        match format {
            Format::Text => text::write(self, choice != anstream::ColorChoice::Never, &mut output),
            Format::Json => json::write(self, &mut output),
            Format::Sarif => sarif::write(self, &mut output),
            Format::Github => github::write(self, &mut output),
        }?;
        output.flush()?;
        let mut unsaid =
            self.notes.iter().filter(|_| matches!(format, Format::Json | Format::Sarif) && !is_stdout_taken);
        unsaid.try_for_each(|note| writeln!(io::stderr(), "note: {note}"))
    }

    fn count(&self, action: Action, is_fixed: bool) -> usize {
        self.findings.iter().filter(|entry| entry.report.action == action && entry.is_fixed == is_fixed).count()
    }
}

impl Entry {
    /// What to do, or what was done.
    fn advice(&self) -> &str {
        let finding = &self.report.finding;
        finding.repair.as_ref().filter(|_| self.is_fixed).map_or(&finding.remedy, |repair| &repair.note)
    }

    /// The whole finding in one line, for formats that show no more.
    fn sentence(&self) -> String {
        let Report { object, finding, .. } = &self.report;
        format!("{object}, {}: {} {}", finding.path, finding.message, self.advice())
    }
}
