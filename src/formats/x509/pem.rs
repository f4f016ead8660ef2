//! Loads certificates like Go's `AppendCertsFromPEM`, which silently skips whatever it cannot read.

use super::Der;
use crate::formats::base64;

pub fn load(pem: &[u8]) -> Vec<Der> {
    let mut certificates = Vec::new();
    let mut body: Option<String> = None;
    for line in String::from_utf8_lossy(pem).split('\n') {
        match line.trim_end_matches([' ', '\t', '\r']) {
            "-----BEGIN CERTIFICATE-----" => body = Some(String::new()),
            "-----END CERTIFICATE-----" => {
                if let Some(der) = body.take().and_then(|body| base64::decode(&body))
                    && super::parse(&der).is_some()
                {
                    certificates.push(der);
                }
            }
            line => {
                if let Some(body) = &mut body {
                    body.extend(line.split([' ', '\t']));
                }
            }
        }
    }
    certificates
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
