//! The Tanzu CLI's configuration: the environment, over the given file, over the global one.

use std::collections::{BTreeMap, BTreeSet};

use super::settings::{Authority, Encoding, Field, Registry, Settings, Shape, Usage};
use crate::finding::SourceLine;
use crate::formats::base64;
use crate::formats::json::Path;
use crate::formats::yaml::ScalarStyle;
use crate::formats::yaml::outline::{self, Shape as Yaml};
use crate::install::{Content, Document};

const REPOSITORY: &str = "TKG_CUSTOM_IMAGE_REPOSITORY";
pub const AUTHORITY: &str = "TKG_CUSTOM_IMAGE_REPOSITORY_CA_CERTIFICATE";
pub const SKIP: &str = "TKG_CUSTOM_IMAGE_REPOSITORY_SKIP_TLS_VERIFY";
/// The first that is set is the only CA that the CLI uses.
const PROXY_AUTHORITIES: [&str; 2] = ["PROXY_CA_CERT", "TKG_PROXY_CA_CERT"];
const PROXY_ENABLED: &str = "TKG_HTTP_PROXY_ENABLED";
const ADDITIONAL: &str = "ADDITIONAL_IMAGE_REGISTRY_";
/// What follows a registry's key in the keys of its settings. Any other key may be a user's password.
const ENDINGS: [&str; 3] = ["", "_CA_CERTIFICATE", "_SKIP_TLS_VERIFY"];

pub struct Tanzu {
    /// The given file, then the global one.
    pub files: Vec<File>,
    pub environment: BTreeMap<String, Field>,
    /// Whether this is the global file under another one. Its values are judged with that file.
    is_only_a_base: bool,
}

pub struct File {
    pub name: String,
    pub text: String,
    /// The keys in the order written, with duplicates. It is empty if the file cannot be parsed.
    pub fields: Vec<(String, Field)>,
    /// Whether this review reports the file's syntax errors, so that no two reviews do.
    pub is_reported: bool,
}

fn is_trust_key(key: &str) -> bool {
    let in_slot = key.strip_prefix(ADDITIONAL).map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
    let ending = key.strip_prefix(REPOSITORY).or(in_slot);
    ending.is_some_and(|ending| ENDINGS.contains(&ending)) || PROXY_AUTHORITIES.contains(&key)
}

/// Recognises the file by its raw lines, since the commonest mistake makes the file unreadable as YAML.
pub fn is_config(text: &str) -> bool {
    let key = |line: &str| {
        line.trim_start_matches("export ").split([':', '=', ' ']).next().unwrap_or_default().to_ascii_uppercase()
    };
    let is_known = |key: String| is_trust_key(&key) || key == "CLUSTER_PLAN" || key == "INFRASTRUCTURE_PROVIDER";
    !text.starts_with("apiVersion:") && !text.contains("\napiVersion:") && text.lines().map(key).any(is_known)
}

impl Tanzu {
    /// `document` over the global file: the one at the CLI's own path, or else the first that was given with `--with`.
    pub fn of(document: &Document, all: &[Document]) -> Self {
        let configs = || all.iter().filter(|other| other.title == document.title);
        let global = configs().find(|config| is_at_home(config)).or_else(|| configs().find(|config| !config.is_judged));
        let mut judged_over_it = configs().filter(|config| config.is_judged && !is_same(config, global));
        let first_over_it = judged_over_it.next();

        let mut files = Vec::from_iter(File::of(document, true));
        if let Some(global) = global.filter(|_| !is_same(document, global)) {
            // A file that is not judged has no review of its own, yet a mistake in it stops the CLI.
            files.extend(File::of(global, !global.is_judged && is_same(document, first_over_it)));
        }
        let is_only_a_base = is_same(document, global) && configs().count() > 1;
        Self { files, environment: variables(document), is_only_a_base }
    }

    /// Whether the values can be judged. The CLI stops at a file that it cannot parse.
    pub fn has_values(&self) -> bool {
        !self.is_only_a_base && self.files.iter().all(|file| !file.fields.is_empty())
    }

    pub fn in_files(&self, key: &str) -> Option<&Field> {
        self.files.iter().flat_map(|file| &file.fields).find(|(found, _)| found == key).map(|(_, field)| field)
    }

    /// The winning value, unless it is empty. An empty one still wins, and blanks those below it.
    pub fn get(&self, key: &str) -> Option<Field> {
        self.environment.get(key).or_else(|| self.in_files(key)).filter(|field| !field.value.is_empty()).cloned()
    }

    pub fn keys(&self) -> BTreeSet<&str> {
        let in_files = self.files.iter().flat_map(|file| &file.fields).map(|(key, _)| key);
        in_files.chain(self.environment.keys()).map(String::as_str).filter(|key| is_trust_key(key)).collect()
    }

    fn authority(&self, key: &str) -> Option<Authority> {
        Authority::of(self.get(key)?, Encoding::Base64Line)
    }

    fn skip(&self, key: &str) -> Option<Field> {
        self.get(key).filter(|field| field.value.eq_ignore_ascii_case("true"))
    }

    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        if self.has_values() {
            settings.has_proxy = self.get(PROXY_ENABLED).is_some_and(|field| field.value == "true");
            self.add_repository(&mut settings);
            let slots: BTreeSet<_> =
                self.keys().into_iter().filter_map(|key| key.strip_prefix(ADDITIONAL)?.split('_').next()).collect();
            for slot in slots {
                self.add_slot(slot, &mut settings);
            }
        }
        settings
    }

    fn add_repository(&self, settings: &mut Settings) {
        let proxy = PROXY_AUTHORITIES.iter().find_map(|key| self.authority(key));
        let own = self.authority(AUTHORITY);
        let skip = self.skip(SKIP);
        settings.has_proxy |= proxy.is_some();
        // With the skip flag, the only CA that stops the CLI is one that is not base64.
        let is_harmless = |authority: &Authority| skip.is_some() && base64::decode(&authority.field.value).is_some();
        if let Some(proxy) = &proxy {
            settings.authorities.push(proxy.clone().doubt_if(is_harmless(proxy)));
        }
        if let Some(own) = &own {
            settings.authorities.push(own.clone().doubt_if(proxy.is_some() || is_harmless(own)));
        }
        if let (Some(proxy), Some(own)) = (&proxy, &own)
            && !proxy.covers(own)
        {
            let message = format!("{} is set too, and is used instead of {AUTHORITY}", proxy.field.path);
            let remedy = format!("Put both certificates in {}, encoded once.", proxy.field.path);
            settings.ignored.push(own.field.finding(message, remedy));
        }
        let Some(address) = self.get(REPOSITORY) else {
            if let Some(skip) = skip {
                let message = format!("{SKIP} does not reach kapp-controller without a custom repository");
                settings.ignored.push(skip.finding(message, format!("Set {REPOSITORY}, or remove the flag.")));
            }
            return;
        };
        let key = proxy.as_ref().map_or(AUTHORITY.to_owned(), |proxy| proxy.field.path.to_string());
        settings.addresses.push((address.clone(), Shape::Repository));
        settings.registries.push(Registry {
            address,
            authority: proxy.or(own),
            is_skipped: skip.is_some(),
            usage: Usage::Bootstrap,
            how_to_trust: format!("set {key} to the output of `base64 -w0 ca.crt`, in the file and in the environment"),
            how_to_skip: format!(
                "set {SKIP}: true in both. Either way, delete the old bootstrap cluster, which \
                 `kind get clusters` lists"
            ),
        });
        settings.skips.extend(skip);
    }

    fn add_slot(&self, slot: &str, settings: &mut Settings) {
        let [host_key, authority_key, skip_key] = ENDINGS.map(|ending| format!("{ADDITIONAL}{slot}{ending}"));
        let authority = self.authority(&authority_key);
        let skip = self.skip(&skip_key);
        let Some(address) = self.get(&host_key) else {
            if let Some(field) = authority.map(|authority| authority.field).or(skip) {
                let message = format!("{} is ignored, since {host_key} is not set", field.path);
                settings.ignored.push(field.finding(message, format!("Set {host_key} to the registry's host.")));
            }
            return;
        };
        if !["1", "2", "3"].contains(&slot) {
            let message = format!("{host_key} is ignored, since the CLI reads only three additional registries");
            settings.ignored.push(address.finding(message, "Use a number from 1 to 3."));
            return;
        }
        match &authority {
            Some(authority) if skip.is_some() => {
                let message = format!("{authority_key} is ignored, since {skip_key} is true");
                settings.ignored.push(authority.field.finding(message, "Remove one of the two."));
            }
            Some(authority) => settings.authorities.push(authority.clone()),
            None => {}
        }
        settings.addresses.push((address.clone(), Shape::Host));
        settings.registries.push(Registry {
            address,
            authority,
            is_skipped: skip.is_some(),
            usage: Usage::Additional,
            how_to_trust: format!("set {authority_key} to the output of `base64 -w0 ca.crt`"),
            how_to_skip: format!("set {skip_key}: true"),
        });
        settings.skips.extend(skip);
    }
}

fn is_at_home(config: &Document) -> bool {
    matches!(&config.content, Content::Text { path: Some(path), .. } if path.ends_with("tkg/config.yaml"))
}

fn is_same(config: &Document, other: Option<&Document>) -> bool {
    other.is_some_and(|other| std::ptr::eq(config, other))
}

fn variables(config: &Document) -> BTreeMap<String, Field> {
    let Content::Text { environment, .. } = &config.content else { return BTreeMap::new() };
    let field = |key: &str, value: &str| Field {
        source: Some("the environment".to_owned()),
        ..Field::new(Path::default().key(key), value)
    };
    let relevant = environment.iter().filter(|(key, _)| is_trust_key(key) || *key == PROXY_ENABLED);
    relevant.map(|(key, value)| (key.clone(), field(key, value))).collect()
}

impl File {
    /// Keys ignore case, and YAML documents after the first are ignored.
    fn of(config: &Document, is_reported: bool) -> Option<Self> {
        let Content::Text { text, .. } = &config.content else { return None };
        let name = &config.file;
        let root = outline::outline(text, 0..text.len());
        let entries =
            root.iter().flat_map(|root| if let Yaml::Map { entries, .. } = &root.shape { &entries[..] } else { &[] });
        let breaks: Vec<usize> = text.match_indices('\n').map(|(position, _)| position).collect();
        let field = |entry: &outline::Entry| {
            let Yaml::Scalar(key, _) = &entry.key.shape else { return None };
            let node = if let Yaml::Alias(Some(target)) = &entry.value.shape { target } else { &entry.value };
            let value = match &node.shape {
                Yaml::Scalar(value, ScalarStyle::Plain) if ["~", "null", "Null", "NULL"].contains(&value.as_str()) => {
                    ""
                }
                Yaml::Scalar(value, _) => value,
                _ => "",
            };
            let line = SourceLine {
                file: name.to_owned(),
                number: breaks.partition_point(|position| *position < entry.key.span.start) + 1,
            };
            let field = Field {
                source: Some(format!("{name}:{}", line.number)),
                line: Some(line),
                ..Field::new(Path::default().key(key), value)
            };
            Some((key.to_ascii_uppercase(), field))
        };
        Some(Self { name: name.clone(), text: text.clone(), fields: entries.filter_map(field).collect(), is_reported })
    }
}
