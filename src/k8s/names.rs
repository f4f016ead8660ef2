//! Kubernetes' rules for names.

pub fn is_label_value(text: &str) -> bool {
    text.is_empty() || is_word(text, 63, |c| c.is_ascii_alphanumeric(), "-_.")
}

/// An RFC 1123 label, as a namespace is named.
pub fn is_dns_label(text: &str) -> bool {
    is_word(text, 63, |c| c.is_ascii_lowercase() || c.is_ascii_digit(), "-")
}

/// An RFC 1123 subdomain, as most objects are named.
pub fn is_dns_name(text: &str) -> bool {
    is_word(text, 253, |c| c.is_ascii_lowercase() || c.is_ascii_digit(), "-.")
}

fn is_word(text: &str, max_length: usize, is_letter: fn(char) -> bool, inner: &str) -> bool {
    text.len() <= max_length
        && text.starts_with(is_letter)
        && text.ends_with(is_letter)
        && text.chars().all(|c| is_letter(c) || inner.contains(c))
}
