//! Puts a chart on the stage, so that helm meets no link that leaves the repository.

use std::collections::{BTreeMap, HashSet};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::digest::Digest;
use super::scratch::create_folder;
use super::{chart_contents, stage};
use crate::gitops::Run;
use crate::gitops::discover::source_ignore;

pub struct StagedChart {
    /// Where it is on the stage.
    pub folder: PathBuf,
    /// The repository's files that it is made of.
    pub files: Vec<PathBuf>,
    pub digest: Digest,
    pub can_be_validated: bool,
}

/// `chart` is the canonical path of its folder. The error completes "it was not built, because ...".
pub fn of(chart: &Path, run: &Run<'_>) -> Result<Rc<StagedChart>, String> {
    let mut charts = run.tools.stage.charts.borrow_mut();
    charts.entry(chart.to_owned()).or_insert_with(|| copy(chart, run).map(Rc::new)).clone()
}

fn copy(chart: &Path, run: &Run<'_>) -> Result<StagedChart, String> {
    let tools = run.tools;
    // Each chart has an area of its own, since one may ignore what another in it needs.
    let area = tools.stage.next_number();
    let scratch = tools.scratch.write(|scratch| Ok(scratch.to_owned()))?;
    let place = |path: &Path| stage::place(&scratch, area, path);
    let ignores = source_ignore::read(chart, ".helmignore", run.cache);
    let is_left_out = |path: &Path| {
        let is_ignored = path.starts_with(chart) && ignores.matched(path, path.is_dir()).is_ignore();
        (is_ignored && !path.ends_with(".helmignore")) || path.ends_with(".git") || path == scratch
    };
    let mut files = Vec::new();
    // A link may lead out of the chart's folder, and what lies there counts by its whole path.
    let relative = |path: &Path| path.strip_prefix(chart).unwrap_or(path).as_os_str().as_encoded_bytes().to_vec();
    let mut contents = BTreeMap::new();
    let mut seen = HashSet::new();
    let mut open = vec![chart.to_owned()];
    while let Some(path) = open.pop() {
        if !seen.insert(path.clone()) {
            continue;
        }
        let name = || run.cache.name(&path);
        let target = run.cache.confine(&path)?.ok_or_else(|| format!("{} is a link to nothing", name()))?;
        tools.scratch.write(|_| create_folder(&place(path.parent().unwrap_or(&path))))?;
        if target != path {
            tools.scratch.write(|_| symlink(place(&target), place(&path)))?;
            contents.insert(relative(&path), Digest::of("link").and(relative(&target)));
            open.push(target);
        } else if path.is_dir() {
            tools.scratch.write(|_| create_folder(&place(&path)))?;
            let entries = path.read_dir().map_err(|error| format!("{} cannot be read: {error}", name()))?;
            open.extend(entries.flatten().map(|entry| entry.path()).filter(|entry| !is_left_out(entry)));
        } else {
            contents.insert(relative(&path), stage::add_file(&path, &place(&path), run)?);
            files.push(path);
        }
    }
    let digest = contents.iter().fold(Digest::default(), |digest, (name, content)| digest.and(name).and(content));
    Ok(StagedChart { folder: place(chart), can_be_validated: chart_contents::can_be_validated(&files), files, digest })
}
