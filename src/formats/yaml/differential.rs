//! Shows that generated and odd files mean the same to this reader as to the real helm and kubectl.

use std::io::Write;
use std::net::TcpListener;
use std::process::Command;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::Value;

use super::{documents, values};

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

    let mut helm = Command::new(tool("helm"));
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

/// Each follows the head of a ConfigMap. kubectl decides which of them are YAML, and what they mean.
const ODD_ENDINGS: &[&str] = &[
    "x: [apply, -f, -]\n",
    "x: [-, a, -]\n",
    "x: \"a\"# c\nz: [a]# c\nw: 'b'#c\n",
    "x: |# c\n  a\n",
    "x: |\n  no line break",
    "x: >+\n  a\n\n---\n",
    "x: |\n  a\n  \tb\n \n",
    "x: |\n\ta\n",
    "x:\t1\t# c\n",
    "x:\n\t- 1\n",
    "x:\n-\ta\n",
    "x: [\n\ta,\n\tb]\n",
    "x: 1\n\t\nz: 2\n",
    "x:\n  a: [\nb,\nc\n]\n",
    "x:\n  a: {\nb: 1\n}\n",
    "x:\n  a: \"one\ntwo\"\n",
    "x:\n  a: 'one\n\n\ttwo'\n",
    "x: {\"a\":1, b:2, c: d:e}\n",
    "x: [http://a:80/b, a: b]\n",
    "x: [a, b,]\nz: {a, b: }\n",
    "x: [a,, b]\n",
    "x: &a 1\nz: &a 2\nw: *a\n",
    "x: &a.b 1\n",
    "x: *missing\n",
    "x: &a [*a]\n",
    "x: !custom 1\nz: !!str 2\nw: !<tag:yaml.org,2002:str> 3\n",
    "x: Hello!, world\nz: [\"a!,b\", c!,d]\n",
    "x: 1\nx: 2\n",
    "x: 1\r\nz: |\r\n  a\r\n  b\r\n",
    "x: 1\rz: 2\r",
    "x: 1\u{85}z: \"a\u{85}b\"\n",
    "x: \"a\u{2028}b\"\n",
    "x: a\u{a0}b\u{feff}\n",
    "x: \u{7f}\n",
    "x: \"\\e\\x41\\_\\\n  b\"\n",
    "x: \"\\q\"\n",
    "x: \"\\ud83d\\ude00\"\n",
    "x: a: b\n",
    "x: - a\n",
    "x: @a\n",
    "x: {{ a }}\n",
    "? x\n: 1\n",
    "x: 1\n...\n",
    "x: 1\n...\nignored: [\n",
    "x: 1\n...\n---\nHEAD",
    "x: 1\n---# c\nHEAD",
    "x: 1\n--- \t# c\r\nHEAD",
    "x: 1\n---\n---\n# c\n---\nHEAD",
    "x: 1\n---\n\u{feff}HEAD",
    "x: 1\n---\n\u{feff}---\nHEAD",
    "x: &a 1\n---\nHEADx: *a\n",
    "x: \"a\n---\nb\"\n",
    "x: 1\n---\napiVersion: v1\nkind: ConfigMapList\nitems:\n- metadata: {name: b}\n",
    "x: 1\n---\nitems:\n- metadata: {name: b}\napiVersion: v1\nkind: ConfigMapList\n",
];

#[test]
fn odd_files_mean_the_same_to_kubectl() {
    const NOT_FOUND: &[u8] = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n";
    const HEAD: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("odd.yaml");
    let kubectl = tool("kubectl");
    // Some builds of kubectl ask for the server's version even with `--local`. This server has none to give.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = format!("--server=http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().for_each(|stream| drop(stream.unwrap().write_all(NOT_FOUND))));
    let mut differences = Vec::new();
    for ending in ODD_ENDINGS {
        let text = format!("{HEAD}{}", ending.replace("HEAD", HEAD));
        std::fs::write(&file, &text).unwrap();
        let mut echo = Command::new(&kubectl);
        echo.args(["patch", "--local", "--type=merge", "--patch={}", "--output=json", "--filename"]).arg(&file);
        let output = echo.arg(&server).env("KUBECONFIG", "none").output().unwrap();
        let printed = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
        let expected = output.status.success().then(|| printed.map(|object| comparable(&object.unwrap())).collect());

        let mut objects = Vec::new();
        let read = documents(&text, |document| objects.push(comparable(&document.value)));
        if read.is_ok().then_some(&objects) != expected.as_ref() {
            differences.push(format!("{ending:?}: kubectl reads {expected:?}, and forecheck {read:?} {objects:?}"));
        }
    }
    assert!(differences.is_empty(), "{differences:#?}");
}

fn tool(name: &str) -> String {
    let tools = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lab/tools.sh")).output().unwrap();
    format!("{}/{name}", String::from_utf8(tools.stdout).unwrap().trim())
}
