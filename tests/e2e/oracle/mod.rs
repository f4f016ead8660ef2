//! Holds forecheck's predictions against Kubernetes' own admission, controllers and scheduler.
//!
//! Each situation gives two installs, one just inside and one just outside what works. `check --cluster` predicts, the
//! install is applied, and the cluster alone says whether it worked. FORECHECK_SEED picks other kinds and sizes.

mod cluster;
mod install;
mod situations;

use self::cluster::Cluster;
use self::install::Install;
use crate::support::Scene;

#[test]
fn predictions_agree_with_the_real_scheduler_and_controllers() {
    // Taking the shared control plane's turn keeps this one's load away from the tests that measure time.
    let _turn = Scene::new();
    let seed = std::env::var("FORECHECK_SEED").map_or(1, |seed| seed.parse().unwrap());
    let installs = situations::all(seed);
    let cluster = Cluster::start(&installs);
    let predictions: Vec<Vec<String>> = installs.iter().map(|install| cluster.predict(install)).collect();
    let failures = cluster.apply(&installs);

    let mut wrong = Vec::new();
    for ((install, findings), failure) in installs.iter().zip(&predictions).zip(&failures) {
        let Install { situation, kind, replicas, is_meant_to_fail, .. } = install;
        let title = format!("{situation} ({kind} of {replicas}, seed {seed})");
        match (failure, findings.first()) {
            _ if failure.is_some() != *is_meant_to_fail => {
                wrong.push(format!("{title} is not what it is meant to be: {failure:?}"))
            }
            (Some(failure), None) => wrong.push(format!("{title} was missed: {failure}")),
            (None, Some(finding)) => wrong.push(format!("{title} drew a false alarm: {finding}")),
            (Some(_), Some(_)) | (None, None) => {}
        }
    }
    assert!(wrong.is_empty(), "{} of {} installs:\n{}", wrong.len(), installs.len(), wrong.join("\n"));
}
