//! Tells whether an error of `helm template` is one that the deployer would have too, and which line causes it.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::chart::{Chart, ChartSource};
use super::chart_contents;
use super::failure::Proof;
use super::kustomize::asker_itself;
use crate::finding::{Finding, SourceLine};
use crate::formats::json::{Json, Path};
use crate::formats::placeholder;
use crate::gitops::Run;
use crate::input::{Home, Origin};

pub const SCHEMA_ERROR: &str = "values don't meet the specifications of the schema";
/// What a template can learn only in the cluster, in lower case.
const LIVE_WORDS: [&str; 5] = ["capabilities", "lookup", ".release.is", ".release.revision", "gethostbyname"];

static TEMPLATE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"[^\s/("]+/((?:[^\s:]+/)?(templates/[^\s:)"]+))(?::(\d+))?"#).expect("it is valid"));
/// One complaint of Helm 4, or of Helm 3, with the field and the key that it names.
static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^- (?:at '(?<pointer>[^']*)'|(?<dotted>\S+)): (?:[Aa]dditional propert(?:y |ies ')(?<key>[^ ']+))?";
    Regex::new(pattern).expect("it is valid")
});

pub struct Rendering<'a> {
    pub chart: &'a Chart,
    pub values: &'a Value,
    /// The files and archives that it is made of.
    pub files: &'a [PathBuf],
    pub asker: &'a Origin,
    /// Whether the chart has all its dependencies.
    pub is_whole: bool,
}

impl Rendering<'_> {
    pub fn proof(&self, errors: &str, run: &Run<'_>) -> Option<Rc<Proof>> {
        if let Some((_, complaints)) = errors.split_once(SCHEMA_ERROR) {
            return self.of_schema(complaints).map(Rc::new);
        }
        let at_asker = |remedy| Some(Rc::new(Proof { finding: Finding::new("", "", remedy), origin: None }));
        if errors.contains("chart requires kubeVersion") {
            return run.tools.kube_version().and(at_asker("Use a version of the chart that supports this Kubernetes."));
        }
        if errors.contains("invalid release name") || errors.contains("release name is invalid") {
            return at_asker("Give the release a name of at most 53 lower-case letters, digits and '-'.");
        }
        let templates: Vec<_> = TEMPLATE.captures_iter(errors).collect();
        let is_named = |name: &str| templates.iter().any(|template| name.ends_with(&template[2]));
        let is_live = |text: &str| LIVE_WORDS.iter().any(|word| text.to_lowercase().contains(word));
        // An older helm may lack a function, and a dependency may define it.
        let is_of_syntax = errors.contains("parse error at (") && !errors.contains("not defined");
        let may_pass = || {
            !self.is_whole || !self.knows_values(self.values) || chart_contents::any(self.files, &is_named, &is_live)
        };
        let template = templates.first().filter(|_| is_of_syntax || !may_pass())?;
        let ChartSource::Local(folder) = &self.chart.source else {
            return at_asker("Correct the values that the chart is given.");
        };
        let Some(path) =
            run.cache.resolve(&folder.join(&template[1])).filter(|_| !errors.contains("execution error at"))
        else {
            return at_asker("Correct the values that the chart is given.");
        };
        let number = template.get(3).and_then(|number| number.as_str().parse().ok()).unwrap_or(1);
        let finding = Finding::new("", "", "Correct the template, or the values that it is given.");
        let finding = finding.on_line(Some(SourceLine { file: run.cache.name(&path), number }));
        Some(Rc::new(Proof { finding, origin: Some(Home::Whole(path).into()) }))
    }

    fn knows_values(&self, values: &Value) -> bool {
        let is_unfilled = |text: &str| text.contains("${") || text.starts_with("ENC[");
        self.chart.release.values.is_whole() && !placeholder::is_within(values, is_unfilled)
    }

    /// A value that is hidden or still to be filled in may answer any complaint but that about an unknown key.
    fn of_schema(&self, complaints: &str) -> Option<Proof> {
        let mut chart = "";
        for line in complaints.lines() {
            let Some(complaint) = COMPLAINT.captures(line) else {
                chart = line.strip_suffix(':').unwrap_or(chart);
                continue;
            };
            let keys: Vec<&str> = match (complaint.name("pointer"), complaint.name("dotted")) {
                (Some(pointer), _) => pointer.as_str().split('/').skip(1).collect(),
                (_, dotted) => dotted?.as_str().split('.').filter(|key| *key != "(root)").collect(),
            };
            let unknown_key = complaint.name("key").map(|key| key.as_str());
            // The fields of a subchart start at its own key.
            let subchart =
                self.values.get(chart).filter(|_| keys.first().is_none_or(|key| self.values.get(key).is_none()));
            let keys = subchart.map(|_| chart).into_iter().chain(keys).chain(unknown_key);
            let path = keys.fold(Path::default(), |path, key| match key.parse() {
                Ok(index) if !path.value_in(self.values).items().is_empty() => path.index(index),
                _ => path.key(&key.replace("~1", "/")),
            });
            if unknown_key.is_some() || self.knows_values(path.value_in(self.values)) {
                let origin = Origin { overrides: self.chart.origins.sources.clone(), ..asker_itself(self.asker) };
                let finding = Finding::new(path, "", "Correct the value, as the chart's values.schema.json asks.");
                return Some(Proof { finding, origin: Some(origin) });
            }
        }
        None
    }
}
