//! `check` on files, with no cluster.

use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::objects::{PLANTED, fixture_text, hook, merged, runner_set, runtime_values, stream};
use crate::support::{FORECHECK, assert_says, printed, project};

/// Runs in tests/fixtures, with no kubeconfig.
pub fn forecheck(arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
    forecheck_with(&[], arguments, input)
}

pub fn forecheck_with(environment: &[(&str, String)], arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
    let mut command = Command::new(FORECHECK);
    command.args(arguments).env_clear().envs(environment.iter().cloned()).env("KUBECONFIG", "/nonexistent");
    command.current_dir(project("tests/fixtures")).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).ok();
    child.wait_with_output().unwrap()
}

const WITH_ARC: [&str; 5] = ["--with", "arc-controller.yaml", "--with", "arc-namespace.yaml", "--complete"];

fn check(arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
    forecheck(&[&["check"], &WITH_ARC[..], arguments].concat(), input)
}

pub fn json_of(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", printed(output)))
}

pub fn rules_in(report: &Value) -> Vec<&str> {
    report["findings"].as_array().unwrap().iter().map(|finding| finding["rule"].as_str().unwrap()).collect()
}

fn write(dir: &TempDir, name: &str, content: impl AsRef<[u8]>) -> String {
    let path = dir.path().join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, content).unwrap();
    path.to_str().unwrap().to_owned()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn text_reads_like_a_compiler_s() {
    let values = runtime_values("global: {external-argo-cd: {server: {svc: argocd}}}");
    let values: String =
        serde_saphyr::to_string(&values).unwrap().lines().map(|line| format!("    {line}\n")).collect();
    let hook = format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: helm-values-config}}\ndata:\n  values.yaml: |\n{values}"
    );
    let output = check(&["runner-set.yaml", "-", "--with", "argo-cd.yaml"], hook);
    assert_eq!(output.status.code(), Some(1));
    insta::assert_snapshot!(printed(&output));
}

#[test]
fn colour_is_for_terminals_and_no_color_holds() {
    let is_coloured = |environment: &[(&str, String)]| {
        printed(&forecheck_with(environment, &["check", "runner-set.yaml"], "")).contains('\u{1b}')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1".to_owned())]));
    assert!(!is_coloured(&[("CLICOLOR_FORCE", "1".to_owned()), ("NO_COLOR", "1".to_owned())]));
}

#[test]
fn no_format_shows_a_line_that_holds_a_token() {
    let values = runtime_values("{}");
    for input in [values.to_string(), hook(&values).to_string(), stream(&[hook(&values)])] {
        for format in ["text", "json", "sarif", "github"] {
            let text = printed(&check(&["-", "-o", format], &input));
            assert!(text.contains("codefresh-argocd-service") && !text.contains(PLANTED), "{text}");
        }
    }
}

#[test]
fn sarif_and_github_carry_the_place() {
    let set = stream(&[runner_set("runners", "0.9.2")]);
    let line = set.lines().position(|line| line.contains("0.9.2")).unwrap() + 1;
    let run = &json_of(&check(&["-", "-o", "sarif"], &set))["runs"][0];
    let result = &run["results"][0];
    assert_eq!(
        run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"],
        "arc-version-mismatch"
    );
    assert_eq!(
        (&result["level"], &result["locations"][0]["physicalLocation"]["region"]["startLine"]),
        (&json!("error"), &json!(line))
    );
    assert_says(
        &printed(&check(&["-", "-o", "github"], &set)),
        &[&format!("::error file=<stdin>,line={line},col=5,title=arc-version-mismatch::")],
    );
}

#[test]
fn unknown_is_not_absent_and_strict_counts_it() {
    let set = stream(&[runner_set("runners", "")]);
    let unknown = forecheck(&["check", "-o", "json"], &set);
    assert_eq!((unknown.status.code(), rules_in(&json_of(&unknown)).len()), (Some(0), 0));
    assert_eq!(json_of(&unknown)["unchecked"][0]["rule"], "arc-version-label");
    assert_eq!(forecheck(&["check", "--strict"], &set).status.code(), Some(1));
    assert_eq!(forecheck(&["check", "--complete"], &set).status.code(), Some(1));
    assert_eq!(check(&[], &set).status.code(), Some(0));
    assert_eq!(check(&["--strict"], &set).status.code(), Some(1));
    assert_eq!(check(&["--strict", "--fix"], &set).status.code(), Some(0));
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let set = runner_set("runners", "0.9.2");
    let clean = stream(std::slice::from_ref(&set));
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [set]});
    let merged = clean
        .replace("  labels:\n", "  annotations: &common\n")
        .replace("  name: runners", "  labels: {<<: *common}\n  name: runners");
    let variants = [
        format!("\u{feff}{clean}").into_bytes(),
        [b"# caf\xe9\n", clean.as_bytes()].concat(),
        clean.replace('\n', "\r\n").into_bytes(),
        utf16(&clean.replace('\n', "\r\n")),
        format!("Pulled: example.test/charts/set:1.0.0\nDigest: sha256:ab\n---\n# empty\n---\n{clean}---\n...\n")
            .into_bytes(),
        format!("{set:#}").replace("  ", "\t").into_bytes(),
        format!("{{}}\n{set}\n").into_bytes(),
        list.to_string().into_bytes(),
        stream(&[list]).into_bytes(),
        merged.into_bytes(),
    ];
    for variant in variants {
        let output = check(&["-", "-o", "json"], &variant);
        assert_eq!(rules_in(&json_of(&output)), ["arc-version-mismatch"], "{}", String::from_utf8_lossy(&variant));
    }
    assert_says(&printed(&check(&[], clean.replace("\"0.9.2\"", "0.10"))), &["as 0.1,", "Put the version in quotes"]);
}

#[test]
fn a_folder_s_unrelated_files_are_counted_and_a_broken_file_hides_nothing() {
    let dir = TempDir::new().unwrap();
    write(&dir, "a/broken.yaml", "kind: Service\nmetadata:\n  name: a\n bad: 1\n");
    write(&dir, "a/binary.yaml", b"apiVersion: v1 a: 1\nb: \0\n");
    write(&dir, "chart/templates/set.yaml", "kind: AutoscalingRunnerSet\nspec: '{{ .Values.spec }}'\n");
    write(&dir, "chart/Chart.yaml", "name: chart\n");
    write(&dir, "overlay/kustomization.yaml", "patches: [{path: more/size.yaml}]\n");
    write(&dir, "overlay/more/size.yaml", stream(&[merged(runner_set("patched", ""), "spec: {template: null}")]));
    write(&dir, "loose.yaml", "a: 1\n{{- if .Enabled }}\nb: {{ .B }}\n{{- end }}\n");
    write(&dir, "compose.yml", "services: {web: {image: web}}\n");
    write(&dir, "tsconfig.json", "{\n  /* a comment */ \"a\": [1,], ]\n}\n");
    write(&dir, "z/templates/set.yaml", format!("# ${{{{ a }}}}\n{}", stream(&[runner_set("runners", "0.9.2")])));
    let output = check(&[dir.path().to_str().unwrap(), "missing.yaml"], "");
    assert_eq!(output.status.code(), Some(2));
    let words = [
        "broken.yaml:4: ",
        "binary.yaml:2: ",
        "missing.yaml: No such file",
        "arc-version-mismatch",
        "Skipped 1 chart, 1 patch file, 2 templates and 2 unrelated files",
    ];
    assert_says(&printed(&output), &words);
}

#[test]
fn a_list_item_without_a_kind_is_an_error() {
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [{"metadata": {"name": "runners"}}]});
    for text in [list.to_string(), stream(&[list])] {
        let output = check(&[], text);
        assert_eq!(output.status.code(), Some(2));
        assert_says(&printed(&output), &["needs both apiVersion and kind"]);
    }
}

#[test]
fn what_a_later_step_fills_in_is_unknown() {
    let set = merged(runner_set("runners", "${ARC_VERSION}"), "spec: {githubConfigUrl: '<path:ci/github#url>'}");
    let values = runtime_values("global: {runtime: {name: '${CLUSTER}'}}");
    let output = check(&["-", "--with", "argo-cd.yaml", "-o", "json"], stream(&[set, values]));
    assert_eq!(rules_in(&json_of(&output)), [""; 0]);
    assert_says(&printed(&output), &["githubConfigUrl holds a placeholder", "runtime.name holds a placeholder"]);
}

#[test]
fn a_token_in_a_second_values_file_counts() {
    let dir = TempDir::new().unwrap();
    let values = write(&dir, "values.yaml", stream(&[runtime_values("global: {codefresh: {userToken: null}}")]));
    let token = write(&dir, "token.yaml", format!("global: {{codefresh: {{userToken: {{token: {PLANTED}}}}}}}"));
    assert_eq!(check(&[&values, "--with", "argo-cd.yaml"], "").status.code(), Some(1));
    assert_eq!(check(&[&values, &token, "--with", "argo-cd.yaml"], "").status.code(), Some(0));
}

#[test]
fn oversized_input_is_refused_at_once() {
    let dir = TempDir::new().unwrap();
    let huge = write(&dir, "huge.yaml", "");
    std::fs::File::options().write(true).open(&huge).unwrap().set_len(1 << 30).unwrap();
    let bomb: String = (1..50).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1)).collect();
    let output = check(&[&huge, "-"], format!("a0: &a0 x\n{bomb}"));
    assert_eq!(output.status.code(), Some(2));
    assert_says(&printed(&output), &["limit of 128 MiB", "aliases expand"]);
}

#[test]
fn fix_changes_only_the_bytes_of_the_repair() {
    let before =
        format!("# ours\n{}", fixture_text("runner-set.yaml").replace("name: runners", "name: 'runners'  # keep"));
    let template = &before[before.find("  listenerTemplate:").unwrap()..before.find("  template:").unwrap()];
    let after = before
        .replace(template, "")
        .replace("# keep\n", "# keep\n  labels:\n    app.kubernetes.io/version: \"0.14.2\"\n");
    let savings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.trim_end()).into(),
        |text| utf16(&text.replace('\n', "\r\n")),
    ];
    for saved in savings {
        let dir = TempDir::new().unwrap();
        let (path, link) = (write(&dir, "set.yaml", saved(&before)), dir.path().join("link.yaml"));
        std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&path, &link).unwrap();
        assert_says(&printed(&check(&[link.to_str().unwrap(), "--fix"], "")), &["2 repairs made"]);
        assert_eq!(std::fs::read(&path).unwrap(), saved(&after));
        assert_eq!(std::fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o640);
        assert!(link.is_symlink());
        assert_eq!(check(&["-", "--fix"], saved(&before)).stdout, saved(&after));
        assert_eq!(check(&["-", "--fix"], saved(&after)).stdout, saved(&after));
    }
}

#[test]
fn fix_leaves_alone_what_it_cannot_edit_safely() {
    let set = fixture_text("runner-set.yaml");
    let shared = set.replace("  name: runners\n", "  name: runners\n  labels: &all {team: a}\n  annotations: *all\n");
    let latin1 = [b"# caf\xe9\n", set.as_bytes()].concat();
    for text in [shared.into_bytes(), format!("{set}---\nbroken: [\n").into_bytes(), latin1] {
        let dir = TempDir::new().unwrap();
        let path = write(&dir, "set.yaml", &text);
        assert_says(&printed(&check(&[&path, "--fix"], "")), &["left alone", "2 repairs pending"]);
        assert_eq!(std::fs::read(&path).unwrap(), text);
        assert_eq!(check(&["-", "--fix"], &text).stdout, text);
    }
    assert_eq!(check(&["-", "--fix"], b"a\0:\0").stdout, b"a\0:\0");
}

#[test]
fn fix_leaves_a_sops_file_alone() {
    let set = runner_set("runners", "");
    let sops = "sops: {mac: 'ENC[AES256_GCM,data:abc,type:str]', version: 3.9.0}";
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [set]});
    for text in [stream(&[merged(set.clone(), sops)]), merged(set, sops).to_string(), stream(&[merged(list, sops)])] {
        let dir = TempDir::new().unwrap();
        let path = write(&dir, "set.yaml", &text);
        assert_says(&printed(&check(&[&path, "--fix"], "")), &["encrypted with SOPS", "1 repair pending"]);
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
        let filtered = check(&["--fix"], &text);
        assert_says(&printed(&filtered), &["<stdin> was left alone"]);
        assert_eq!(filtered.stdout, text.as_bytes());
    }
}

#[test]
fn a_controller_is_judged_by_the_repairs_that_were_written() {
    let dir = TempDir::new().unwrap();
    let folder = dir.path().to_str().unwrap();
    write(&dir, "controller.yaml", fixture_text("arc-controller.yaml"));
    let add_plain_set = || write(&dir, "plain.yaml", stream(&[runner_set("plain", "")]));
    add_plain_set();
    assert_eq!(forecheck(&["check", "--fix", folder], "").status.code(), Some(0));

    add_plain_set();
    write(&dir, "sealed.yaml", stream(&[merged(runner_set("sealed", ""), "sops: {mac: abc}")]));
    let output = forecheck(&["check", "--fix", folder, "-o", "json"], "");
    let report = json_of(&output);
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(rules_in(&report), ["arc-controller-upgrade", "arc-version-label", "arc-version-label"]);
    let denial = report["findings"][0]["message"].as_str().unwrap();
    assert!(denial.contains("sealed") && !denial.contains("plain"), "{denial}");
    assert_eq!(report["findings"][1]["fixed"], true);
    assert_eq!(report["findings"][2]["fixed"], Value::Null);
    assert_says(&printed(&output), &["was not written"]);
}

#[test]
fn a_wrong_argument_stays_text() {
    let odd = "a\u{1b}[2J\n::error::ghp_0123456789";
    for arguments in [&["check", odd][..], &["check", &format!("--{odd}")], &["check", "-", "--config", odd]] {
        let output = forecheck(arguments, "");
        let errors = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert_eq!(errors.lines().count(), 1, "{errors}");
        assert!(errors.contains("ghp_***") && !errors.contains('\u{1b}'), "{errors}");
    }
}

#[test]
fn no_findings_does_not_stand_for_no_rule_ran() {
    let dir = TempDir::new().unwrap();
    assert_says(&printed(&check(&[dir.path().to_str().unwrap()], "")), &["no rule ran"]);
    assert_says(
        &printed(&forecheck(&["check", "arc-controller.yaml"], "")),
        &["without --snapshot, --cluster or --complete"],
    );
}

#[test]
fn usage_errors_exit_with_2_and_say_what_to_do() {
    for (arguments, words) in [
        (&["explain", "arc-version-lable"][..], "Did you mean \"arc-version-label\"?"),
        (&["check", "runner-set.yaml", "--cluster"], "found no cluster"),
        (&["audit"], "found no cluster"),
        (
            &["check", "runner-set.yaml", "--config", "runner-set.yaml"],
            "runner-set.yaml: line 1: apiVersion: unknown key",
        ),
    ] {
        let output = forecheck(arguments, "");
        assert_eq!(output.status.code(), Some(2));
        assert_says(&printed(&output), &[words]);
    }
    assert_says(&printed(&forecheck(&["completions", "bash"], "")), &["--chart-version", "arc-version-label"]);
    assert_says(&printed(&forecheck(&["--version"], "")), &[env!("CARGO_PKG_VERSION")]);
}

#[test]
fn what_has_no_effect_is_said_and_an_empty_pipe_fails_strict() {
    let lenient = check(&[], "");
    let strict = check(&["--strict"], "");
    assert_eq!((lenient.status.code(), strict.status.code()), (Some(0), Some(1)));
    assert_says(&printed(&lenient), &["standard input is empty"]);

    let set = stream(&[runner_set("runners", "0.14.2")]);
    let text = printed(&check(&["--context", "prod", "--chart-version", "0.30.0"], &set));
    assert_says(&text, &["--context need --cluster", "--chart-version has no effect"]);
    assert!(!printed(&check(&[], &set)).contains("note:"));
}
