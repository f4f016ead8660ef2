//! The example that `forecheck explain` prints for each rule, in files and in a Helm release.

use forecheck::simulation::{self, Example, Line};
use libtest_mimic::{Failed, Trial};
use serde_json::{Value, json};

use crate::case::{self, Case};
use crate::{certificates, compare_with_snapshot, expect};

/// A document of an example that starts with this is not part of the install.
const STORED: &str = "# In the cluster:";
const IN_CRDS: &str = "# In the chart's crds folder:";

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for Example { rule, mode, failing, passing } in simulation::examples() {
        let expected = if mode == "off" { "warn" } else { mode };
        let same_rule = rule.clone();
        trials.push(Trial::test(format!("{rule}::example"), move || {
            let lines = run(&rule, &failing, expected)?;
            compare_with_snapshot(&rule, "example", &lines);
            Ok(())
        }));
        trials.push(Trial::test(format!("{same_rule}::example_corrected"), move || {
            run(&same_rule, &passing, "quiet").map(drop)
        }));
    }
    trials
}

/// Returns what `check` says, once it is shown that admission does the same.
fn run(rule: &str, example: &str, expected: &str) -> Result<Vec<Line>, Failed> {
    let text = certificates::fill_in(example);
    let (stored, written): (Vec<&str>, Vec<&str>) =
        text.split("---\n").partition(|document| document.starts_with(STORED));
    let (crds, written): (Vec<&str>, Vec<&str>) = written.into_iter().partition(|it| it.starts_with(IN_CRDS));
    let text = written.join("---\n");
    let documents: Vec<Value> = serde_saphyr::from_multiple(&text).unwrap_or_default();
    let (objects, values): (Vec<Value>, Vec<Value>) =
        documents.iter().cloned().partition(|document| document["kind"].is_string());

    // The base `RULE-example`, or else that of the rule's family, has what the example takes for granted.
    let family = rule.split('-').next().unwrap();
    let base = [rule, family].into_iter().find_map(|prefix| case::base(&format!("{prefix}-example")));
    let mut surroundings = base.unwrap_or(json!({}));
    let is_only_in_files = surroundings.as_object_mut().unwrap().remove("onlyInFiles").is_some();
    let is_only_in_admission = surroundings.as_object_mut().unwrap().remove("onlyInAdmission").is_some();
    let is_only_in_audit = surroundings.as_object_mut().unwrap().remove("onlyInAudit").is_some();
    let is_repository = surroundings.as_object_mut().unwrap().remove("repository").is_some();
    let mut release = surroundings.as_object_mut().unwrap().remove("release").unwrap_or(json!({}));
    release["objects"] = json!(objects);
    release["crds"] = serde_saphyr::from_multiple::<Value>(&crds.join("---\n"))?.into();
    // No rule may deny the corrected example.
    if expected == "quiet" {
        surroundings.as_object_mut().unwrap().remove("alsoDenied");
    }
    let mut cluster: Vec<Value> = serde_saphyr::from_multiple(&stored.join("---\n"))?;
    cluster.extend(documents.split_last().into_iter().flat_map(|(_, earlier)| earlier).cloned());
    cluster.extend(surroundings["cluster"].as_array().into_iter().flatten().cloned());
    cluster.extend(documents.last().filter(|_| is_only_in_audit).cloned());
    surroundings["cluster"] = cluster.into();
    if is_only_in_admission || is_only_in_audit {
        let (way_in, input) =
            if is_only_in_audit { ("audit", json!(true)) } else { ("write", json!({"helmRelease": release})) };
        surroundings[way_in] = input;
        let lines = Case::new(surroundings, rule)?.run()?;
        return expect(expected, &lines).map(|()| lines);
    }

    let exported = example.lines().filter_map(|line| line.strip_prefix("# export ")?.split_once('='));
    let mut in_files = surroundings.clone();
    in_files["check"] = json!({"files": {"example.yaml": text}, "environment": exported.collect::<Value>()});
    in_files["check"]["repository"] = is_repository.into();
    let lines = Case::new(in_files, rule)?.run()?;
    expect(expected, &lines)?;

    // A program's config file never reaches a cluster.
    let is_config_file = objects.is_empty() && values.first().is_none_or(|values| values["global"].is_null());
    if is_config_file || is_only_in_files {
        return Ok(lines);
    }
    let mut in_admission = surroundings;
    in_admission["write"] = match values.first() {
        Some(values) => json!({"base": format!("{family}-hook"), "data": {"values.yaml": values.to_string()}}),
        // A repair is reported when its object arrives, and not at the release.
        None if expected == "fix" => objects.last().unwrap().clone(),
        None => json!({"helmRelease": release}),
    };
    expect(expected, &Case::new(in_admission, rule)?.run()?)?;
    Ok(lines)
}
