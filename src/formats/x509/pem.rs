//! Loads certificates and keys like Go's `AppendCertsFromPEM`, which silently skips whatever it cannot read.

use x509_parser::asn1_rs::{FromDer, Sequence};

use super::Der;
use crate::formats::base64;

pub fn load(pem: &[u8]) -> Vec<Der> {
    blocks(pem, "CERTIFICATE").into_iter().filter(|der| super::parse(der).is_some()).collect()
}

/// Whether it has a whole, unencrypted block with one of `labels`, such as `RSA PRIVATE KEY`.
pub fn has_private_key(pem: &[u8], labels: &[&str]) -> bool {
    labels.iter().flat_map(|label| blocks(pem, label)).any(|der| Sequence::from_der(&der).is_ok())
}

fn blocks(pem: &[u8], label: &str) -> Vec<Der> {
    let [begin, end] = ["BEGIN", "END"].map(|word| format!("-----{word} {label}-----"));
    let mut blocks = Vec::new();
    let mut body: Option<String> = None;
    for line in String::from_utf8_lossy(pem).split('\n').map(|line| line.trim_end_matches([' ', '\t', '\r'])) {
        if line == begin {
            body = Some(String::new());
        } else if line == end {
            blocks.extend(body.take().and_then(|body| base64::decode(&body)));
        } else if let Some(body) = &mut body {
            body.extend(line.split([' ', '\t']));
        }
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_loads_what_go_loads() {
        let pem = rcgen::generate_simple_self_signed(["a.test".to_owned()]).unwrap().cert.pem();
        let broken = pem.replace("MI", "!!");
        for good in
            [pem.replace('\n', "\r\n"), format!("text\n{pem}"), pem.trim_end().to_owned(), format!("{broken}{pem}")]
        {
            assert_eq!(load(good.as_bytes()).len(), 1, "{good}");
        }
        let indented = format!("  {}", pem.replace('\n', "\n  "));
        let trusted = pem.replace("CERTIFICATE", "TRUSTED CERTIFICATE");
        for bad in
            [format!("\u{feff}{pem}"), indented, pem.replace('\n', " "), trusted, format!("{}{pem}", pem.trim_end())]
        {
            assert_eq!(load(bad.as_bytes()).len(), 0, "{bad}");
        }
    }
}
