//! Files that a deployer outside the input, or one of another repository, applies.

use super::{GIT_CONFIG, Repository, application, flux, local_application, set};
use crate::support::{assert_says, printed};

const PATCHES: &str =
    "patches: [{target: {kind: AutoscalingRunnerSet}, patch: '[{op: remove, path: /spec/template/spec/hostname}]'}]";

fn repairable() -> String {
    set("0.14.2", "{}").replace("restartPolicy: Never", "hostname: runner")
}

#[test]
fn fix_looks_for_deployers_from_the_git_root() {
    let plain = flux("apps", "{path: ./apps}");
    let patching = flux("apps", &format!("{{path: ./apps, {PATCHES}}}"));
    let unbuildable = "resources: [apps.yaml, 'https://git.example.test/base']";
    for (files, is_repaired) in [
        (vec![("prod/apps.yaml", plain.as_str())], true),
        (vec![("prod/apps.yaml", &patching)], false),
        (vec![("prod/apps.yaml", &plain), ("staging/apps.yaml", &plain)], false),
        (vec![("prod/apps.yaml", &patching), ("prod/kustomization.yaml", unbuildable)], false),
        (vec![("prod/apps.yaml", &local_application("apps", &format!("kustomize: {{{PATCHES}}}")))], false),
    ] {
        let repository = Repository::of(&files);
        repository.write(".git/config", GIT_CONFIG);
        repository.write("apps/kustomization.yaml", "resources: [set.yaml]");
        for (folder, path) in [(".", "apps"), ("apps", "."), ("apps", "set.yaml")] {
            repository.write("apps/set.yaml", &repairable());
            let mut command = repository.command(&[path, "--fix"]);
            let text = printed(&command.current_dir(repository.folder.path().join(folder)).output().unwrap());
            assert_eq!(repository.read("apps/set.yaml") != repairable(), is_repaired, "{files:?} {path}: {text}");
            assert_eq!(text.contains("a deployer of it"), !is_repaired, "{text}");
        }
    }
}

#[test]
fn a_path_of_another_repository_that_exists_here_only_warns_and_is_not_repaired() {
    let url = "https://git.example.test/other";
    let source = format!(
        "{{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, \
         metadata: {{name: other, namespace: flux-system}}, spec: {{url: '{url}'}}}}\n---\n"
    );
    let broken = repairable().replace("https://github.com", "nowhere");
    for deployer in [
        application("other", &format!("{{source: {{repoURL: '{url}', path: deploy/base}}}}")),
        source + &flux("other", "{path: ./deploy/base, sourceRef: {name: other}}"),
    ] {
        let repository = Repository::of(&[
            (".git/config", GIT_CONFIG),
            ("cluster/other.yaml", &deployer),
            ("deploy/base/set.yaml", &broken),
        ]);
        let output = repository.check(&[".", "--fix"]);
        assert_eq!(output.status.code(), Some(0));
        assert_says(&printed(&output), &["warning[arc-config-url]", "names another repository"]);
        assert_eq!(repository.read("deploy/base/set.yaml"), broken);

        // A linked work tree has the remotes of the main one.
        repository.write(".git/worktrees/topic/commondir", "../..\n");
        repository.write(".topic/.git", "gitdir: ../.git/worktrees/topic\n");
        repository.write(".topic/cluster/other.yaml", &deployer);
        repository.write(".topic/deploy/base/set.yaml", &broken);
        assert_says(&printed(&repository.check(&[".topic"])), &["warning[arc-config-url]"]);

        repository.write(".git/config", &format!("url = {url}"));
        assert_eq!(repository.check(&["."]).status.code(), Some(1));
    }
}
