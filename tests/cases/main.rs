//! The rules' logic, in process: one test for each file under this folder, and two for each rule's own example.
//!
//! README.md in this folder describes the files.

#[allow(dead_code)]
#[path = "../support/authority.rs"]
mod authority;
mod case;
mod certificates;
mod examples;
mod privacy;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use forecheck::simulation::Line;
use libtest_mimic::{Arguments, Failed, Trial};

use self::case::Case;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")
}

fn main() -> ExitCode {
    let mut trials = examples::trials();
    for path in case_files() {
        let group = path.parent().unwrap().file_name().unwrap().to_str().unwrap().to_owned();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        trials.push(Trial::test(format!("{group}::{name}"), move || run_file(&path, &group, &name)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn case_files() -> Vec<PathBuf> {
    let entries = |folder: PathBuf| folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let is_case = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "yaml");
    let mut files: Vec<_> = entries(folder()).flat_map(entries).filter(is_case).collect();
    files.sort();
    files
}

fn run_file(path: &Path, group: &str, name: &str) -> Result<(), Failed> {
    let mut written = case::parse(&std::fs::read_to_string(path)?)?;
    let fields = written.as_object_mut().ok_or("a case is a map")?;
    let expected = fields.remove("expect").ok_or("a case needs `expect`")?;
    let rule = fields.remove("rule").unwrap_or(group.into());
    let case = Case::new(written, rule.as_str().ok_or("`rule` is text")?)?;
    let lines = case.run()?;
    expect(expected.as_str().ok_or("`expect` is text")?, &lines)?;
    compare_with_snapshot(group, name, &lines);
    privacy::check(&case.scenario)
}

/// `expected` is the gravest thing that the rule does.
fn expect(expected: &str, lines: &[Line]) -> Result<(), Failed> {
    let is_said = |kind: &&str| lines.iter().any(|line| line.kind == *kind);
    let gravest = ["deny", "fix", "warn", "unchecked"].into_iter().find(is_said).unwrap_or("quiet");
    if gravest == expected {
        Ok(())
    } else {
        Err(format!("expected {expected}, but got {gravest}:\n{}", text(lines)).into())
    }
}

fn text(lines: &[Line]) -> String {
    certificates::masked(&lines.iter().map(|line| format!("{}: {}\n", line.kind, line.text)).collect::<String>())
}

fn compare_with_snapshot(group: &str, name: &str, lines: &[Line]) {
    if !lines.is_empty() {
        insta::with_settings!({snapshot_path => folder().join(group), prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(name, text(lines));
        });
    }
}
