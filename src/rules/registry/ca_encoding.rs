use super::Trust;
use super::settings::{Authority, Encoding};
use crate::finding::Mode;
use crate::formats::base64;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::x509;

pub fn rule() -> Rule {
    Rule::new("registry-ca-encoding", Mode::Deny, &DOCS, check)
}

const DOCS: Docs = Docs {
    summary: "A CA from which no certificate would load.",
    symptom: "Pulls fail with \"x509: certificate signed by unknown authority\", though the CA is configured.",
    cause: "Tanzu's config and Cluster variables want PEM in base64, the CLI on one line; kapp-controller wants \
        plain PEM. Their readers skip what they cannot load, without a word.",
    applies_to: "Read in tanzu-framework v0.29.0 (TKG 2.2) and kapp-controller v0.53; later versions may differ.",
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
        let message = format!("no certificate would load, since it is {}", diagnosis(authority));
        context.report(authority.field.finding(message, remedy).doubt_if(settings.is_doubtful));
    }
    Ok(())
}

/// Peels off layers of base64, however untidy, until something known turns up.
fn diagnosis(authority: &Authority) -> &'static str {
    let wanted_layers = usize::from(authority.encoding != Encoding::Pem);
    let mut content = authority.field.value.clone().into_bytes();
    for layers in 0..4 {
        let text = String::from_utf8_lossy(&content).into_owned();
        let (has_certificate, written) = (text.contains("CERTIFICATE-----"), &authority.field.value);
        match () {
            () if text.contains("PRIVATE KEY-----") && !has_certificate => {
                return "a private key, which should now be treated as exposed";
            }
            () if x509::parse(&content).is_some() => return "DER, not PEM (`openssl x509 -inform der` converts it)",
            () if !has_certificate => {}
            () if layers < wanted_layers => return "raw PEM, not base64",
            () if layers > wanted_layers => return if layers == 1 { "in base64" } else { "encoded twice" },
            () if x509::load(&content).is_empty() => {
                return "PEM that is cut, indented, on one line, or of another type than CERTIFICATE";
            }
            () if written.trim().contains(char::is_whitespace) => {
                return "wrapped over several lines, or has spaces in it";
            }
            () => return "base64 with a stray character or broken padding",
        }
        let mut tidy = text.replace(|c: char| !c.is_ascii_alphanumeric() && c != '+' && c != '/', "");
        tidy += &"=".repeat((4 - tidy.len() % 4) % 4);
        content = base64::decode(&tidy).unwrap_or_default();
    }
    "no certificate in any encoding"
}
