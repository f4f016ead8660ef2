//! Reads the value files that an Application names for one of its charts.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use serde_json::Value;

use crate::deploy::argocd::{Source, SourceFiles};
use crate::formats::json::{Json, Path as FieldPath};
use crate::formats::yaml;
use crate::gitops::Run;
use crate::gitops::build::chart::ValueOrigins;
use crate::gitops::build::failure::Failure;
use crate::gitops::discover::checkout::Checkout;
use crate::input::root::normalised;
use crate::input::{FieldSource, Origin};
use crate::install::ChartRelease;

pub struct ValueFiles<'a> {
    pub run: &'a Run<'a>,
    /// The files of the chart's own source, and the chart's folder if it is local.
    pub own: &'a Checkout<'a>,
    pub chart: Option<&'a Path>,
    /// The sources that have a `ref`, each with its files.
    pub references: &'a [(&'a Value, Checkout<'a>)],
}

impl ValueFiles<'_> {
    /// `origin` is that of the Application.
    pub fn release(&self, source: &Source<'_>, origin: &Origin) -> (ChartRelease, ValueOrigins) {
        let helm = &source.value["helm"];
        let mut origins = ValueOrigins::default();
        let mut values = Vec::new();
        let names: Vec<String> = helm["valueFiles"].items().iter().map(|name| source.expanded(name.text())).collect();
        let named: Vec<PathBuf> =
            names.iter().flat_map(|name| self.locate(name, source)).map(|(path, _)| path).collect();
        for (index, name) in names.iter().enumerate() {
            let located = self.locate(name, source);
            let found = located.as_ref().map(|(path, _)| self.matching(path, &named)).unwrap_or_default();
            let surely_at = located.filter(|(_, is_here)| *is_here && !name.trim_start_matches('$').contains('$'));
            match surely_at.filter(|_| found.is_empty()) {
                Some(_) if helm["ignoreMissingValueFiles"] == true => {}
                Some((path, _)) if !name.contains(['*', '?', '[', '{']) => {
                    let reason = format!("the value file {} does not exist", self.run.cache.name(&normalised(&path)));
                    let origin = origin.at(source.path.join("helm.valueFiles").index(index));
                    origins.refusal = Some(Failure::missing(reason, &path, origin, self.run));
                    values.push(None);
                }
                _ => values.extend(found.is_empty().then_some(None)),
            }
            values.extend(found.iter().map(|path| origins.read(path, self.run)));
        }
        if let Some(Err(error)) = helm["valuesObject"].is_null().then(|| yaml::values(helm["values"].text())) {
            let reason = format!("helm.values cannot be read at its {error}");
            let origin = Some(origin.at(source.path.join("helm.values")));
            origins.refusal = Some(Failure::proven(reason, origin, "Correct the YAML."));
        }
        let read = |name: &str| Some(self.run.cache.file(&self.locate(name, source)?.0)?.text.clone());
        let release = source.release(SourceFiles { values, read: &read });
        origins.add(FieldSource::new(origin, release.values.within.clone()));
        for (index, parameter) in helm["parameters"].items().iter().enumerate() {
            let field = source.path.join("helm.parameters").index(index).key("value");
            origins.sources.push((FieldPath::from(parameter["name"].text()), FieldSource::new(origin, field)));
        }
        (release, origins)
    }

    /// The file at `path`, or those that it matches as a pattern. A file that is `named` keeps its own place.
    fn matching(&self, path: &Path, named: &[PathBuf]) -> Vec<PathBuf> {
        if self.run.cache.confine(path) != Ok(None) {
            return vec![path.to_owned()];
        }
        let is_pattern = |path: &Path| path.to_string_lossy().contains(['*', '?', '[']);
        let folder = path.ancestors().find(|above| !is_pattern(above)).filter(|_| is_pattern(path));
        let pattern = GlobBuilder::new(&normalised(path).to_string_lossy()).literal_separator(true).build();
        let (Some(folder), Ok(pattern)) = (folder.and_then(|folder| self.run.cache.resolve(folder)), pattern) else {
            return Vec::new();
        };
        let pattern = pattern.compile_matcher();
        let is_named = |file: &PathBuf| named.iter().any(|other| normalised(other) == *file);
        self.run.files_in(&folder).into_iter().filter(|file| pattern.is_match(file) && !is_named(file)).collect()
    }

    /// Where a file would be, and whether it is sure to be in this repository.
    fn locate(&self, name: &str, source: &Source<'_>) -> Option<(PathBuf, bool)> {
        let (settings, checkout, path) = match name.strip_prefix('$') {
            Some(rest) => {
                let (reference, path) = rest.split_once('/')?;
                let (settings, checkout) = self.references.iter().find(|(settings, _)| settings["ref"] == reference)?;
                (*settings, checkout, path)
            }
            None if name.is_empty() || name.contains("://") => return None,
            None if name.starts_with('/') => self.chart.map(|_| (source.value, self.own, name))?,
            None => return Some((self.chart?.join(name), true)),
        };
        // Another repository's file of the same path may have other values.
        let url = Some(settings["repoURL"].text()).filter(|url| !checkout.is_foreign(url))?;
        if let Some(found) = checkout.resolve(url, path).or_else(|| checkout.refused(path)) {
            return Some((found, true));
        }
        let path = Path::new(path.trim_start_matches('/'));
        let (folder, found) =
            path.ancestors().find_map(|above| Some((above, checkout.resolve(url, above.to_str()?)?)))?;
        Some((found.join(path.strip_prefix(folder).ok()?), checkout.is_at(url) || folder != Path::new("")))
    }
}
