//! Tells a refusal that the real install would get too from one that only the rehearsal gets.

use std::collections::HashSet;

use crate::formats::placeholder;
use crate::formats::wording::relayed;
use crate::install::Member;
use crate::k8s::{Kind, Object, kind};
use crate::model::pod::security;
use crate::rules::Context;
use crate::rules::release::forbidden::may_grant_anyone;
use crate::unknown::Unknown;
use crate::world::DryRunResult;

/// The API server names these in its message when they refuse a write.
const NAMED_GUARDS: [&str; 3] = ["ResourceQuota", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"];
/// Words in the messages of the LimitRanger plugin.
const LIMIT_WORDS: [&str; 3] = ["usage per", "ratio per", "must specify"];

pub struct Refusal<'a> {
    pub result: DryRunResult,
    /// The member whose own dry run, or whose pod's, was refused.
    pub object: &'a Object,
    pub is_of_pod: bool,
}

impl Refusal<'_> {
    pub fn says(&self, words: &str) -> bool {
        self.result.message.contains(words)
    }

    pub fn is_by_policy(&self) -> bool {
        self.says("denied the request") || self.says("denied request")
    }

    pub fn is_about_user(&self) -> bool {
        let is_forbidden = self.says("is forbidden: User \"") && self.says("\" cannot ");
        !self.is_by_policy() && (is_forbidden || self.says("attempting to grant RBAC permissions"))
    }

    pub fn is_over_quota(&self) -> bool {
        !self.is_by_policy() && self.says("exceeded quota")
    }

    /// The API server's words, as far as they may be shown.
    pub fn shown(&self) -> String {
        if !self.object.is(kind::SECRET) || self.is_about_user() {
            return relayed(without_dumps(&self.result.message).trim_end_matches(['.', ' ', '\n']));
        }
        let author = if self.is_by_policy() { "a webhook or policy" } else { "the API server" };
        format!("HTTP {} from {author}, whose message is not shown because it may hold a value", self.result.status)
    }

    /// Why this refusal says nothing about the real install, if that is so.
    pub fn excuse(&self, context: &Context<'_>) -> Result<Option<String>, Unknown> {
        if self.says(super::webhook::DENIED) {
            return Ok(Some("forecheck's own webhook ended the dry run".to_owned()));
        }
        if self.lacks_namespace() {
            return Ok(Some(format!("nothing can be tried in namespace {} before it exists", self.object.namespace())));
        }
        if self.says("because it is being terminated") {
            return Ok(Some(format!(
                "nothing can be tried in namespace {} while it terminates",
                self.object.namespace()
            )));
        }
        // A controller creates the pods, and Flux has an account of its own.
        let is_by_other = self.is_of_pod || context.install.options.installer.is_some();
        let reason = if self.is_about_user() && (is_by_other || may_grant_anyone(context.install)) {
            "you lack the permission for the dry run"
        } else if self.says("does not support dry run") {
            "a webhook does not take dry runs"
        } else if self.rests_on_placeholder() {
            "the dry run was refused, but the object holds a placeholder"
        } else if self.is_changed_by_install(context)? {
            "the dry run was refused over something that the install brings or changes"
        } else if self.is_by_policy() || matches!(self.result.status, 400 | 403 | 413 | 422) {
            return Ok(None);
        } else {
            "the dry run failed"
        };
        Ok(Some(format!("{reason} ({})", self.shown())))
    }

    pub fn lacks_namespace(&self) -> bool {
        self.result.status == 404 && self.result.message.starts_with("namespaces \"")
    }

    fn rests_on_placeholder(&self) -> bool {
        // A policy's message need not quote the value, and that of a Secret's bad encoding never does.
        let is_one_value = |text: &str| !text.contains('\n') && (!text.contains(' ') || text.starts_with("{{"));
        let is_in_object = placeholder::is_within(self.object, is_one_value);
        let is_unquoted = self.is_by_policy() || self.object.is(kind::SECRET) || self.result.status == 400;
        placeholder::is_in_text(&self.result.message) || (is_in_object && is_unquoted)
    }

    fn is_changed_by_install(&self, context: &Context<'_>) -> Result<bool, Unknown> {
        let world = context.world;
        let namespace = self.object.namespace();
        if self.says("violates PodSecurity") {
            let Some(incoming) = world.incoming(kind::NAMESPACE, "", namespace)? else { return Ok(false) };
            let stored = world.stored().get(kind::NAMESPACE, "", namespace)?;
            return Ok(stored.is_none_or(|stored| !security::is_same_policy(&stored, &incoming)));
        }
        let brings = |kind: &Kind, namespace: &str| world.incoming_of_kind(kind, namespace).next().is_some();
        if LIMIT_WORDS.iter().any(|words| self.says(words)) && brings(kind::LIMIT_RANGE, namespace) {
            return Ok(true);
        }
        let definition_ending = format!(".{}", self.object.group());
        let mut definitions = world.incoming_of_kind(kind::CRD, "");
        if !self.is_by_policy() && definitions.any(|member| member.key.name.ends_with(&definition_ending)) {
            return Ok(true);
        }

        let is_about_absence = self.says("not found") || self.says("not exist");
        let own_key = self.object.key();
        let is_name = |character: char| character.is_ascii_alphanumeric() || "-.".contains(character);
        // A message starts with the name of the refused object, which the install's other objects often share.
        let message = &self.result.message;
        let reason = message.split_once("is forbidden: ").or(message.split_once("is invalid: "));
        let reason = reason.map_or(message.as_str(), |(_, reason)| reason);
        let words: HashSet<&str> = reason.split(|character| !is_name(character)).collect();
        let is_by_guard = self.says("quota") || self.is_by_policy();
        let is_named = |member: &Member| {
            let key = &member.key;
            let may_be_cause = is_about_absence || (is_by_guard && NAMED_GUARDS.contains(&key.kind.as_str()));
            may_be_cause && *key != own_key && words.contains(key.name.as_str())
        };
        Ok(context.install.object_sets().flat_map(|objects| objects.members()).any(is_named))
    }
}

/// The API server prints the whole of a structure that is not valid, with every variable of a pod, before the reason.
fn without_dumps(message: &str) -> String {
    let Some((start, rest)) = message.split_once("Invalid value: ") else { return message.to_owned() };
    let mut kept = format!("{start}Invalid value: ");
    let mut depth = 0_usize;
    let mut is_quoted = false;
    let mut is_escaped = false;
    for character in rest.chars() {
        match character {
            _ if is_escaped => is_escaped = false,
            '\\' if is_quoted => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            '{' if !is_quoted => {
                if depth == 0 {
                    kept.push_str("{...");
                }
                depth += 1;
            }
            '}' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 {
            kept.push(character);
        }
    }
    kept
}
