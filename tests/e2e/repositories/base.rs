//! `--base`: only what is new is reported, and the base is the previous version.

use std::process::Command;

use super::{Repository, deployment, flux};
use crate::support::objects::one;
use crate::support::{FORECHECK, assert_says, printed, project};

const BASE: [&str; 3] = [".", "--base", "main"];
const CLAIM: &str = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: shop},
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}";

fn shop(spec: &str, files: &[(&str, &str)]) -> Repository {
    let root = flux("flux-system", "{path: ./prod, prune: true}");
    let shop = flux("shop", &format!("{{path: ./shop, {spec}}}"));
    Repository::committed(&[&[("prod/root.yaml", &*root), ("prod/shop.yaml", &shop)], files].concat())
}

#[test]
fn old_findings_pass_wherever_they_move_and_the_repository_is_left_as_it_is() {
    let old = deployment("old", "1GB");
    let repository = shop("", &[("shop/all.yaml", &old), ("shop/broken.yaml", "apiVersion: v1\nkind: [\n")]);
    repository.git("checkout -qb change");
    repository.write("shop/all.yaml", &format!("{}{old}", deployment("new", "1Gi")));
    let index = std::fs::read(repository.folder.path().join(".git/index")).unwrap();
    let output = repository.check(&[&BASE[..], &["--strict"]].concat());
    assert!(output.status.success(), "{}", printed(&output));
    assert_says(&printed(&output), &["Left out 2 findings that main has too.", "nothing new since main."]);
    assert_eq!(std::fs::read(repository.folder.path().join(".git/index")).unwrap(), index);

    repository.write("shop/all.yaml", &format!("{}{old}", deployment("new", "1GB")));
    let root = repository.folder.path().to_str().unwrap();
    for path in [".", "./", "shop/all.yaml", root] {
        let report = repository.report(&[path, "--base", "main"]);
        assert_eq!(report["findings"].as_array().unwrap().len(), 1, "{report}");
        assert_eq!(report["findings"][0]["object"], "Deployment shop/new");
    }
}

#[test]
fn what_main_has_mended_since_is_not_this_branch_s_doing() {
    let repository = shop("", &[("shop/all.yaml", &deployment("web", "1GB"))]);
    repository.git("branch change");
    repository.write("shop/all.yaml", &deployment("web", "1Gi"));
    repository.git("commit -qam mend");
    repository.git("checkout -q change");
    assert!(repository.findings(&BASE).is_empty());
}

#[test]
fn the_base_shows_what_cannot_change_and_what_would_be_pruned() {
    let web = deployment("web", "1Gi");
    let said = |spec: &str, claim: &str, change: &dyn Fn(&Repository)| {
        let repository = shop(spec, &[("shop/web.yaml", &web), ("shop/claim.yaml", claim)]);
        change(&repository);
        let output = repository.check(&BASE);
        assert!(output.status.success(), "{}", printed(&output));
        printed(&output)
    };
    let relabelled = said("", CLAIM, &|it| it.write("shop/web.yaml", &web.replace("app: web", "app: shop")));
    assert_says(&relabelled, &["warning[release-immutable]", "spec.selector"]);
    assert_says(
        &said("", CLAIM, &|it| it.write("shop/claim.yaml", &CLAIM.replace("2Gi", "1Gi"))),
        &["cannot be resized"],
    );
    assert_says(&said("", CLAIM, &|it| it.write("shop/claim.yaml", &CLAIM.replace("2Gi", "3Gi"))), &["nothing new"]);

    let remove = |it: &Repository| it.git("rm -q shop/claim.yaml");
    let pruned = "Flux Kustomization flux-system/shop prunes PersistentVolumeClaim shop/data";
    assert_says(&said("prune: true", CLAIM, &remove), &[pruned]);
    assert_says(&said("prune: true", CLAIM, &|it| it.git("rm -q prod/shop.yaml -r shop")), &[pruned]);
    assert_says(&said("prune: false", CLAIM, &remove), &["nothing new"]);
    let kept = CLAIM.replace("name: data", "name: data, annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}");
    assert_says(&said("prune: true", &kept, &remove), &["nothing new"]);
}

#[test]
fn an_object_that_is_removed_is_missed_by_what_names_it() {
    let web = deployment("web", "1Gi")
        .replace("image: web", "image: web\n        envFrom: [{configMapRef: {name: settings}}]");
    let settings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}}";
    let repository = shop("", &[("shop/web.yaml", &web), ("shop/settings.yaml", settings)]);
    repository.git("rm -q shop/settings.yaml");
    assert_says(&printed(&repository.check(&BASE)), &["the input no longer has ConfigMap \"settings\""]);
}

#[test]
fn a_shallow_clone_is_told_what_to_fetch() {
    let repository = shop("", &[("shop/web.yaml", &deployment("web", "1Gi"))]);
    repository.git("commit -q --allow-empty -m later");
    repository.git(&format!("clone -q --depth=1 file://{} .clone", repository.folder.path().display()));
    let output = repository.check(&[".clone", "--base", "HEAD~1"]);
    assert_eq!(output.status.code(), Some(2));
    assert_says(&printed(&output), &["shallow clone", "fetch-depth: 0"]);
}

#[test]
fn the_pre_commit_hook_judges_the_change_and_all_of_a_first_commit() {
    let hooks = one(&std::fs::read_to_string(project(".pre-commit-hooks.yaml")).unwrap());
    let passes = |repository: &Repository| {
        let mut hook = Command::new("/bin/sh");
        let folder = std::path::Path::new(FORECHECK).parent().unwrap().display();
        hook.args(["-c", hooks[1]["entry"].as_str().unwrap()])
            .env_clear()
            .env("PATH", format!("{folder}:{}", repository.path));
        hook.env("HOME", "/nonexistent").current_dir(&repository.folder).output().unwrap().status.code()
    };
    let repository = Repository::of(&[("web.yaml", &deployment("web", "1GB"))]);
    repository.git("init -q");
    assert_eq!(passes(&repository), Some(1));
    repository.git("add -A");
    repository.git("commit -qm first");
    assert_eq!(passes(&repository), Some(0));
}
