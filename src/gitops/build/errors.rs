//! Makes one line, without a secret, of what kustomize or helm print when they fail.

use std::path::PathBuf;
use std::rc::Rc;

use serde_json::Value;

use super::secrets::Secrets;
use super::staged_kustomization::Staged;
use crate::formats::wording::{relayed, shortened};
use crate::gitops::Run;
use crate::input::references::Role;

const MAX_CHARACTERS: usize = 4_000;
/// After these, an error goes on with a whole patch or object. That of a remote base has secrets that nobody has seen.
const DUMP_MARKS: [&str; 4] = [" from [", "map[", "patch: \"", "{\""];
/// kustomize repeats every folder on its way down, and names the cause last.
const KUSTOMIZE_STEPS: [&str; 2] = ["recursed accumulation of path ", "couldn't make target for path "];

/// `settings` are those of the outermost kustomization, which is in no file.
pub fn of_kustomize(errors: &str, settings: &Value, layers: &[Rc<Staged>], run: &Run<'_>) -> String {
    let mut secrets = Secrets::default();
    secrets.add_document(settings, 0);
    for (role, path) in layers.iter().flat_map(|layer| &layer.files) {
        secrets.add_file(*role, path, &run.cache.name(path));
    }
    finished(&secrets.hide(&cause_in(errors, run)))
}

/// `files` are those of the local chart. Any of its values may end up in a Secret.
pub fn of_helm(errors: &str, given: &Value, files: &[PathBuf], run: &Run<'_>) -> String {
    let (mut written, mut values) = (Secrets::default(), Secrets::default());
    values.add_values(given);
    values.add_public(super::chart_faults::SCHEMA_ERROR);
    for path in files.iter().filter(|path| path.extension().is_none_or(|it| it != "tgz")) {
        let name = run.cache.name(path);
        written.add_file(Role::File, path, &name);
        values.add_public(&name);
        if path.ends_with("values.yaml") {
            values.add_values(&run.cache.values(path).unwrap_or_default());
        } else if let Some(file) = run.cache.file(path).filter(|_| path.iter().any(|part| part == "templates")) {
            // The words of a chart's own message are in its templates.
            values.add_public(&file.text);
        }
    }
    finished(&values.hide(&written.hide(&cause_in(errors, run))))
}

fn cause_in(errors: &str, run: &Run<'_>) -> String {
    let start = ["\"command failed\" err=", "Error: ", "error: ", "):\n\t"]
        .iter()
        .find_map(|mark| Some(errors.find(mark)? + mark.len()));
    let error = errors[start.unwrap_or(0)..].split("\nUpdate Complete").next().unwrap_or_default();
    // kubectl logs it, in quotes or in angle brackets.
    let error = error.trim().trim_start_matches(['"', '<']);
    let mut cause = error.split("\n\n").next().unwrap_or_default();
    for mark in DUMP_MARKS {
        cause = cause.split(mark).next().unwrap_or_default();
    }
    for step in KUSTOMIZE_STEPS {
        cause = cause.rsplit(step).next().unwrap_or_default();
    }
    let cause = shortened(cause.to_owned(), MAX_CHARACTERS);
    let restored = run.tools.scratch.write(|scratch| Ok(run.tools.stage.with_original_paths(&cause, scratch)));
    run.with_short_paths(&restored.unwrap_or(cause))
}

fn finished(cause: &str) -> String {
    let marks = ["127.0.0.1:0", "127.0.0.1 port 0", "connect: permission denied"];
    let is_unlisted = marks.iter().any(|mark| cause.contains(mark));
    relayed(
        if cause.matches('"').count() % 2 == 1 { cause.trim_end_matches('"') } else { cause }
            .trim_end_matches(['.', ' ', '>']),
    ) + if is_unlisted { ". That host is not listed with --allow-host" } else { "" }
}
