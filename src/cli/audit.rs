//! `forecheck audit`.

use std::io::{IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::bail;
use futures_util::{StreamExt, stream};
use tokio::time::Instant;

use super::options::{self, ClusterOptions, JudgeOptions};
use crate::engine::{Engine, Previous, Subject, Task, Verdict};
use crate::helm;
use crate::k8s::{Kind, Object, ObjectRef, kind};
use crate::report::Results;
use crate::review::review;
use crate::rules::{AUDITED, AUDITED_SECRETS};
use crate::source::{Api, Source, api};
use crate::unknown::Unknown;
use crate::wording::count;
use crate::world::{Origin, Request};

const CONCURRENT_REVIEWS: usize = 4;

#[derive(clap::Args)]
pub struct Arguments {
    /// Audit only this namespace [default: all]
    #[arg(short, long, value_parser = options::namespace)]
    namespace: Option<String>,
    #[command(flatten)]
    judge: JudgeOptions,
    #[command(flatten)]
    connection: ClusterOptions,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let config = arguments.judge.config()?;
    let api = arguments.connection.reach().await?;
    let namespace = arguments.namespace.unwrap_or_default();
    if !namespace.is_empty() && matches!(api.get(kind::NAMESPACE, "", &namespace).await, Ok(None)) {
        bail!("there is no namespace {namespace}");
    }
    let request = Request { origin: Origin::Audit, namespace, received: Some(SystemTime::now()), ..Request::default() };
    let mut audit = Audit {
        engine: Engine { config: &config, request: &request, files: None },
        source: Source::visiting(api.clone()),
        api,
        started: Instant::now(),
        results: Results::default(),
        objects: 0,
    };
    for (versions, selector) in AUDITED {
        audit.first_served(versions, selector, "").await;
    }
    for name in AUDITED_SECRETS {
        audit.first_served(&[kind::SECRET], "", name).await;
    }
    progress("");
    let scope = if request.namespace.is_empty() {
        "all namespaces".to_owned()
    } else {
        format!("namespace {}", request.namespace)
    };
    let mut results = Results { extent: format!("{} in {scope}", count(audit.objects, "object")), ..audit.results };
    results.findings.sort_by(|a, b| a.report.object.cmp(&b.report.object));
    arguments.judge.finish(&results, false)
}

struct Audit<'a> {
    engine: Engine<'a>,
    api: Api,
    source: Source,
    started: Instant,
    results: Results,
    objects: usize,
}

impl Audit<'_> {
    /// A kind whose CRD is missing has no objects to judge.
    async fn first_served(&mut self, versions: &[&Kind], selector: &str, name: &str) {
        for kind in versions {
            match self.all_of(kind, selector, name).await {
                Ok(()) => return,
                Err(api::Error::NotServed) => {}
                Err(error) => {
                    let objects = ObjectRef { kind: kind.name.to_owned(), ..ObjectRef::default() };
                    let unknown = Unknown::because(format!("the {} cannot be listed: {error}", kind.plural));
                    return self.results.add(Verdict::unreadable(objects, unknown), Vec::new(), None);
                }
            }
        }
    }

    async fn all_of(&mut self, kind: &Kind, selector: &str, name: &str) -> Result<(), api::Error> {
        let (engine, source, started) = (self.engine, &self.source, self.started);
        let judge = |object: Arc<Object>| async move {
            match Subject::new(object.clone(), Previous::None) {
                Ok(subject) => review(engine, &subject, Task::RepairAndJudge, source, options::window(started)).await,
                Err(unknown) => Verdict::unreadable(object.reference(), unknown),
            }
        };
        let (mut pages, mut page) = (self.api.list(kind, &engine.request.namespace, selector).named(name), Vec::new());
        while pages.next(|object| page.extend(is_current(&object).then(|| Arc::new(object)))).await? {
            let mut verdicts = stream::iter(std::mem::take(&mut page)).map(judge).buffered(CONCURRENT_REVIEWS);
            while let Some(verdict) = verdicts.next().await {
                self.results.add(verdict, Vec::new(), None);
                self.objects += 1;
                progress(&format!("Checking {}: {} so far", kind.plural, count(self.objects, "object")));
            }
        }
        Ok(())
    }
}

fn is_current(object: &Object) -> bool {
    !object.is_terminating() && (!helm::is_storage(object) || object.label("status") == "deployed")
}

/// Overwrites one line, on a terminal only.
fn progress(text: &str) {
    if std::io::stderr().is_terminal() {
        write!(std::io::stderr(), "\r\x1b[K{text}").ok();
    }
}
