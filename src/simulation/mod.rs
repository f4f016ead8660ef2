//! Runs the real collectors, engine and fetch loop against a cluster in memory, for the cases in `tests/cases`.

mod cluster;
pub(crate) mod discovery;
mod rehearsal;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
use tokio::time::Instant;

use self::cluster::{Cluster, Host};
use crate::check::Judge;
use crate::collect::admission::{Write, judge_for_anyone, judge_object, judge_release};
use crate::collect::cluster::LiveInstalls;
use crate::collect::files::{self, Omission};
use crate::collect::items::{Companions, Item};
use crate::config::Config;
use crate::engine::{Engine, Task, Verdict};
use crate::formats::Version;
use crate::formats::json::tree::Budget;
use crate::gitops::{self, Input, Repository, Tools};
use crate::input::{File, FileCache};
use crate::install::{Phase, Release, Subject, storage};
use crate::k8s::{Object, User, selector};
use crate::review::{Allowance, RequestPool, Review};
use crate::rules::{Rule, RuleSet};
use crate::source::Source;
use crate::world::{Audience, FactSource, Request};

/// The namespace of every object that names none.
pub const NAMESPACE: &str = "default";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Scenario {
    #[serde(default)]
    config: Value,
    #[serde(default)]
    cluster: Vec<Value>,
    /// The objects as the watches and the recent answers still have them. Without them, nothing is cached.
    stale: Option<Vec<Value>>,
    /// The resources that forecheck may not read.
    #[serde(default)]
    forbidden: Vec<String>,
    #[serde(default)]
    hosts: Vec<Host>,
    /// The answers to dry runs. With them, `check` rehearses.
    rehearsal: Option<Vec<rehearsal::CannedResult>>,
    /// A user with only the permissions that the cluster's bindings give. Without one, an admin.
    user: Option<String>,

    write: Option<Value>,
    old: Option<Value>,
    #[serde(default)]
    dry_run: bool,
    #[serde(default)]
    field_manager: String,
    /// Whether the write comes from a caller that has not shown itself to be the API server.
    #[serde(default)]
    unknown_caller: bool,

    check: Option<Check>,
    #[serde(default)]
    audit: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Check {
    /// Each file's text, by name.
    files: BTreeMap<String, String>,
    #[serde(default)]
    with: BTreeMap<String, String>,
    /// With this, what is not in the files is unknown. Without it, the cluster is asked.
    #[serde(default)]
    offline: bool,
    /// With this, what is not in the files is absent.
    #[serde(default)]
    complete: bool,
    /// Whether the files are a folder, whose deployers are followed. Without it, they are one stream.
    #[serde(default)]
    repository: bool,
    #[serde(default)]
    environment: BTreeMap<String, String>,
    chart_version: Option<String>,
}

/// One thing that forecheck has said.
pub struct Line {
    /// Empty for a note or a patch.
    pub rule: String,
    /// `deny`, `warn`, `fix`, `unchecked`, `note` or `patch`.
    pub kind: &'static str,
    pub text: String,
}

/// A rule's ID, its default mode, and the two sides of its example.
pub struct Example {
    pub rule: String,
    pub mode: &'static str,
    pub failing: String,
    pub passing: String,
}

pub fn examples() -> Vec<Example> {
    let example = |rule: &Rule| Example {
        rule: rule.id.to_string(),
        mode: rule.default_mode.name(),
        failing: rule.docs.failing_example(),
        passing: rule.docs.passing_example(),
    };
    RuleSet::default().iter().map(example).collect()
}

pub fn run(scenario: &Scenario) -> anyhow::Result<Vec<Line>> {
    let config = Config::parse(&scenario.config.to_string())?;
    let cluster = Cluster::new(scenario);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let verdicts = match (&scenario.write, &scenario.check, scenario.audit) {
        (Some(object), None, false) => runtime.block_on(admit(object.clone(), scenario, &config, &cluster))?,
        (None, Some(check), false) => runtime.block_on(check_files(check, &config, &cluster))?,
        (None, None, true) => runtime.block_on(audit(&config, &cluster))?,
        _ => anyhow::bail!("a case needs exactly one of write, check and audit"),
    };
    Ok(verdicts.iter().flat_map(lines).collect())
}

fn review(cluster: &Cluster) -> Review<'_, Cluster> {
    let since = Instant::now();
    Review::new(
        cluster,
        Allowance {
            since,
            deadline: since + Duration::from_secs(60),
            max_lookups: 2_000,
            request_pool: RequestPool::Bulk,
        },
    )
}

/// Sends the write through mutation and then validation, as the API server does.
async fn admit(
    mut object: Value,
    scenario: &Scenario,
    config: &Config,
    cluster: &Cluster,
) -> anyhow::Result<Vec<Verdict>> {
    let in_namespace = |value: &Value| Arc::new(Object::new(value.clone(), NAMESPACE));
    let write = |object: &Value| Write {
        object: in_namespace(object),
        old: scenario.old.as_ref().map(in_namespace),
        field_manager: scenario.field_manager.clone(),
    };
    let written = write(&object);
    let username = scenario.user.as_deref().unwrap_or(cluster::ADMIN).to_owned();
    let user = Arc::new(User { username, ..User::default() });
    let request = Request {
        dry_run: scenario.dry_run,
        audience: if scenario.unknown_caller { Audience::Anyone } else { Audience::Requester(user) },
        is_admission: true,
        writes_workload: written.is_workload(),
        ..Request::new(written.object.namespace())
    };
    let engine = Engine { config, request: &request };
    if !written.is_judged() {
        return Ok(Vec::new());
    }
    if storage::is_storage(&written.object) {
        return Ok(vec![match Release::decode(&written.object, storage::phase(&written.object)) {
            Ok(release) => judge_release(release, engine, &mut review(cluster)).await,
            Err(unknown) => Verdict::unreadable(Subject::Object(written.object.key()), unknown),
        }]);
    }
    let judge = async |write: &Write, task| {
        if scenario.unknown_caller && config.rules.can_repair(&write.object) {
            judge_for_anyone(write, task, engine, &mut review(cluster)).await
        } else {
            judge_object(write, task, engine, &mut review(cluster)).await
        }
    };
    let repaired = judge(&written, Task::Repair).await;
    json_patch::patch(&mut object, &repaired.patch)?;
    let judged = judge(&write(&object), Task::Judge).await;
    Ok(vec![repaired, judged])
}

async fn check_files(check: &Check, config: &Config, cluster: &Cluster) -> anyhow::Result<Vec<Verdict>> {
    let options = files::Options {
        declarations: &config.settings.preconditions,
        is_rehearsal: false,
        rules: &config.rules,
        namespace: NAMESPACE,
        is_complete: check.complete,
        chart_version: check.chart_version.as_deref().and_then(Version::parse),
        environment: Arc::new(check.environment.clone()),
        growth: Budget::default(),
    };
    let items_in = |texts: &BTreeMap<String, String>| -> anyhow::Result<Vec<Item>> {
        let mut items = Vec::new();
        for (name, text) in texts {
            let file = File::of_bytes(name.clone(), None, false, text.clone().into_bytes()).map_err(Omission::Problem);
            if let Err(Omission::Problem(problem)) =
                file.and_then(|file| files::read(&Rc::new(file), &options, &mut items))
            {
                anyhow::bail!("{problem}");
            }
        }
        Ok(items)
    };
    let repository = if check.repository {
        repository_of(&check.files, &options).await?
    } else {
        let with = Companions::of_items(items_in(&check.with)?);
        let mut repository = Repository::default();
        repository.clusters.push(gitops::Cluster::of_stream(items_in(&check.files)?, &with));
        repository
    };
    let fact_source = match check {
        Check { complete: true, .. } => FactSource::CompleteFiles,
        Check { offline: true, .. } => FactSource::Files,
        _ => FactSource::Cluster,
    };
    let request = Request { fact_source, is_rehearsal: cluster.rehearsal.is_some(), ..Request::new(NAMESPACE) };
    let all = if check.complete {
        Judge { config, request: &request, source: &Source::offline(true) }.repository(&repository).await
    } else {
        Judge { config, request: &request, source: cluster }.repository(&repository).await
    };
    Ok(all.into_iter().map(|judged| judged.verdict).collect())
}

/// Fails unless all of it can be built without kustomize and helm.
async fn repository_of(texts: &BTreeMap<String, String>, options: &files::Options<'_>) -> anyhow::Result<Repository> {
    let folder = tempfile::tempdir()?;
    for (name, text) in texts {
        let path = folder.path().join(name);
        path.parent().map(std::fs::create_dir_all).transpose()?;
        std::fs::write(path, text)?;
    }
    let paths = [folder.path().to_owned()];
    let tools = Tools::new(&[], Duration::ZERO, Duration::MAX, gitops::Target::Version(None));
    let input = Input { paths: &paths, with: &[], values: &[] };
    let repository = gitops::collect(&input, options, &FileCache::new(&paths), &tools).await;
    let problems = repository.problems.iter().map(ToString::to_string);
    match problems.chain(repository.gaps.iter().map(|gap| gap.reason.clone())).next() {
        Some(problem) => anyhow::bail!(problem),
        None => Ok(repository),
    }
}

async fn audit(config: &Config, cluster: &Cluster) -> anyhow::Result<Vec<Verdict>> {
    let mut live = LiveInstalls::new(&config.rules);
    for object in cluster.objects() {
        live.add(&object);
    }
    let mut installs = Vec::new();
    let labels = live.release_labels();
    let storages: Vec<_> =
        cluster.objects().filter(|it| storage::is_storage(it) && selector::matches(&labels, it.labels())).collect();
    storages.iter().for_each(|storage| live.add_revision(storage));
    for storage in storages {
        if live.is_newest(&storage) {
            installs.extend(live.take_release(Release::decode(&storage, Phase::Running)?));
        }
    }
    installs.extend(live.into_rest());
    let engine = Engine { config, request: &Request::new("") };
    let mut verdicts = Vec::new();
    for install in installs {
        verdicts.push(review(cluster).judge(engine, &install, Task::AdviseAndJudge).await);
    }
    Ok(verdicts)
}

fn lines(verdict: &Verdict) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut add = |rule: &str, kind, text| lines.push(Line { rule: rule.to_owned(), kind, text });
    for decision in &verdict.decisions {
        add(&decision.rule, decision.action.name(), decision.line());
    }
    for gap in &verdict.unchecked {
        add(&gap.rule, "unchecked", gap.unknown.to_string());
    }
    for note in &verdict.notes {
        add("", "note", note.clone());
    }
    for operation in &verdict.patch {
        add("", "patch", operation.to_string());
    }
    lines
}
