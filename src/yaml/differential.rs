//! Shows that generated values files mean the same to this reader and to the real helm.

use std::process::Command;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::Value;

use super::values;

const FILES: usize = 1_000;

fn scalar() -> impl Strategy<Value = String> {
    const ODD: &[&str] = &[
        "yes",
        "No",
        "ON",
        "off",
        "y",
        "N",
        "yEs",
        "tRUE",
        "True",
        "~",
        "null",
        "Null",
        "nULL",
        "0755",
        "089",
        "0o17",
        "0x1F",
        "0b101",
        "-0x1f",
        "1_000",
        "_1",
        "1e3",
        "1E+2",
        "1.10",
        "1.",
        ".5",
        "+.5",
        "-0",
        "+12",
        "12:30",
        "2024-01-01",
        "2024-01-01T10:00:00Z",
        "0.14.2",
        "0.10",
        "1e",
        "0x",
        "'yes'",
        "\"0755\"",
        "!!str 12",
        "!!int '12'",
        "'it''s'",
        "\"a\\tb\\u00e9\"",
        "a#b",
        "a #b",
        "9007199254740993",
        "18446744073709551616",
        "=",
        "é",
    ];
    prop_oneof![prop::sample::select(ODD).prop_map(str::to_owned), "[+-]?[0-9][0-9_.eExob]{0,5}"]
}

fn key() -> impl Strategy<Value = &'static str> {
    prop::sample::select(&["a", "b", "c", "on", "n", "'on'", "1", "0x10", "1.5", "\"a\""][..])
}

fn entry() -> impl Strategy<Value = String> {
    prop_oneof![
        6 => (key(), scalar()).prop_map(|(key, value)| format!("{key}: {value}")),
        1 => (key(), "[|>][+-]?").prop_map(|(key, header)| format!("{key}: {header}\n    one\n     two\n\n    three\n")),
        1 => key().prop_map(|key| format!("{key}: folded\n    text")),
        1 => key().prop_map(|key| format!("{key}: *first")),
        2 => prop::sample::select(&["<<: *first", "<<: [*first, *second]", "<<: {b: inline}", "'<<': 1"][..]).prop_map(str::to_owned),
    ]
}

/// One top-level key, named for the file, in one or two documents.
fn file(index: usize) -> impl Strategy<Value = String> {
    let document = prop::collection::vec(entry(), 1..6).prop_map(move |entries| {
        format!("f{index}:\n  x: &first {{a: 1, b: 2}}\n  z: &second {{b: 3, c: 4}}\n  {}\n", entries.join("\n  "))
    });
    (prop::collection::vec(document, 1..3), any::<bool>())
        .prop_map(|(documents, is_crlf)| documents.join("---\n").replace('\n', if is_crlf { "\r\n" } else { "\n" }))
}

/// Helm holds every number as a float, and drops or keeps a null depending on its version.
fn comparable(value: &Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().map_or(Value::Null, |number| (number + 0.0).into()),
        Value::Object(map) => map
            .iter()
            .filter(|(_, inner)| !inner.is_null())
            .map(|(key, inner)| (key.clone(), comparable(inner)))
            .collect(),
        other => other.clone(),
    }
}

#[test]
fn generated_files_mean_the_same_to_helm() {
    let dir = tempfile::tempdir().unwrap();
    std::fs::create_dir(dir.path().join("templates")).unwrap();
    std::fs::write(dir.path().join("Chart.yaml"), "{apiVersion: v2, name: echo, version: 1.0.0}").unwrap();
    std::fs::write(dir.path().join("templates/echo.yaml"), "# {{ toJson .Values }}\nkind: Echo\n").unwrap();
    let mut runner = TestRunner::deterministic();
    let files: Vec<String> = (0..FILES).map(|index| file(index).new_tree(&mut runner).unwrap().current()).collect();

    let tools = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lab/tools.sh")).output().unwrap();
    let mut helm = Command::new(format!("{}/helm", String::from_utf8(tools.stdout).unwrap().trim()));
    helm.args(["template", "."]).current_dir(&dir).env("KUBECONFIG", "none");
    for (index, text) in files.iter().enumerate() {
        std::fs::write(dir.path().join(format!("{index}.values")), text).unwrap();
        helm.arg(format!("--values={index}.values"));
    }
    let output = helm.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let rendered = String::from_utf8(output.stdout).unwrap();
    let echoed: Value =
        serde_json::from_str(&rendered.lines().find(|line| line.starts_with("# {")).unwrap()[2..]).unwrap();

    for (index, text) in files.iter().enumerate() {
        let key = format!("f{index}");
        assert_eq!(comparable(&values(text).unwrap()[&key]), comparable(&echoed[&key]), "{text}");
    }
}
