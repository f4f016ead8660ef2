//! `forecheck audit`.

use std::process::ExitCode;
use std::time::Duration;

use anyhow::bail;
use futures_util::{StreamExt, stream};
use http::StatusCode;
use indicatif::ProgressBar;
use tokio::time::Instant;

use super::options::{self, ClusterOptions, JudgeOptions};
use super::publish::Publisher;
use crate::check::idle_rules;
use crate::collect::cluster::{List, LiveInstalls, by_namespace};
use crate::engine::{Engine, Task, Verdict};
use crate::formats::wording::{count, quote};
use crate::install::storage::{self, STORAGE_KINDS};
use crate::install::{Install, Phase, Release, Subject};
use crate::k8s::{Kind, Object, ObjectKey, kind};
use crate::report::policy::Results;
use crate::report::{Coverage, Report};
use crate::review::{Allowance, RequestPool, Review};
use crate::source::{Api, Source, api};
use crate::unknown::{Cause, Unknown};
use crate::world::{Audience, Request, World};

const CONCURRENT_REVIEWS: usize = 4;
const DISCOVERY_TIME: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Arguments {
    /// Audit only this namespace [default: all]
    #[arg(short, long, value_parser = options::namespace)]
    namespace: Option<String>,
    /// Explain why this Helm release, HelmRelease, Flux Kustomization or Argo CD Application has failed
    #[arg(long, value_name = "NAME", conflicts_with = "write_reports", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    release: Option<String>,
    /// Write the findings as PolicyReports, and clear those that no longer hold
    #[arg(long)]
    write_reports: bool,
    /// Exit with 0 whatever is found, so that a Job fails only if the audit itself does
    #[arg(long, conflicts_with = "strict")]
    exit_zero: bool,
    #[command(flatten)]
    judge: JudgeOptions,
    #[command(flatten)]
    connection: ClusterOptions,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let config = arguments.judge.config()?;
    let api = arguments.connection.reach().await?;
    let namespace = match arguments.namespace {
        Some(namespace) => namespace,
        None if arguments.release.is_some() && is_tenant(&api).await => api.default_namespace().to_owned(),
        None => String::new(),
    };
    if !namespace.is_empty() && matches!(api.get(kind::NAMESPACE, "", &namespace).await, Ok(None)) {
        bail!("there is no namespace {namespace}");
    }
    let publisher = if arguments.write_reports { Some(Publisher::new(&api, &namespace).await?) } else { None };
    let request = Request { follows_failure: arguments.release.is_some(), ..Request::new(&namespace) };
    // It shows on a terminal only.
    let progress = ProgressBar::new_spinner();
    progress.enable_steady_tick(Duration::from_millis(200));
    let mut audit = Audit {
        engine: Engine { config: &config, request: &request },
        source: Source::live(api.clone()),
        api: api.clone(),
        progress: progress.clone(),
        started: Instant::now(),
        report: Report::default(),
        judged_installs: 0,
        judged_objects: 0,
        is_published: arguments.write_reports,
    };
    let mut live = LiveInstalls::new(&config.rules);
    live.only = arguments.release.as_deref();
    for list in live.lists() {
        audit.collect(&list, &mut live).await;
    }
    for kind in STORAGE_KINDS {
        if let Err(error) = audit.judge_releases(kind, &mut live).await {
            audit.note_unlisted(kind, &error);
        }
    }
    audit.judge(live.into_rest()).await;

    let scope = if namespace.is_empty() { "all namespaces".to_owned() } else { format!("namespace {namespace}") };
    if let Some(name) = arguments.release.as_ref().filter(|_| audit.judged_objects == 0) {
        let gaps = audit.report.unchecked.iter().map(|(gap, _)| format!(" {}.", gap.unknown.reason));
        bail!("found no release, Application or Kustomization {} in {scope}.{}", quote(name), gaps.collect::<String>());
    }
    // An audit writes nothing, so a rehearsal would add nothing to it.
    let idle = idle_rules(&config, &Request { is_rehearsal: true, ..request.clone() });
    let coverage =
        Coverage { installs: audit.judged_installs, objects: audit.judged_objects, scope, idle, ..Coverage::default() };
    let mut report = Report { coverage, ..audit.report };
    report.findings.sort_by_cached_key(|entry| {
        let subject = &entry.decision.subject;
        (subject.namespace().to_owned(), subject.to_string())
    });
    if let Some(publisher) = publisher {
        progress.set_message("Writing reports");
        report.problems = publisher.publish(&Results::of(&report, &config.rules, request.now.unix_timestamp())).await;
    }
    progress.finish_and_clear();
    let code = arguments.judge.finish(&report, &config, false)?;
    Ok(if arguments.exit_zero && report.problems.is_empty() { ExitCode::SUCCESS } else { code })
}

async fn is_tenant(api: &Api) -> bool {
    let first_page = api.list(kind::DEPLOYMENT, "", "").metadata_only().next(drop).await;
    first_page.is_err_and(|error| error.is(StatusCode::FORBIDDEN))
}

struct Audit<'a> {
    engine: Engine<'a>,
    api: Api,
    source: Source,
    progress: ProgressBar,
    started: Instant,
    report: Report,
    judged_installs: usize,
    judged_objects: usize,
    /// Whether the findings go into reports, which the tenants of each namespace can read.
    is_published: bool,
}

impl Audit<'_> {
    /// Adds the objects of `list` to `live`. A kind whose CRD is missing has none.
    async fn collect(&mut self, list: &List<'_>, live: &mut LiveInstalls<'_>) {
        let mut outcome = self.collect_as(list.kind, list, live).await;
        if matches!(outcome, Err(api::Error::NotServed)) {
            for kind in self.served_versions(list.kind).await {
                outcome = self.collect_as(&kind, list, live).await;
                if !matches!(outcome, Err(api::Error::NotServed)) {
                    break;
                }
            }
        }
        match outcome {
            Ok(()) | Err(api::Error::NotServed) => {}
            Err(error) => self.note_unlisted(list.kind, &error),
        }
    }

    async fn collect_as(&self, kind: &Kind, list: &List<'_>, live: &mut LiveInstalls<'_>) -> Result<(), api::Error> {
        self.progress.set_message(format!("Reading {}: {} so far", kind.plural, count(live.object_count(), "object")));
        let pages = self.api.list(kind, &self.engine.request.namespace, &list.labels);
        pages.with_fields(list.fields).for_each(|object| live.add(&object)).await
    }

    /// The kind in each version that the cluster serves, the preferred one first.
    async fn served_versions(&self, kind: &Kind) -> Vec<Kind> {
        let deadline = Instant::now() + DISCOVERY_TIME;
        let allowance =
            Allowance { since: self.started, deadline, max_lookups: usize::MAX, request_pool: RequestPool::Bulk };
        let mut review = Review::new(&self.source, allowance);
        let request = self.engine.request;
        let served =
            review.resolve(|lookups| World::of_cluster(lookups, request).served_versions(kind.group(), &kind.name));
        served.await.unwrap_or_default()
    }

    /// Judges the Helm releases that are stored in `kind`, one page at a time.
    async fn judge_releases(&mut self, kind: &Kind, live: &mut LiveInstalls<'_>) -> Result<(), api::Error> {
        let api = self.api.clone();
        let labels = live.release_labels().to_string();
        let mut pages = api.list(kind, &self.engine.request.namespace, &labels);
        let mut headers = api.list(kind, &self.engine.request.namespace, &labels).metadata_only();
        headers.for_each(|header| live.add_revision(&header)).await?;
        let mut storages: Vec<Object> = Vec::new();
        while pages.next(|storage| storages.push(storage)).await? {
            storages.retain(|storage| storage::is_storage(storage) && live.is_newest(storage));
            self.judged_objects += storages.len();
            let mut unreadable = Vec::new();
            let installs = storages.drain(..).filter_map(|storage| match Release::decode(&storage, Phase::Running) {
                Ok(release) => live.take_release(release),
                Err(unknown) => {
                    unreadable.push(Verdict::unreadable(Subject::Object(storage.key()), unknown));
                    None
                }
            });
            self.judge(installs).await;
            for verdict in unreadable {
                self.report.add_live(verdict, None);
            }
        }
        Ok(())
    }

    async fn judge(&mut self, installs: impl Iterator<Item = Install>) {
        let Self { engine, source, started, report, judged_installs, judged_objects, progress, is_published, .. } =
            self;
        let judge = async |install: &Install, request: &Request| {
            let mut review = Review::new(&*source, Allowance::in_command(install, *started));
            review.judge(Engine { request, ..*engine }, install, Task::AdviseAndJudge).await
        };
        let review = async |install: Install| {
            let owner = install.owner.clone();
            if !*is_published {
                return (vec![judge(&install, engine.request).await], owner);
            }
            let mut verdicts = Vec::new();
            for (namespace, part) in by_namespace(install) {
                let request = Request { namespace, audience: Audience::Namespace, ..engine.request.clone() };
                let mut verdict = judge(&part, &request).await;
                verdict.keep_only(&request.namespace);
                verdicts.push(verdict);
            }
            (verdicts, owner)
        };
        let installs = installs.inspect(|install| *judged_objects += install.members.members().len());
        let mut reviews = stream::iter(installs).map(&review).buffered(CONCURRENT_REVIEWS);
        while let Some((verdicts, owner)) = reviews.next().await {
            verdicts.into_iter().for_each(|verdict| report.add_live(verdict, Some(&owner)));
            *judged_installs += 1;
            progress.set_message(format!("Judging: {} so far", count(*judged_installs, "install")));
        }
    }

    fn note_unlisted(&mut self, kind: &Kind, error: &api::Error) {
        // The roles view and edit cover few custom kinds.
        let is_of_tenant = kind.is_custom() && !self.engine.request.namespace.is_empty();
        let unknown = if is_of_tenant && error.is(StatusCode::FORBIDDEN) {
            Unknown::new(Cause::NotForTenants, format!("the {}: {error}", kind.resource()))
        } else {
            Unknown::because(format!("{} cannot be listed: {error}", kind.resource()))
        };
        self.report.add_live(Verdict::unreadable(Subject::Object(ObjectKey::new(kind, "", "")), unknown), None);
    }
}
