use super::Trust;
use super::settings::{Authority, Encoding};
use crate::finding::Mode;
use crate::formats::{base64, x509};
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("registry-ca-encoding", Mode::Deny, &DOCS, check)
}

const DOCS: Docs = Docs {
    summary: "A CA from which no certificate would load.",
    symptom: "Pulls fail with \"x509: certificate signed by unknown authority\", though the CA is configured.",
    cause: "Tanzu's config and Cluster variables want PEM in base64, the CLI on one line; kapp-controller wants \
        plain PEM. Their readers skip what they cannot load, and log nothing.",
    applies_to: "Read in tanzu-framework v0.29.0 (TKG 2.2) and kapp-controller v0.53; later versions may differ. It \
        only warns about a CA that a proxy CA or a Secret replaces, beside a skip flag, in a class that is not \
        Tanzu's, and in a Supervisor's `osConfiguration`.",
    remedy: "Write the PEM certificate as the message says. `base64 -w0 ca.crt` gives one line.",
    example: "
 apiVersion: v1
 kind: ConfigMap
 metadata: {name: kapp-controller-config}
 data:
-  caCerts: <ca.crt in base64>
+  caCerts: <ca.crt>
",
};

fn check(trust: &Trust, context: &mut Context<'_>) -> Outcome {
    let settings = trust.settings()?;
    for authority in settings.authorities.iter().filter(|authority| authority.certificates.is_empty()) {
        let remedy = match authority.encoding {
            Encoding::Pem => "This field wants the PEM text as it is, from -----BEGIN CERTIFICATE----- on.",
            Encoding::Base64 | Encoding::Base64Line => {
                "This field wants PEM in base64, once and on one line, as `base64 -w0 ca.crt` gives it."
            }
        };
        let message = format!("no certificate would load from the CA, since it is {}", diagnosis(authority));
        context
            .report(authority.field.finding(message, remedy).doubt_if(settings.is_doubtful || authority.is_doubtful));
    }
    Ok(())
}

const MAX_LAYERS: usize = 4;

/// Decodes layers of base64, however untidy, until the content is recognised.
fn diagnosis(authority: &Authority) -> &'static str {
    let mut content = authority.field.value.clone().into_bytes();
    for layers in 0..MAX_LAYERS {
        let text = String::from_utf8_lossy(&content).into_owned();
        if x509::parse(&content).is_some() {
            return "DER, not PEM (`openssl x509 -inform der` converts it)";
        }
        if text.contains("CERTIFICATE-----") {
            return pem_diagnosis(authority, &content, layers);
        }
        if text.contains("PRIVATE KEY-----") {
            return "a private key, which should now be treated as exposed";
        }
        let mut tidy = text.replace(|c: char| !c.is_ascii_alphanumeric() && c != '+' && c != '/', "");
        tidy += &"=".repeat((4 - tidy.len() % 4) % 4);
        content = base64::decode(&tidy).unwrap_or_default();
    }
    "not a certificate in any encoding"
}

/// Says why `pem`, which was found under that many `layers` of base64, does not load.
fn pem_diagnosis(authority: &Authority, pem: &[u8], layers: usize) -> &'static str {
    let wanted_layers = usize::from(authority.encoding != Encoding::Pem);
    if layers < wanted_layers {
        "raw PEM, not base64"
    } else if layers > 1 {
        "encoded twice"
    } else if layers > wanted_layers {
        "in base64"
    } else if x509::load(pem).is_empty() {
        "PEM that is cut, indented, on one line, or of another type than CERTIFICATE"
    } else if authority.field.value.trim().contains(char::is_whitespace) {
        "wrapped over several lines, or has spaces in it"
    } else {
        "base64 with a stray character or broken padding"
    }
}
