//! `forecheck check`.

use std::collections::HashSet;
use std::io::{IsTerminal, Read};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{anyhow, bail};

use super::options::{self, ClusterOptions, JudgeOptions};
use crate::check::{self, Judge, Judged, Snapshots, fix, idle_rules};
use crate::collect::files;
use crate::formats::Version;
use crate::formats::json::tree::Budget;
use crate::formats::wording::count;
use crate::gitops as repository;
use crate::gitops::{BaseCopy, Input, Repository, Target, Tools};
use crate::input::root::Root;
use crate::input::{FileCache, Locator, Problem};
use crate::k8s::schema::{SchemaFolders, built_in};
use crate::report::{Coverage, Report, unless_reader_left};
use crate::source::Source;
use crate::world::{FactSource, Request};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, folders such as a repository's root, or - for standard input [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The namespace of objects that name none [default: the context's with --cluster, else "default"]
    #[arg(short, long, value_parser = options::namespace)]
    namespace: Option<String>,
    /// A file or folder whose objects count as present, but are not judged
    #[arg(long, value_name = "PATH")]
    with: Vec<PathBuf>,
    /// Count whatever is not in the input as absent, instead of unknown
    #[arg(long, conflicts_with = "cluster")]
    complete: bool,
    /// Ask the live cluster for whatever is not in the input
    #[arg(long)]
    cluster: bool,
    /// Ask a saved cluster for whatever is not in the input. With several clusters, name the one that each is of
    #[arg(long, value_name = "[CLUSTER=]FILE", conflicts_with_all = ["cluster", "complete"])]
    snapshot: Vec<String>,
    /// Report only what is new since this Git revision, which is also the previous version
    #[arg(long, value_name = "REV", overrides_with = "base")]
    base: Option<String>,
    /// The version of Kubernetes to judge for, such as 1.33 [default: any that is supported]
    #[arg(long, value_name = "VERSION", value_parser = kube_version, conflicts_with = "cluster")]
    kube_version: Option<Version>,
    /// A folder with JSON Schemas of custom resources, as GROUP/KIND_VERSION.json in lower case
    #[arg(long, value_name = "DIR", conflicts_with = "cluster")]
    schemas: Vec<PathBuf>,
    /// Also dry-run each object, and one pod of each workload, with your own permissions
    #[arg(long, requires = "cluster")]
    rehearse: bool,
    /// Write repairs to the files; from standard input, write the repaired stream to standard output
    #[arg(long)]
    fix: bool,
    /// A values file of one release. Several are merged in order, as Helm does; a chart's folder is rendered with them
    #[arg(short = 'f', long, value_name = "FILE")]
    values: Vec<PathBuf>,
    /// How long one run of kustomize or helm may take
    #[arg(long, value_name = "DURATION", default_value = "60s", value_parser = options::duration)]
    build_timeout: Duration,
    /// How long all builds together may take
    #[arg(long, value_name = "DURATION", default_value = "10m", value_parser = options::duration)]
    total_build_timeout: Duration,
    /// The version of the chart that a values file is for
    #[arg(long, value_name = "VERSION", value_parser = version)]
    chart_version: Option<Version>,
    #[command(flatten)]
    judge: JudgeOptions,
    #[command(flatten)]
    connection: ClusterOptions,
}

impl Arguments {
    fn fact_source(&self) -> FactSource {
        if self.cluster {
            FactSource::Cluster
        } else if self.complete {
            FactSource::CompleteFiles
        } else {
            FactSource::Files
        }
    }
}

fn version(text: &str) -> Result<Version, &'static str> {
    Version::parse_partial(text).ok_or("expected a version such as 0.30.0")
}

fn kube_version(text: &str) -> Result<Version, String> {
    let oldest = Version(1, *built_in::MINORS.start(), 0);
    let version = Version::parse_partial(text).filter(|version| version.0 == 1 && *version >= oldest);
    version.ok_or_else(|| format!("expected a version such as 1.{}, from 1.{} on", built_in::MINORS.end(), oldest.1))
}

pub async fn run(mut arguments: Arguments) -> anyhow::Result<ExitCode> {
    if arguments.paths.is_empty() && arguments.values.is_empty() {
        if std::io::stdin().is_terminal() {
            bail!("name a file or folder to check, or pipe objects in");
        }
        arguments.paths.push("-".into());
    }
    for path in arguments.paths.iter().chain(&arguments.with).chain(&arguments.values) {
        Root::check_named(path).map_err(|refusal| anyhow!("{} {refusal}, by a link", path.display()))?;
    }
    if let Some(folder) = arguments.schemas.iter().find(|folder| !folder.is_dir()) {
        bail!("--schemas takes a folder, and {} is none", folder.display());
    }
    let config = arguments.judge.config()?;
    let snapshots = Snapshots::read(&arguments.snapshot)?;
    let api = if arguments.cluster { Some(arguments.connection.reach().await?) } else { None };
    let namespace =
        arguments.namespace.as_deref().or(api.as_ref().map(|api| api.default_namespace())).unwrap_or("default");
    let request = Request {
        fact_source: arguments.fact_source(),
        is_rehearsal: arguments.rehearse,
        kube_version: arguments.kube_version,
        schema_folders: Arc::new(SchemaFolders::new(&arguments.schemas)),
        merges_later: true,
        ..Request::new(namespace)
    };
    let environment = std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.to_string_lossy().into_owned())));
    let options = files::Options {
        rules: &config.rules,
        declarations: &config.settings.preconditions,
        is_rehearsal: request.is_rehearsal,
        namespace: &request.namespace,
        is_complete: arguments.complete,
        chart_version: arguments.chart_version,
        environment: Arc::new(environment.collect()),
        growth: Budget::default(),
    };
    let cache = FileCache::new(&arguments.paths);
    let input = Input { paths: &arguments.paths, with: &arguments.with, values: &arguments.values };
    let Arguments { build_timeout, total_build_timeout, .. } = arguments;
    let target = api.clone().map_or(Target::Version(arguments.kube_version), Target::Cluster);
    let tools = Tools::new(&config.settings.allowed_hosts, build_timeout, total_build_timeout, target);
    let base = arguments.base.as_deref().map(|revision| BaseCopy::of(revision, &input, &tools)).transpose()?.flatten();
    let mut repository = repository::collect(&input, &options, &cache, &tools).await;
    tools.check()?;
    snapshots.check_names(&repository)?;

    let source = api.map_or_else(|| Source::offline(arguments.complete), Source::live);
    let judge = Judge { config: &config, request: &request, source: &source };
    let mut old = Report::default();
    let needed_hosts = tools.needed_hosts();
    if let Some(base) = &base {
        let options = files::Options { growth: Budget::default(), environment: options.environment.clone(), ..options };
        let cache = FileCache::new(base.input().paths);
        let mut previous = repository::collect(&base.input(), &options, &cache, &tools).await;
        tools.check()?;
        if !arguments.cluster {
            check::base::set_previous(&mut repository, &previous, &|text| base.renamed(text));
        }
        old = Report { problems: std::mem::take(&mut previous.problems), coverage: coverage(&mut previous), ..old };
        let mut all = judge.repository(&previous).await;
        snapshots.add_findings(&mut all, &previous, &judge).await;
        check::report(all, &previous, &mut Locator::new(&cache), &mut old);
    }
    let mut report = Report { problems: std::mem::take(&mut repository.problems), ..Report::default() };
    let has_snapshot = !arguments.snapshot.is_empty();
    let fact_source = if has_snapshot { FactSource::Cluster } else { request.fact_source };
    let idle = idle_rules(&config, &Request { fact_source, ..request.clone() });
    let compared = arguments.base.clone().filter(|_| base.is_some());
    report.coverage = Coverage { idle, needed_hosts, base: compared, ..coverage(&mut repository) };
    note_unused_input(&arguments, &repository, &mut report);

    let mut all: Vec<Judged<'_>> = judge.repository(&repository).await;
    let mut locator = Locator::new(&cache);
    if arguments.fix {
        let mut editable = repository.editable.clone();
        if all.iter().any(Judged::has_repairs) {
            let shared = repository.shared_files(&input, &options, &cache, &tools).await;
            editable.retain(|file| !shared.contains(file));
            tools.check()?;
        }
        fix::write(&mut all, &repository, &editable, &locator, &mut report)?;
        fix::add_consequences(&mut all, &judge).await;
        for unusable in report.problems.iter().filter_map(|problem| problem.unusable_input.as_deref()) {
            let copied = std::io::copy(&mut unusable.chain(std::io::stdin()), &mut std::io::stdout());
            unless_reader_left(copied.map(drop))?;
        }
    }
    snapshots.add_findings(&mut all, &repository, &judge).await;
    check::report(all, &repository, &mut locator, &mut report);
    if let Some(base) = &base {
        check::base::keep_new(&mut report, &old, &|text| base.renamed(text));
    }
    check::merge_causes(&mut report);
    let unreadable = request.schema_folders.failures().into_iter();
    report.problems.extend(unreadable.map(|(path, cause)| Problem::new(path.display(), cause)));
    let is_filter = arguments.fix && arguments.paths.iter().any(|path| path.as_os_str() == "-");
    arguments.judge.finish(&report, &config, is_filter)
}

/// Notes the input and the options that have no effect, so that "no findings" is not taken for more than it is.
fn note_unused_input(arguments: &Arguments, repository: &Repository, report: &mut Report) {
    let is_pipe_empty = repository.standard_input.as_ref().is_some_and(|file| file.text.trim().is_empty());
    report.lacks_input = is_pipe_empty || report.coverage.objects == 0;
    let mut note = |text: &str| report.notes.push(text.to_owned());
    if is_pipe_empty {
        note("standard input is empty. Did the command before the pipe fail?");
    } else if report.lacks_input && report.coverage.skipped.iter().any(|skipped| skipped.noun == "chart") {
        note("a chart is rendered only with values. Add `-f values.yaml`, or `-f /dev/null` for its defaults.");
    } else if report.lacks_input && report.problems.is_empty() && repository.gaps.is_empty() {
        note("no rule ran, because the input has no Kubernetes object and no values that forecheck knows.");
    }
    let names_cluster = arguments.connection.kubeconfig.is_some() || arguments.connection.context.is_some();
    if names_cluster && !arguments.cluster {
        note("forecheck did not ask a cluster, because --kubeconfig and --context need --cluster.");
    }
    let local = repository.local_clusters();
    if arguments.cluster && local > 1 {
        note(&format!(
            "the input is for {local} clusters. All were checked against the current kubeconfig context, so findings only \
             warn. Name the folder of just one."
        ));
    }
    if arguments.cluster && repository.clusters.iter().any(|cluster| cluster.is_remote) {
        note("what goes to another cluster than the kubeconfig's was judged without a cluster.");
    }
    if arguments.kube_version.is_some_and(|version| version.1 > *built_in::MINORS.end()) {
        let newest = built_in::MINORS.end();
        note(&format!("forecheck knows the APIs up to Kubernetes 1.{newest}, and nothing that was removed later."));
    }
    let has_values = repository
        .assemblies()
        .flat_map(|assembly| &assembly.install.documents)
        .any(|document| document.values().is_some());
    if arguments.chart_version.is_some() && !has_values {
        note("--chart-version has no effect: no file was recognised as the values of a chart that forecheck knows.");
    }
}

fn coverage(repository: &mut Repository) -> Coverage {
    Coverage {
        installs: repository.installs,
        objects: repository.assemblies().map(|assembly| assembly.size()).sum(),
        scope: count(repository.files, "file"),
        clusters: repository.clusters.iter().map(|cluster| cluster.name.clone()).collect(),
        skipped: std::mem::take(&mut repository.skipped),
        unbuilt: repository.gaps.iter().map(|gap| &gap.reason).collect::<HashSet<_>>().len(),
        ..Coverage::default()
    }
}
