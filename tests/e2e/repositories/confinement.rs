//! A stranger's repository reaches no file outside itself and no host that is not listed.

use std::net::TcpListener;

use super::{CHART, CONFIG_MAP, GIT_CONFIG, Repository, flux, local_application, set, set_template};
use crate::support::objects::PLANTED;
use crate::support::relay::{Acceptor, read_request, write_response};
use crate::support::{assert_says, printed};

const OUTSIDE: &str = "leads outside the repository";
const BOUNDS: &str = "{minRunners: 5, maxRunners: 1}";

/// A Git repository in the folder `repo`, and beside it the folder `outside`.
fn beside_outside(files: &[(&str, &str)]) -> Repository {
    let repository = Repository::of(&[
        ("repo/.git/config", GIT_CONFIG),
        ("repo/.git/token", PLANTED),
        ("outside/Chart.yaml", &CHART.replace("runners", "outside")),
        ("outside/values.yaml", &format!("login: {PLANTED}")),
        ("outside/kustomization.yaml", "resources: [set.yaml]"),
        ("outside/set.yaml", &set("0.14.2", &format!("{{githubConfigUrl: {PLANTED}}}"))),
    ]);
    files.iter().for_each(|(name, text)| repository.write(&format!("repo/{name}"), *text));
    repository
}

#[track_caller]
fn assert_refuses(repository: &Repository, words: &[&str]) {
    let text = printed(&repository.check(&["repo"]));
    assert_says(&text, words);
    assert!(!text.contains(PLANTED), "{text}");
}

fn transformer(fields: &str) -> String {
    format!("{{apiVersion: builtin, kind: PatchTransformer, metadata: {{name: a}}, {fields}}}")
}

fn silent_listener() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let host = listener.local_addr().unwrap().to_string();
    (listener, host)
}

#[test]
fn a_kustomization_reads_nothing_outside() {
    let repository = beside_outside(&[("k/configs/kustomization.yaml", "resources: [a.yaml]")]);
    repository.link("repo/k/link", "../../outside");
    let absolute = repository.folder.path().join("outside/set.yaml").display().to_string();
    for (path, cause) in [
        ("../../outside/set.yaml", OUTSIDE),
        ("link/set.yaml", OUTSIDE),
        (&absolute, OUTSIDE),
        ("/proc/self/environ", OUTSIDE),
        ("/dev/zero", OUTSIDE),
        ("../.git/token", "leads into .git"),
    ] {
        let config = transformer(&format!("Path: {path}"));
        repository.write("repo/k/configs/a.yaml", &config);
        for kustomization in [
            format!("resources: [{path}]"),
            format!("configMapGenerator: [{{name: a, files: [v={path}]}}]"),
            format!("secretGenerator: [{{name: a, ENVS: [{path}]}}]"),
            format!("patchesStrategicMerge: [{path}]"),
            format!("replacements: [{{path: {path}}}]"),
            format!("openapi: {{path: {path}}}"),
            format!("transformers: ['{config}']"),
            "transformers: [configs]".to_owned(),
        ] {
            repository.write("repo/k/kustomization.yaml", &kustomization);
            let name = path.rsplit('/').next().unwrap();
            assert_refuses(&repository, &["repo/k was not built", &format!("{name} {cause}")]);
        }
    }
    repository.write("repo/k/kustomization.yaml", "resources: [../../outside]");
    assert_refuses(&repository, &[OUTSIDE]);
    repository.write("repo/k/kustomization.yaml", &format!("resources: ['file://{absolute}']"));
    assert_refuses(&repository, &["only by HTTP or HTTPS"]);
    repository.write("repo/k/kustomization.yaml", "resources: []");
    repository.write("repo/apps.yaml", &flux("apps", "{path: ./k, components: [../../outside]}"));
    assert_refuses(&repository, &["apps was not built", OUTSIDE]);
}

#[test]
fn a_chart_reads_nothing_outside() {
    let template = r#"{{ fail (print (toJson .Values) (.Files.Get "file")) }}"#;
    let chart = |helm: &str| {
        beside_outside(&[
            ("app.yaml", &local_application("chart", &format!("helm: {helm}"))),
            ("chart/Chart.yaml", CHART),
            ("chart/templates/a.yaml", template),
        ])
    };
    for file in ["../../outside/values.yaml", "/../outside/values.yaml", "../../outside/absent.yaml"] {
        let repository = chart(&format!("{{valueFiles: [{file}], ignoreMissingValueFiles: true}}"));
        assert_refuses(&repository, &[&format!("{file} {OUTSIDE}")]);
    }
    for (link, target, cause) in [
        ("file", "../../outside/values.yaml", OUTSIDE),
        ("values.yaml", "../../outside/values.yaml", OUTSIDE),
        ("charts/outside", "../../../outside", OUTSIDE),
        ("file", "../.git/token", "leads into .git"),
    ] {
        let repository = chart("{}");
        repository.link(&format!("repo/chart/{link}"), target);
        assert_refuses(&repository, &["local was not built", &format!("repo/chart/{link} {cause}")]);
    }
    let repository = chart("{}");
    let dependency = "dependencies: [{name: outside, version: 1.0.0, repository: 'file://../../outside'}]";
    repository.write("repo/chart/Chart.yaml", &format!("{CHART}{dependency}"));
    assert_refuses(&repository, &[&format!("../../outside {OUTSIDE}")]);
}

#[test]
fn a_link_out_of_the_repository_is_neither_read_nor_repaired() {
    let repository = beside_outside(&[]);
    let text = repository.read("outside/set.yaml").replace("restartPolicy: Never", "hostname: runner");
    repository.write("outside/set.yaml", &text);
    repository.link("repo/set.yaml", "../outside/set.yaml");
    repository.link("repo/deploy", "../outside");
    assert_refuses(&repository, &[&format!("the link repo/set.yaml {OUTSIDE}")]);
    assert_eq!(repository.check(&["repo", "--fix"]).status.code(), Some(0));
    for named in ["repo/set.yaml", "repo/deploy/", "repo/deploy/set.yaml"] {
        let output = repository.check(&[named, "--fix"]);
        assert_eq!(output.status.code(), Some(2));
        assert_says(&printed(&output), &[OUTSIDE]);
    }
    assert_eq!(repository.read("outside/set.yaml"), text);
}

#[test]
fn what_stays_inside_the_repository_is_built() {
    let size = transformer("path: size.yaml, target: {kind: AutoscalingRunnerSet}");
    let repository = beside_outside(&[
        ("common/set.yaml", &set("0.14.2", "{maxRunners: 1}")),
        ("base/kustomization.yaml", "resources: [../common/set.yaml]\ncommonAnnotations: {path: /metrics}"),
        ("configs/kustomization.yaml", "resources: [size.yaml]"),
        ("configs/size.yaml", &size),
        ("prod/kustomization.yaml", "resources: [link]\ntransformers: [../configs]"),
        ("prod/size.yaml", "- {op: add, path: /spec/minRunners, value: 5}"),
        ("chart/Chart.yaml", CHART),
        ("chart/.helmignore", ".venv/\n"),
        ("templates/set.yaml", &set_template()),
        ("values.yaml", "least: 20"),
    ]);
    repository.link("repo/prod/link", "../base");
    repository.link("repo/chart/templates", "../templates");
    repository.link("repo/chart/.venv/python", "/bin/sh");
    assert_says(&printed(&repository.check(&["repo/prod"])), &["error[arc-runner-bounds]"]);
    assert_eq!(
        repository.findings(&["repo/chart", "-f", "repo/values.yaml"]),
        ["deny arc-runner-bounds repo/values.yaml: least: 20"]
    );
}

#[test]
fn a_submodule_belongs_to_its_superproject_and_a_linked_work_tree_to_itself() {
    let repository = beside_outside(&[
        ("base/kustomization.yaml", "resources: [set.yaml]"),
        ("base/set.yaml", &set("0.14.2", BOUNDS)),
        ("inner/.git", "gitdir: ../.git/modules/inner"),
        ("inner/kustomization.yaml", "resources: [../base]"),
    ]);
    assert_eq!(repository.findings(&["repo/inner"]), ["deny arc-runner-bounds repo/base/set.yaml: minRunners: 5"]);
    repository.write("repo/inner/.git", "gitdir: ../.git/worktrees/inner");
    assert_says(&printed(&repository.check(&["repo/inner"])), &[OUTSIDE]);
}

#[test]
fn without_git_only_a_base_is_read_from_outside_the_input() {
    let repository = Repository::of(&[
        ("base/kustomization.yaml", "resources: [set.yaml]"),
        ("base/set.yaml", &set("0.14.2", BOUNDS)),
        ("other/set.yaml", &set("0.14.2", BOUNDS)),
        ("prod/kustomization.yaml", "resources: [../base]"),
    ]);
    let in_prod = || repository.command(&["."]).current_dir(repository.folder.path().join("prod")).output().unwrap();
    assert_eq!(in_prod().status.code(), Some(1));
    repository.write("prod/kustomization.yaml", "resources: [../other/set.yaml]");
    assert_says(&printed(&in_prod()), &["../other/set.yaml leads outside the input"]);
    assert_eq!(repository.check(&["prod"]).status.code(), Some(1));
}

#[test]
fn no_spelling_of_a_kustomization_dials_out() {
    let (listener, host) = silent_listener();
    let url = format!("http://{host}/a.yaml");
    let unlisted = format!("--allow-host {host}");
    let config = transformer(&format!("path: \"{url}\""));
    let patch = format!("[{{target: {{name: a}}, patch: '[{{op: add, path: /path, value: \"{url}\"}}]'}}]");
    let list = format!("{{apiVersion: builtin, kind: List, items: [{config}]}}");
    for (kustomization, folder, cause) in [
        ("transformers: [configs]".to_owned(), "resources: [remote.yaml]".to_owned(), unlisted.as_str()),
        ("transformers: [configs]".to_owned(), format!("resources: [blank.yaml]\npatches: {patch}"), "could change"),
        (format!("validators: ['{list}']"), String::new(), &unlisted),
        (format!("generators: ['{}']", transformer(&format!("\"<<\": {{path: \"{url}\"}}"))), String::new(), "the key"),
        (format!("resources: [{url}]\nnamePrefix: \"it\\'s\""), String::new(), &unlisted),
        (format!("re\u{17f}ources: [{url}]"), String::new(), "has the key"),
        (format!("<<: {{crds: [HTTP://{host}/a]}}"), String::new(), &unlisted),
        (format!("patchesStrategicMerge: ['http://{host}/a: b']"), String::new(), "only by HTTP or HTTPS"),
    ] {
        let repository = Repository::of(&[
            ("kustomization.yaml", &kustomization),
            ("configs/kustomization.yaml", &folder),
            ("configs/remote.yaml", &config),
            ("configs/blank.yaml", &transformer("")),
        ]);
        assert_says(
            &printed(&repository.check(&[".", "--build-timeout=5s"])),
            &["could not check some objects", cause],
        );
        assert!(listener.accept().is_err(), "{kustomization}");
    }
}

#[test]
fn an_allowed_host_is_fetched_from_but_leads_nowhere_else() {
    let (listener, unlisted) = silent_listener();
    let server = Acceptor::on_any_port(move |stream| match read_request(&stream)?.0.split(' ').nth(1) {
        Some("/set.yaml") => write_response(stream, 200, "", &set("0.14.2", BOUNDS)),
        Some("/moved.yaml") => write_response(stream, 302, &format!("Location: http://{unlisted}/\r\n"), ""),
        _ => write_response(stream, 404, "", ""),
    });
    let host = server.address.to_string();
    let repository = beside_outside(&[("a.yaml", CONFIG_MAP)]);
    let check = |reference: &str| {
        repository.write("repo/kustomization.yaml", &format!("resources: [a.yaml, 'http://{host}/{reference}']"));
        printed(&repository.check(&["repo", "--allow-host", &host]))
    };
    assert_says(&check("set.yaml"), &["error[arc-runner-bounds]"]);
    assert_says(&check("a/../../../../outside"), &["has \"..\" in it"]);

    let mark = repository.folder.path().join("ran");
    assert_says(&check(&format!("org/repo.git?ref=--upload-pack=touch%20{}", mark.display())), &["was not built"]);
    assert!(!mark.exists());

    if cfg!(target_os = "linux") {
        assert_says(&check("moved.yaml"), &["was not built"]);
        assert!(listener.accept().is_err());
    }
}
