//! Recognizes placeholders. A later step fills them in, so they say nothing about the value that will be applied.

use serde_json::Value;

use super::json::Json;

/// These mark the placeholders of envsubst, Flux and clusterctl; of the Argo CD Vault plugin; and of SOPS.
const MARKS: [&str; 3] = ["${", "<path:", "ENC["];

/// Jinja, Go templates and ApplicationSets; Jinja's statements; Octopus and Azure's Replace Tokens; Puppet and
/// Terraform; ERB; and ytt's text templates.
const BRACKETS: [(&str, &str); 6] = [("{{", "}}"), ("{%", "%}"), ("#{", "}"), ("%{", "}"), ("<%", "%>"), ("(@", "@)")];

/// The references of vals, 1Password, Bank-Vaults and Berglas.
const PREFIXES: [&str; 5] = ["ref+", "secretref+", "op://", "vault:secret/", "berglas://"];

/// In these fields of a container, the kubelet expands `$(NAME)` and a shell expands `$NAME`.
const CONTAINER_FIELDS: [&str; 3] = ["command", "args", "env"];

/// Whether a string, or any string in a list, holds a placeholder.
pub fn is_in(value: &Value) -> bool {
    std::iter::once(value).chain(value.items()).any(|text| is_in_text(text.text()))
}

pub fn is_in_text(text: &str) -> bool {
    has_marks(text) || has_variable(text)
}

/// Like [`is_in`], for a field of `object`. A bare `<name>` counts only where the Argo CD Vault plugin is told to
/// fill it in. Anywhere else it is an example that nobody has edited.
pub fn is_in_field(value: &Value, object: &Value) -> bool {
    let is_for_vault_plugin = object["metadata"]["annotations"]["avp.kubernetes.io/path"].is_string();
    is_in(value) || (is_for_vault_plugin && is_bracketed(value.text(), "<", ">"))
}

/// Whether any text in `value` that is `wanted` holds a placeholder. A container's own variables do not count.
pub fn is_within(value: &Value, wanted: fn(&str) -> bool) -> bool {
    fn search(value: &Value, wanted: fn(&str) -> bool, is_in_container: bool) -> bool {
        match value {
            Value::String(text) => wanted(text) && (has_marks(text) || (!is_in_container && has_variable(text))),
            Value::Array(items) => items.iter().any(|item| search(item, wanted, is_in_container)),
            Value::Object(map) => map
                .iter()
                .any(|(key, inner)| search(inner, wanted, is_in_container || CONTAINER_FIELDS.contains(&key.as_str()))),
            _ => false,
        }
    }
    search(value, wanted, false)
}

fn has_marks(text: &str) -> bool {
    MARKS.iter().any(|mark| text.contains(mark))
        || PREFIXES.iter().any(|prefix| text.starts_with(prefix))
        || BRACKETS.iter().any(|(opening, closing)| is_bracketed(text, opening, closing))
        // Concourse and BOSH.
        || names_between(text, "((", "))").next().is_some()
        // The tokens that sed, Maven and release pipelines replace.
        || ["__", "@"].iter().any(|mark| names_between(text, mark, mark).any(is_upper_case))
}

/// `$(NAME)` of kustomize, Azure Pipelines and Tekton, or envsubst's `$NAME`.
fn has_variable(text: &str) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_whole_value =
        text.strip_prefix('$').is_some_and(|name| starts_with_letter(name) && name.chars().all(is_word));
    let mut names = text.split('$').skip(1).filter_map(|rest| rest.split(|c| !is_word(c)).next());
    // In a script or a sentence, `$NAME` is meant as it stands.
    let is_part_of_value = names.any(is_upper_case) && !text.contains(char::is_whitespace);
    is_whole_value || is_part_of_value || names_between(text, "$(", ")").next().is_some()
}

fn is_bracketed(text: &str, opening: &str, closing: &str) -> bool {
    text.split_once(opening).is_some_and(|(_, rest)| rest.contains(closing))
}

fn names_between<'t>(text: &'t str, opening: &'t str, closing: &'t str) -> impl Iterator<Item = &'t str> {
    text.match_indices(opening).filter_map(move |(at, _)| {
        let rest = &text[at + opening.len()..];
        // The length is bounded, so that a long run of marks is not searched again from each of them.
        let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
        let length = rest.bytes().take(100).take_while(is_name).count();
        let end = rest[..length].find(closing).unwrap_or(length);
        (starts_with_letter(rest) && rest[end..].starts_with(closing)).then(|| &rest[..end])
    })
}

fn starts_with_letter(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
}

fn is_upper_case(name: &str) -> bool {
    name.len() > 1 && starts_with_letter(name) && !name.contains(|c: char| c.is_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn placeholders_are_told_from_values_that_resemble_them() {
        let placeholders = "${A} | {{ url }} | app-{{.name}} | {% if a %}b{% endif %} | $(NAME) | $(params.url) | $org \
            | https://$HOST/a | #{Url}# | %{url} | __GITHUB_URL__ | a:@TAG@ | ((url)) | (@= url @) | <%= url %> \
            | op://a/b/c | ref+vault://a | <path:a#b> | ENC[AES256_GCM,data:a]";
        for text in placeholders.split(" | ") {
            assert!(is_in_text(text), "{text}");
        }
        let values = "<url> | {\"a\":{\"b\":1}} | $values/a.yaml | $2a$10$N9qo8uLO | pa$$word | ^a$ | echo $HOME | vault:1.15 \
            | __meta_name__ | A__B | me@host | app@sha256:1 | ((a|b)) | $(date +%s) | 50% | {{ | é$é__é((é";
        for text in values.split(" | ") {
            assert!(!is_in_text(text), "{text}");
        }
    }

    #[test]
    fn a_container_s_own_variables_are_no_placeholders() {
        assert!(!is_within(&json!({"args": ["--ip=$(IP)"], "env": [{"value": "$HOME"}]}), |_| true));
        assert!(is_within(&json!({"image": "$(IMAGE)"}), |_| true));
        assert!(is_within(&json!({"args": ["{{ flag }}"]}), |_| true));
    }

    #[test]
    fn angle_brackets_count_only_for_the_vault_plugin() {
        let marked = json!({"metadata": {"annotations": {"avp.kubernetes.io/path": "secret/data/app"}}});
        assert!(is_in_field(&"<url>".into(), &marked));
        assert!(!is_in_field(&"<url>".into(), &json!({})));
    }
}
