//! The rules' own texts: `rules`, `explain`, and the reference in the docs.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::rules::{Rule, RuleSet};

const WIDTH: usize = 100;

fn sections(rule: &Rule) -> [(&'static str, &'static str); 4] {
    [
        ("Symptom", rule.docs.symptom),
        ("Cause", rule.docs.cause),
        ("Applies to", rule.docs.applies_to),
        ("Remedy", rule.docs.remedy),
    ]
}

pub fn table(rules: &RuleSet) -> String {
    let width = rules.iter().map(|rule| rule.id.len()).max().unwrap_or_default();
    rules
        .iter()
        .map(|rule| format!("{:width$}  {:4}  {}\n", rule.id, rule.default_mode.name(), rule.docs.summary))
        .collect()
}

pub fn json(rules: &RuleSet) -> Value {
    let describe = |rule: &Rule| {
        json!({
            "id": rule.id, "mode": rule.default_mode.name(), "repairs": rule.can_repair, "summary": rule.docs.summary,
            "symptom": rule.docs.symptom, "cause": rule.docs.cause, "versions": rule.docs.applies_to, "remedy": rule.docs.remedy,
            "examples": {"failing": rule.docs.failing_example(), "passing": rule.docs.passing_example()},
        })
    };
    rules.iter().map(describe).collect()
}

pub fn explanation(rule: &Rule) -> String {
    let mut text = format!("{} (default mode: {})\n{}", rule.id, rule.default_mode.name(), wrapped(rule.docs.summary));
    for (title, body) in sections(rule) {
        write!(text, "\n{title}\n{}", wrapped(body)).ok();
    }
    for (title, example) in
        [("Failing example", rule.docs.failing_example()), ("Passing example", rule.docs.passing_example())]
    {
        // Not indented, so that it can be copied as it is.
        write!(text, "\n{title}\n```yaml\n{example}```\n").ok();
    }
    let off = format!(
        "To skip the rule for one object, annotate it with `forecheck.dev/skip: {0}`; under Helm, set the value \
         `forecheck.skip={0}`. To turn it off, put `rules: {{{0}: off}}` in the config file.",
        rule.id
    );
    format!("{text}\nIf the rule is wrong for you\n{}", wrapped(&off))
}

/// Returns the text of docs/rules.md.
pub fn markdown(rules: &RuleSet) -> String {
    let mut text = "# Rules\n\n<!-- Written by `make docs` from the rules' source. -->\n\n\
        `forecheck explain RULE` prints the same text. In each example the `-` lines fail and the `+` lines pass. \
        [Configuration](configuration.md) says how to change a mode or skip a rule.\n\n\
        | Rule | Default mode | Finds |\n|---|---|---|\n"
        .to_owned();
    for rule in rules.iter() {
        writeln!(text, "| [`{0}`](#{0}) | {1} | {2} |", rule.id, rule.default_mode.name(), rule.docs.summary).ok();
    }
    for rule in rules.iter() {
        write!(text, "\n## {}\n\n{}\n\n", rule.id, rule.docs.summary).ok();
        for (title, body) in sections(rule) {
            writeln!(text, "- **{title}.** {body}").ok();
        }
        write!(text, "\n```diff{}```\n", rule.docs.example).ok();
    }
    text
}

fn wrapped(paragraph: &str) -> String {
    // Flags, rule IDs and URLs stay whole, so that they can be copied.
    let options = textwrap::Options::new(WIDTH)
        .initial_indent("  ")
        .subsequent_indent("  ")
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(paragraph, options) + "\n"
}
