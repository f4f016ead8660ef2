//! The spellings that Kubernetes demands of names, keys and values.

use crate::k8s::names;

pub struct Syntax {
    pub noun: &'static str,
    pub accepts: fn(&str) -> bool,
    max_length: usize,
    advice: &'static str,
}

pub const DNS_LABEL: Syntax = Syntax {
    noun: "RFC 1123 label",
    accepts: names::is_dns_label,
    max_length: 63,
    advice: "Use lower-case letters, digits and \"-\", and start and end with a letter or digit.",
};

pub const SUBDOMAIN: Syntax = Syntax {
    noun: "RFC 1123 subdomain",
    accepts: is_subdomain,
    max_length: 253,
    advice: "Use lower-case letters, digits, \"-\" and \".\", and start and end with a letter or digit.",
};

/// Some references are checked as the start of a name, which may end in a hyphen.
pub const NAME_PREFIX: Syntax = Syntax { accepts: |name| is_subdomain(name.trim_end_matches('-')), ..SUBDOMAIN };

pub const IP: Syntax =
    Syntax { noun: "IP address", accepts: is_address, max_length: usize::MAX, advice: "Write one such as 10.9.8.7." };

pub const CIDR: Syntax = Syntax {
    noun: "CIDR",
    accepts: |range| {
        range.trim().split_once('/').is_some_and(|(address, bits)| {
            is_address(address)
                && bits.parse::<u8>().is_ok_and(|bits| bits <= if address.contains(':') { 128 } else { 32 })
        })
    },
    max_length: usize::MAX,
    advice: "Write an address with the length of its prefix, such as 10.9.8.0/24.",
};

pub const HOST: Syntax = Syntax {
    noun: "host name",
    accepts: |host| is_subdomain(host.strip_prefix("*.").unwrap_or(host)),
    max_length: 253,
    advice: "Write a lower-case DNS name without scheme, port or path. It may start with \"*.\".",
};

pub const PATH_SEGMENT: Syntax = Syntax {
    noun: "name",
    accepts: |name| name != "." && name != ".." && !name.contains(['/', '%']),
    max_length: usize::MAX,
    advice: "Leave out \"/\" and \"%\".",
};

pub const PORT_NAME: Syntax = Syntax {
    noun: "port name",
    accepts: |name| {
        name.len() <= 15 && names::is_dns_label(name) && !name.contains("--") && name.contains(char::is_alphabetic)
    },
    max_length: 15,
    advice: "Use lower-case letters, digits and single inner hyphens, with at least one letter.",
};

pub const LABEL_KEY: Syntax = Syntax {
    noun: "key",
    accepts: is_qualified_name,
    max_length: usize::MAX,
    advice: "Use at most 63 letters, digits and inner \"-\", \"_\" or \".\", after an optional prefix such as example.com/.",
};

pub const PROVISIONER: Syntax =
    Syntax { noun: "name", accepts: |name| is_qualified_name(&name.to_lowercase()), ..LABEL_KEY };

pub const LABEL_VALUE: Syntax = Syntax {
    noun: "label value",
    accepts: names::is_label_value,
    max_length: 63,
    advice: "Use letters, digits, \"-\", \"_\" and \".\", and start and end with a letter or digit.",
};

pub const DATA_KEY: Syntax = Syntax {
    noun: "data key",
    accepts: |key| {
        let has_valid_characters = key.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        has_valid_characters && (1..=253).contains(&key.len()) && key != "." && !key.starts_with("..")
    },
    max_length: 253,
    advice: "Use only letters, digits, \"-\", \"_\" and \".\".",
};

/// Older versions allow less, but a feature gate lifts that.
pub const VARIABLE_NAME: Syntax = Syntax {
    noun: "environment variable name",
    accepts: |name| name.chars().all(|c| (' '..='~').contains(&c) && c != '='),
    max_length: usize::MAX,
    advice: "Use printable ASCII characters other than \"=\".",
};

pub const RELATIVE_PATH: Syntax = Syntax {
    noun: "relative path",
    accepts: |path| !path.starts_with('/') && path.split('/').all(|part| part != ".."),
    max_length: usize::MAX,
    advice: "Leave out the leading \"/\" and any \"..\".",
};

impl Syntax {
    pub fn remedy(&self, text: &str) -> String {
        if text.len() > self.max_length {
            return format!("It has {} characters, and must be no more than {}.", text.len(), self.max_length);
        }
        self.advice.to_owned()
    }
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Kubernetes has long allowed leading zeros.
fn is_address(text: &str) -> bool {
    let numbers = text.split('.');
    text.parse::<std::net::IpAddr>().is_ok()
        || (numbers.clone().count() == 4 && numbers.into_iter().all(|it| is_digits(it) && it.parse::<u8>().is_ok()))
}

fn is_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(names::is_dns_name)
}

fn is_qualified_name(text: &str) -> bool {
    let (prefix, name) = text.split_once('/').map_or((None, text), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(is_subdomain) && !name.is_empty() && names::is_label_value(name)
}
