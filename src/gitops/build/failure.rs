//! Why a build gave nothing, and whether the repository is to blame.

use std::path::Path;
use std::rc::Rc;

use crate::collect::items::Item;
use crate::finding::{Finding, SourceLine};
use crate::formats::wording::{nearest, quote};
use crate::gitops::Run;
use crate::gitops::discover::source_ignore;
use crate::input::Origin;
use crate::input::kustomization::FILE_NAMES;
use crate::input::root::normalised;

#[derive(Clone)]
pub struct Failure {
    /// It completes "it was not built, because ...".
    pub reason: String,
    /// `None` if only forecheck could not build it.
    pub proof: Option<Rc<Proof>>,
}

pub struct Proof {
    /// It has no message yet.
    pub finding: Finding,
    /// Where its path starts. Without it, that is the object that asks for the build.
    pub origin: Option<Origin>,
}

impl From<String> for Failure {
    fn from(reason: String) -> Self {
        Self { reason, proof: None }
    }
}

impl Failure {
    /// The deployer would fail in the same way.
    pub fn proven(reason: String, origin: Option<Origin>, remedy: impl Into<String>) -> Self {
        Self { reason, proof: Some(Rc::new(Proof { finding: Finding::new("", "", remedy), origin })) }
    }

    /// For a file or folder that is not at `path`. That proves nothing if a real checkout may have it.
    pub fn missing(reason: String, path: &Path, origin: Origin, run: &Run<'_>) -> Self {
        let path = normalised(path);
        let Some(folder) = path.ancestors().find(|above| run.cache.resolve(above).is_some()) else {
            return reason.into();
        };
        let siblings = folder.read_dir().into_iter().flatten().flatten();
        let siblings: Vec<String> = siblings.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        let ignores = |above: &Path| {
            source_ignore::read(above, ".gitignore", run.cache).matched_path_or_any_parents(&path, false).is_ignore()
        };
        let is_submodule = |above: &Path| {
            let (modules, rest) = (run.cache.file(&above.join(".gitmodules")), path.strip_prefix(above));
            let lines = modules.iter().flat_map(|file| file.text.lines());
            let mut paths = lines.filter_map(|line| line.trim().strip_prefix("path")?.trim().strip_prefix('='));
            paths.any(|own| rest.as_ref().is_ok_and(|rest| rest.starts_with(own.trim()))) && siblings.is_empty()
        };
        if folder.ancestors().any(is_submodule) {
            return format!("{reason}, and its submodule is not checked out").into();
        }
        if folder.ancestors().any(ignores) {
            return format!("{reason}, and Git ignores it, so another step may make it").into();
        }
        let name = path.strip_prefix(folder).ok().and_then(|rest| rest.iter().next()).unwrap_or_default();
        let meant =
            nearest(&name.to_string_lossy(), siblings.iter().map(String::as_str).filter(|it| !FILE_NAMES.contains(it)));
        let hint = meant.map(|meant| format!(" Did you mean {}?", quote(meant))).unwrap_or_default();
        Self::proven(reason, Some(origin), format!("Correct the path, or add what is missing.{hint}"))
    }

    pub fn on_line(self, file: String, number: usize) -> Self {
        let on_line = |proof: Rc<Proof>| {
            let finding = proof.finding.clone().on_line(Some(SourceLine { file, number }));
            Rc::new(Proof { finding, origin: proof.origin.clone() })
        };
        Self { proof: self.proof.map(on_line), ..self }
    }

    pub fn unproven(self) -> Self {
        self.reason.into()
    }

    /// `None` unless it is proven.
    pub fn as_item(&self, asker: &Origin) -> Option<Item> {
        let Proof { finding, origin } = self.proof.as_deref()?;
        let finding = Finding {
            message: format!("the build fails, because {}.", self.reason.trim_end_matches('?')),
            ..finding.clone()
        };
        Some(Item::build_fault(finding, origin.as_ref().unwrap_or(asker).clone()))
    }
}
