//! A build's error shows its cause, and no value of a Secret.

use super::{CHART, Repository, local_application};
use crate::support::{assert_says, printed};

#[track_caller]
fn assert_hides(repository: &Repository, cause: &str) {
    let text = printed(&repository.check(&["."]));
    assert_says(&text, &[", because ", cause]);
    // The password as text, in base64 and as bytes.
    assert!(["hunter", "aHVudGVy", "104 117"].iter().all(|form| !text.contains(form)), "{text}");
}

#[test]
fn kustomize_s_errors_show_no_secret() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData:\n  password: ";
    let repository = Repository::of(&[
        ("secret.yaml", &format!("{secret}hunter2")),
        ("alias.txt", &format!("{secret}*hunter2")),
        ("password", "hunter2"),
    ]);
    repository.write("latin.env", b"PASSWORD=hunter2\xe9\n");
    repository.write("wide.env", b"\xff\xfeA\0=\0h\0u\0n\0t\0e\0r\0");
    let split = |field: &str| {
        format!(
            "replacements: [{{source: {{kind: Secret, fieldPath: {field}, options: {{delimiter: /, index: 9}}}}, \
             targets: [{{select: {{kind: Secret}}}}]}}]"
        )
    };
    for (kustomization, cause) in [
        ("secretGenerator: [{name: db, literals: ['password:hunter2']}]".to_owned(), "invalid literal source"),
        ("secretGenerator: [{name: db, envs: [latin.env]}]".to_owned(), "invalid utf8 bytes"),
        ("secretGenerator: [{name: db, envs: [wide.env]}]".to_owned(), "invalid utf8 bytes"),
        (
            "generators: ['{apiVersion: builtin, kind: SecretGenerator, metadata: {name: db}, literals: [hunter2]}']"
                .to_owned(),
            "invalid literal source",
        ),
        ("secretGenerator: [{name: db, files: [password=hunter2]}]".to_owned(), "does not exist"),
        ("secretGenerator: [{name: db, envs: [PASSWORD=hunter2]}]".to_owned(), "does not exist"),
        ("generators: ['{kind: SecretGenerator, literals: [a=hunter2']".to_owned(), "cannot be read"),
        ("resources: [alias.txt]".to_owned(), "unknown anchor"),
        (format!("resources: [secret.yaml]\n{}", split("stringData.password")), "out of bounds"),
        (format!("secretGenerator: [{{name: db, files: [password]}}]\n{}", split("data.password")), "out of bounds"),
    ] {
        repository.write("kustomization.yaml", &kustomization);
        assert_hides(&repository, cause);
    }
}

#[test]
fn helm_s_errors_show_no_value() {
    let repository = Repository::of(&[
        ("app.yaml", &local_application("chart", "helm: {valuesObject: {login: '*hunter2'}}")),
        ("chart/Chart.yaml", CHART),
        ("chart/values.yaml", "other: hunter3\nkey: required"),
    ]);
    for (template, cause) in [
        ("kind: Secret\nstringData:\n  password: {{ .Values.login }}", "unknown anchor"),
        (r#"{{ fail (print "a longer one is required: " (b64enc .Values.other)) }}"#, "a longer one is required"),
    ] {
        repository.write("chart/templates/secret.yaml", template);
        assert_hides(&repository, cause);
    }
}
