//! Puts fresh certificates in the place of `<ca.crt>` and the like, so that no key or expiry date is committed.

use std::sync::LazyLock;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;
use time::{Duration, OffsetDateTime};

use crate::authority::Authority;

static EXPIRY: LazyLock<OffsetDateTime> = LazyLock::new(|| OffsetDateTime::now_utc() + Duration::days(10));

static FILES: LazyLock<Vec<(&str, String)>> = LazyLock::new(|| {
    let authority = Authority::new("Registry CA");
    vec![
        ("harbor.crt", authority.issue("harbor.example.test").0 + &authority.pem),
        ("other.crt", Authority::new("Other CA").pem),
        ("expired.crt", Authority::expired().pem),
        ("expiring.crt", Authority::with("Expiring CA", |parameters| parameters.not_after = *EXPIRY).pem),
        ("ca.key", authority.key),
        ("ca.base64", BASE64_STANDARD.encode(&authority.pem)),
        ("ca.der.base64", authority.pem.lines().filter(|line| !line.starts_with('-')).collect()),
        ("ca.wrapped.base64", wrapped(&BASE64_STANDARD.encode(&authority.pem))),
        ("ca.stray.base64", BASE64_STANDARD.encode(&authority.pem) + "%"),
        ("ca.crt", authority.pem),
    ]
});

fn wrapped(text: &str) -> String {
    let (first_line, rest) = text.split_at(76);
    format!("{first_line}\n{rest}")
}

/// Fills in YAML text. `<NAME>` becomes a quoted string, and `<NAME in base64>` a bare one.
pub fn fill_in(text: &str) -> String {
    FILES.iter().fold(text.to_owned(), |text, (name, pem)| {
        text.replace(&format!("<{name}>"), &Value::from(pem.as_str()).to_string())
            .replace(&format!("<{name} in base64>"), &BASE64_STANDARD.encode(pem))
    })
}

/// Masks fingerprints and the date on which `expiring.crt` expires, which differ from run to run.
pub fn masked(text: &str) -> String {
    let text = text.replace(&format!("expires on {}", EXPIRY.date()), "expires on DATE");
    let is_fingerprint = |word: &str| word.matches(':').count() == 31;
    text.split(' ').map(|word| if is_fingerprint(word) { "FINGERPRINT;" } else { word }).collect::<Vec<_>>().join(" ")
}
