//! `forecheck check`.

use std::io::{IsTerminal, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::SystemTime;

use anyhow::bail;
use tokio::time::Instant;

use super::options::{self, ClusterOptions, JudgeOptions};
use crate::engine::{Engine, Previous, Subject, Task, Verdict};
use crate::finding::Action;
use crate::formats::Version;
use crate::input::fix::{self, Change};
use crate::input::{Defaults, File, Input, Item, Locator, Problem};
use crate::report::Results;
use crate::review::review;
use crate::rules::codefresh::carriers::VALUES_FILE;
use crate::source::Source;
use crate::wording::{count, list};
use crate::world::Request;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, folders, or - for standard input [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The namespace of objects that name none [default: the context's with --cluster, else "default"]
    #[arg(short, long, value_parser = options::namespace)]
    namespace: Option<String>,
    /// More objects that count as present, but are not judged
    #[arg(long, value_name = "PATH")]
    with: Vec<PathBuf>,
    /// Take whatever is not in the input as absent, instead of unknown
    #[arg(long, conflicts_with = "cluster")]
    complete: bool,
    /// Ask the live cluster for whatever is not in the input
    #[arg(long)]
    cluster: bool,
    /// Write repairs to the files; from standard input, write the repaired stream to standard output
    #[arg(long)]
    fix: bool,
    /// The version of the gitops-runtime chart that a values file is for
    #[arg(long, value_name = "VERSION", value_parser = version)]
    chart_version: Option<Version>,
    #[command(flatten)]
    judge: JudgeOptions,
    #[command(flatten)]
    connection: ClusterOptions,
}

fn version(text: &str) -> Result<Version, &'static str> {
    Version::parse(text).or_else(|| Version::parse(&format!("{text}.0"))).ok_or("expected a version such as 0.30.0")
}

pub async fn run(mut arguments: Arguments) -> anyhow::Result<ExitCode> {
    if arguments.paths.is_empty() {
        if std::io::stdin().is_terminal() {
            bail!("name a file or folder to check, or pipe objects in");
        }
        arguments.paths.push("-".into());
    }
    let config = arguments.judge.config()?;
    let api = if arguments.cluster { Some(arguments.connection.reach().await?) } else { None };
    let namespace =
        arguments.namespace.as_deref().or(api.as_ref().map(|api| api.default_namespace())).unwrap_or("default");
    let defaults = Defaults { namespace: namespace.to_owned(), chart_version: arguments.chart_version };
    let mut input = Input::read(&arguments.paths, &arguments.with, &defaults);

    let mut results =
        Results { extent: extent(&input), problems: std::mem::take(&mut input.problems), ..Results::default() };
    if !arguments.cluster && !arguments.complete {
        results.hint = Some(
            "add those objects with --with, ask the cluster with --cluster, or count them as absent with --complete",
        );
    }
    note_idle_input(&arguments, &input, &mut results);
    let request = Request { namespace: defaults.namespace, received: Some(SystemTime::now()), ..Request::default() };
    let check = Check {
        engine: Engine { config: &config, request: &request, files: Some(&input.objects) },
        input: &input,
        source: api.map_or_else(|| Source::offline(arguments.complete), Source::visiting),
        previous: if arguments.cluster { Previous::Stored } else { Previous::None },
        is_cluster_known: arguments.cluster || arguments.complete,
        started: Instant::now(),
    };
    for (file, items) in &input.files {
        let first = results.findings.len();
        let changes = check.file(file, items, &mut results).await;
        if arguments.fix && write_repairs(file, &changes, &mut results)? {
            results.findings[first..].iter_mut().for_each(|entry| entry.is_fixed = entry.report.action == Action::Fix);
        }
    }
    for unusable in results.problems.iter().filter_map(|it| it.unusable_input.as_deref()).filter(|_| arguments.fix) {
        super::unless_reader_left(
            std::io::copy(&mut unusable.chain(std::io::stdin()), &mut std::io::stdout()).map(drop),
        )?;
    }
    let is_filter = arguments.fix && arguments.paths.iter().any(|path| path.as_os_str() == "-");
    arguments.judge.finish(&results, is_filter)
}

/// Says what was given but has no effect, lest "no findings" be taken for more than it is.
fn note_idle_input(arguments: &Arguments, input: &Input, results: &mut Results) {
    results.is_pipe_empty = input.files.iter().any(|(file, _)| file.path.is_none() && file.text.trim().is_empty());
    let names_cluster = arguments.connection.kubeconfig.is_some() || arguments.connection.context.is_some();
    let has_values = || input.objects.entries().iter().any(|entry| entry.reference.kind == VALUES_FILE);
    let notes = [
        (results.is_pipe_empty, "standard input is empty. Did the command before the pipe fail?"),
        (names_cluster && !arguments.cluster, "no cluster was asked: --kubeconfig and --context need --cluster."),
        (
            arguments.chart_version.is_some() && !has_values(),
            "--chart-version has no effect: no file was recognised as a Codefresh runtime's values.",
        ),
    ];
    results.notes.extend(notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned()));
}

struct Check<'a> {
    engine: Engine<'a>,
    input: &'a Input,
    source: Source,
    previous: Previous,
    is_cluster_known: bool,
    started: Instant,
}

impl Check<'_> {
    /// Adds the file's findings to `results`, and returns its repairs.
    async fn file(&self, file: &File, items: &[Item], results: &mut Results) -> Vec<Change> {
        let (locator, mut changes) = (Locator::new(file), Vec::new());
        for item in items {
            let object = self.input.objects.entries()[item.position].read();
            let verdict = match Subject::new(object.clone(), self.previous.clone())
                .map(|it| it.in_stream(self.is_cluster_known))
            {
                Ok(subject) => {
                    review(self.engine, &subject, Task::RepairAndJudge, &self.source, options::window(self.started))
                        .await
                }
                Err(unknown) => Verdict::unreadable(object.reference(), unknown),
            };
            let repairs = verdict.reports.iter().filter(|report| report.action == Action::Fix);
            let edits: Vec<_> =
                repairs.filter_map(|it| it.finding.repair.as_ref()).flat_map(|it| it.edits.clone()).collect();
            changes.extend(
                item.bytes.first().filter(|_| !edits.is_empty()).map(|bytes| Change { bytes: bytes.clone(), edits }),
            );
            let places = locator.places(item, &object, verdict.reports.iter().map(|report| &report.finding));
            results.add(verdict, places, Some(&locator.start_of(item)));
        }
        changes
    }
}

/// Returns whether the repairs were written. Standard input is passed on whole even if they were not.
fn write_repairs(file: &File, changes: &[Change], results: &mut Results) -> anyhow::Result<bool> {
    let edited = if changes.is_empty() { None } else { fix::rewrite(&file.text, changes) };
    if edited.is_none() && !changes.is_empty() {
        let cause = "an anchor, a syntax error or its layout is in the way";
        results.notes.push(format!(
            "{} was left alone: it cannot be edited safely, since {cause}. Repair it by hand.",
            file.name
        ));
    }
    let encode = |text: &str| file.encoding.encode(text);
    match (&file.path, &edited) {
        (None, _) => {
            super::unless_reader_left(std::io::stdout().write_all(&encode(edited.as_ref().unwrap_or(&file.text))))?
        }
        (Some(path), Some(edited)) => {
            if let Err(error) = fix::replace(path, &encode(&file.text), &encode(edited)) {
                results
                    .problems
                    .push(Problem::new(&file.name, format_args!("left alone, since it cannot be rewritten: {error}")));
                return Ok(false);
            }
        }
        (Some(_), None) => {}
    }
    Ok(edited.is_some())
}

fn extent(input: &Input) -> String {
    let objects = input.files.iter().map(|(_, items)| items.len()).sum();
    let skipped =
        [(input.unrelated_files, "unrelated file"), (input.templates, "template"), (input.patches, "patch file")];
    let skipped: Vec<_> =
        skipped.iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(*number, noun)).collect();
    let skipped = if skipped.is_empty() { String::new() } else { format!(" (skipped {})", list(skipped)) };
    format!("{} in {}{skipped}", count(objects, "object"), count(input.files.len(), "file"))
}
