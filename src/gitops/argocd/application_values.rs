//! Puts an Application's value files, and the charts that its local chart depends on, where rules can see them.

use std::path::{Path as FilePath, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use crate::deploy::argocd::Application;
use crate::formats::json::{Json, Path, tree};
use crate::formats::yaml;
use crate::gitops::build::chart::{CHART_FILE, ChartSource, Values};
use crate::gitops::build::dependencies::Dependency;
use crate::gitops::deployer::{Deployer, Surroundings};
use crate::input::{FieldSource, Origin};
use crate::k8s::Object;
use crate::rules::is_judged_by_values;

/// An Application that is being rewritten into one with the same effect.
pub struct Inlined<'a> {
    deployer: &'a Deployer,
    around: Surroundings<'a>,
    sources: Vec<Value>,
    /// For each source, the fields that come from elsewhere.
    overrides: Vec<Vec<(Path, FieldSource)>>,
    is_rewritten: bool,
}

impl<'a> Inlined<'a> {
    pub fn new(deployer: &'a Deployer, around: Surroundings<'a>) -> Self {
        let application = Application(deployer.object.clone());
        let paths: Vec<Path> = application.sources().into_iter().map(|source| source.path).collect();
        let sources = paths.iter().map(|path| path.value_in(&application).clone()).collect();
        let overrides =
            paths.into_iter().map(|path| vec![(Path::default(), FieldSource::new(&deployer.origin, path))]).collect();
        Self { deployer, around, sources, overrides, is_rewritten: false }
    }

    /// All values of one source, and whether none is out of sight. `chart` is the folder of a local chart.
    pub fn values_of(&mut self, index: usize, chart: Option<&FilePath>) -> (Values, bool) {
        let helm = self.sources[index]["helm"].clone();
        let mut values = Values::default();
        let mut has_all_files = true;
        for name in helm["valueFiles"].items().iter().map(Json::text) {
            let path = self.value_file(name, &self.sources[index], chart);
            let may_be_missing =
                path.is_none() && helm["ignoreMissingValueFiles"] == true && self.would_be_here(name, chart);
            // Another repository's file of the same path may have other values.
            has_all_files &= !self.in_other_source(name).is_some_and(|(url, _)| self.around.checkout.is_foreign(url));
            has_all_files &= path.and_then(|path| values.add_file(&path, self.around.run)).is_some() || may_be_missing;
        }
        let own = self.overrides[index][0].1.join("helm");
        match &helm["valuesObject"] {
            Value::Null => match yaml::values(helm["values"].text()) {
                Ok(inline) => values.add(inline, own.join("values"), self.around.run),
                Err(_) => has_all_files = false,
            },
            inline => values.add(inline.clone(), own.join("valuesObject"), self.around.run),
        }
        let is_affordable = || self.around.run.tools.limits.hold(tree::cost(&values.merged)).is_ok();
        if has_all_files && helm["valueFiles"].is_truthy() && is_affordable() {
            self.sources[index]["helm"]["valueFiles"] = Value::Null;
            self.set_values(index, &values);
        }
        for (position, parameter) in helm["parameters"].items().iter().enumerate() {
            let field = Path::from(parameter["name"].text());
            let place = own.join(Path::from("parameters").index(position).key("value"));
            let overrides =
                ["helm.values", "helm.valuesObject"].map(|root| (Path::from(root).join(field.clone()), place.clone()));
            self.overrides[index].extend(overrides);
            values.single_keys.push((field, place));
        }
        // The parameters go on top, in the way that the rules know.
        let mut probe = self.sources[index].clone();
        probe["helm"] = json!({"valuesObject": values.merged, "parameters": helm["parameters"], "fileParameters": helm["fileParameters"]});
        let probe = Application(Arc::new(Object::new(json!({"spec": {"source": probe}}), "")));
        match probe.sources().first().map(|source| source.overrides()) {
            Some(Ok(overrides)) => {
                let is_whole = has_all_files && overrides.is_whole();
                (Values { merged: overrides.shown, ..values }, is_whole)
            }
            _ => (values, false),
        }
    }

    /// Adds a source for a dependency that rules can judge by its values, and returns whether it is one.
    pub fn add_dependency(
        &mut self,
        dependency: &Dependency,
        chart: &FilePath,
        (given, is_whole): &(Values, bool),
    ) -> bool {
        let ChartSource::Remote(remote) = &dependency.source else { return false };
        let values = dependency.values(chart, given, self.around.run);
        let Some(values) = values.filter(|_| is_judged_by_values(&remote.name) && *is_whole) else { return false };
        let release = self.sources.iter().find_map(|source| source.at("helm.releaseName").as_str());
        let helm = json!({"releaseName": release});
        self.sources.push(
            json!({"repoURL": remote.repository, "chart": remote.name, "targetRevision": remote.version, "helm": helm}),
        );
        let entry = FieldSource::whole(chart.join(CHART_FILE)).join(Path::from("dependencies").index(dependency.index));
        self.overrides.push(vec![(Path::default(), entry.clone()), ("targetRevision".into(), entry.join("version"))]);
        self.set_values(self.sources.len() - 1, &values);
        true
    }

    pub fn into_deployer(self) -> Deployer {
        let Deployer { object, origin, home } = self.deployer;
        let mut origin: Origin = origin.clone();
        let is_single = self.sources.len() == 1 && !object.at("spec.sources").is_truthy();
        for (index, overrides) in self.overrides.into_iter().enumerate() {
            let source = if is_single { "spec.source".into() } else { Path::from("spec.sources").index(index) };
            origin
                .overrides
                .extend(overrides.into_iter().map(|(field, field_source)| (source.join(field), field_source)));
        }
        if !self.is_rewritten {
            return Deployer { object: object.clone(), origin, home: home.clone() };
        }
        let mut value = Value::clone(object);
        let mut sources = self.sources;
        value["spec"]["source"] = if is_single { sources.swap_remove(0) } else { Value::Null };
        value["spec"]["sources"] = sources.into();
        Deployer { object: Arc::new(Object::new(value, "")), origin, home: home.clone() }
    }

    fn set_values(&mut self, index: usize, values: &Values) {
        let merged = if values.merged.is_object() { values.merged.clone() } else { json!({}) };
        self.sources[index]["helm"]["valuesObject"] = merged;
        self.is_rewritten = true;
        let overrides =
            values.field_sources.iter().map(|field_source| ("helm.valuesObject".into(), field_source.clone()));
        self.overrides[index].extend(overrides);
    }

    /// Whether a value file that was not found is missing, rather than in another repository.
    fn would_be_here(&self, name: &str, chart: Option<&FilePath>) -> bool {
        let Some((url, path)) = self.in_other_source(name) else {
            return chart.is_some() && !name.contains("://") && !name.starts_with('$');
        };
        let checkout = self.around.checkout;
        checkout.is_at(url) || path.rsplit_once('/').is_some_and(|(folder, _)| checkout.resolve(url, folder).is_some())
    }

    /// The repository and the path of a name such as `$values/prod.yaml`.
    fn in_other_source<'n>(&self, name: &'n str) -> Option<(&str, &'n str)> {
        let (reference, path) = name.strip_prefix('$')?.split_once('/')?;
        let source = self.sources.iter().find(|source| source["ref"] == reference)?;
        Some((source["repoURL"].text(), path))
    }

    fn value_file(&self, name: &str, source: &Value, chart: Option<&FilePath>) -> Option<PathBuf> {
        let checkout = self.around.checkout;
        let from_root = |url: &str, path: &str| checkout.resolve(url, path).or_else(|| checkout.refused(path));
        if name.starts_with('$') {
            let (url, path) = self.in_other_source(name)?;
            return from_root(url, path);
        }
        if name.starts_with('/') {
            return chart.and(from_root(source["repoURL"].text(), name));
        }
        Some(chart?.join(name)).filter(|path| self.around.run.cache.confine(path) != Ok(None))
    }
}
