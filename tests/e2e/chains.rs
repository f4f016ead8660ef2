//! The probe's verdict on a served chain, against that of a real Go client.

use std::net::TcpStream;
use std::process::{Command, Stdio};

use serde_json::json;
use tempfile::TempDir;

use crate::cli::{forecheck, json_of, rules_in};
use crate::support::http::free_address;
use crate::support::{Lab, Process, eventually, printed};

const CA: &str = "basicConstraints=critical,CA:TRUE";
const NAMED: &str = "subjectAltName=DNS:localhost";

/// `name | certificates from the root down | options`. Each certificate is its extensions and a few words on its key,
/// digest and dates. The first is trusted and the last is served, unless the options list others by position.
const CASES: &str = "
self-signed CA:TRUE server       | $CA $NAMED |
CA:TRUE server under a root      | $CA / $CA $NAMED |
leaf given as the CA             | $CA / $NAMED | trust=1
RSA-1024 leaf                    | $CA / $NAMED rsa:1024 |
RSA-1024 root                    | $CA rsa:1024 / $NAMED |
P-521 root                       | $CA P-521 / $NAMED |
leaf for any usage               | $CA / $NAMED extendedKeyUsage=anyExtendedKeyUsage |
only a CBC suite                 | $CA / $NAMED | cipher=ECDHE-ECDSA-AES128-SHA
expired root                     | $CA expired / $NAMED |
root with CA:FALSE               | basicConstraints=CA:FALSE / $NAMED |
v3 root without basicConstraints | keyUsage=keyCertSign / $NAMED |
root without keyCertSign         | $CA keyUsage=digitalSignature / $NAMED |
root for clients only            | $CA extendedKeyUsage=clientAuth / $NAMED |
path length exceeded             | $CA,pathlen:0 / $CA / $NAMED | serve=2,1
CN without SAN                   | $CA / basicConstraints=CA:FALSE |
v1 leaf                          | $CA / |
wrong CA                         | $CA / $CA self-signed / $NAMED |
same CA name, new key            | $CA / $CA self-signed namesake / $NAMED |
missing intermediate             | $CA / $CA / $NAMED |
expired leaf                     | $CA / $NAMED expired |
SHA-1 leaf                       | $CA / $NAMED sha1 |
leaf for clients only            | $CA / $NAMED extendedKeyUsage=clientAuth |
IP written as a DNS name         | $CA / subjectAltName=DNS:127.0.0.1 | host=127.0.0.1
name constraint broken           | $CA nameConstraints=permitted;DNS:example.test / $NAMED |
unknown critical extension       | $CA / $NAMED 1.2.3.4=critical,ASN1:NULL |
ordinary chain                   | $CA rsa:2048 / $NAMED rsa:2048 |
self-signed CA:FALSE             | basicConstraints=CA:FALSE $NAMED |
v1 root                          | / $NAMED |
SHA-1 self-signed root           | $CA sha1 / $NAMED |
intermediate served              | $CA / $CA / $NAMED | serve=2,1
only the intermediate trusted    | $CA / $CA / $NAMED | trust=1
unordered chain with extras      | $CA self-signed / $CA self-signed / $CA / $CA / $NAMED | trust=1 serve=4,0,2,1,3
IP SAN                           | $CA / subjectAltName=IP:127.0.0.1 | host=127.0.0.1
name constraint met              | $CA nameConstraints=permitted;DNS:localhost / $NAMED |
";

/// The chains that forecheck cannot check, because rustls or ring lacks the algorithm.
const UNKNOWN: &[&str] = &["P-521 root", "only a CBC suite"];

const SIGNER: &str = "[ca]\ndefault_ca=own\n[own]\ndatabase=index\nnew_certs_dir=.\nserial=serial\npolicy=any\n\
    unique_subject=no\n[any]\ncommonName=supplied\n";

struct Pki(TempDir);

impl Pki {
    fn new(certificates: &[&str]) -> Self {
        let pki = Self(TempDir::new().unwrap());
        [("signer", SIGNER), ("index", ""), ("serial", "01\n")].iter().for_each(|(name, text)| pki.write(name, text));
        for (index, words) in certificates.iter().enumerate() {
            pki.issue(index, index + 1 == certificates.len(), &words.split_whitespace().collect::<Vec<_>>());
        }
        pki
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn pem(&self, index: &str) -> String {
        std::fs::read_to_string(self.0.path().join(format!("{index}.crt"))).unwrap()
    }

    fn openssl(&self, arguments: &str) -> Command {
        let mut command = Command::new("openssl");
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command
    }

    fn issue(&self, index: usize, is_leaf: bool, words: &[&str]) {
        let choose = |word: &str, yes: &'static str, no: &'static str| if words.contains(&word) { yes } else { no };
        let curve = format!("ec -pkeyopt ec_paramgen_curve:{}", choose("P-521", "P-521", "P-256"));
        let key = words.iter().find(|word| word.starts_with("rsa:")).map_or(curve.as_str(), |word| word);
        let name = if is_leaf {
            "localhost".to_owned()
        } else {
            format!("ca{}", index - usize::from(words.contains(&"namesake")))
        };
        let extensions: String =
            words.iter().filter(|word| word.contains('=')).map(|word| format!("{word}\n")).collect();
        self.write("extensions", &extensions);
        let signer = match index.checked_sub(1).filter(|_| !words.contains(&"self-signed")) {
            Some(parent) => format!("-cert {parent}.crt -keyfile {parent}.key"),
            None => format!("-selfsign -keyfile {index}.key"),
        };
        let sign = format!(
            "ca -batch -notext -config signer -in request -out {index}.crt {signer} -md {} -startdate 200101000000Z -enddate {} {}",
            choose("sha1", "sha1", "sha256"),
            choose("expired", "210101000000Z", "491231000000Z"),
            if extensions.is_empty() { "" } else { "-extfile extensions" },
        );
        for step in [format!("req -new -nodes -newkey {key} -keyout {index}.key -out request -subj /CN={name}"), sign] {
            let output = self.openssl(&step).output().unwrap();
            assert!(output.status.success(), "{step}: {}", printed(&output));
        }
    }
}

/// Whether helm trusts the chain, and whether forecheck does. `None` stands for "could not check".
fn verdicts(certificates: &str, options: &str) -> (bool, Option<bool>) {
    let option = |name: &str| options.split_whitespace().find_map(|word| word.strip_prefix(name)?.strip_prefix('='));
    let certificates = certificates.replace("$CA", CA).replace("$NAMED", NAMED);
    let certificates: Vec<_> = certificates.split('/').collect();
    let pki = Pki::new(&certificates);
    let leaf = certificates.len() - 1;
    let address = free_address();
    let others: String =
        option("serve").iter().flat_map(|list| list.split(',')).skip(1).map(|index| pki.pem(index)).collect();
    pki.write("others", &others);
    let serve = format!(
        "s_server -www -accept {address} -cert {leaf}.crt -key {leaf}.key {} -cipher {}:@SECLEVEL=0 {}",
        if others.is_empty() { "" } else { "-cert_chain others" },
        option("cipher").unwrap_or("ALL"),
        option("cipher").map_or("", |_| "-tls1_2"),
    );
    let _server = Process::start(pki.openssl(&serve).stdout(Stdio::null()).stderr(Stdio::null()));
    eventually(10, "the server listens", || TcpStream::connect(address).is_ok());

    let host = format!("{}:{}", option("host").unwrap_or("localhost"), address.port());
    let trusted = option("trust").unwrap_or("0");
    let mut helm = Lab::tool("helm");
    helm.current_dir(&pki.0).args([
        "pull",
        &format!("https://{host}/chart.tgz"),
        "--ca-file",
        &format!("{trusted}.crt"),
    ]);
    let pulled = helm.output().unwrap();
    assert!(pulled.status.success() || printed(&pulled).contains("x509: "), "{}", printed(&pulled));

    let data = json!({"imageRepository": format!("{host}/tkg"), "caCerts": pki.pem(trusted)});
    let config =
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "tkr-controller-config"}, "data": data});
    let report = json_of(&forecheck(&["check", "--allow-host", &host, "-o", "json"], config.to_string()));
    let is_unknown = report["unchecked"].as_array().unwrap().iter().any(|gap| gap["rule"] == "registry-untrusted");
    (pulled.status.success(), (!is_unknown).then(|| !rules_in(&report).contains(&"registry-untrusted")))
}

#[test]
fn the_probe_judges_every_chain_as_go_does() {
    let mut trusted = 0;
    let mut unknown = Vec::new();
    for case in CASES.trim().lines() {
        let [name, certificates, options] = case.split('|').collect::<Vec<_>>()[..] else { panic!("{case}") };
        let (go, own) = verdicts(certificates, options);
        assert!(own.is_none_or(|own| own == go), "{}: Go says {go}", name.trim());
        trusted += usize::from(go);
        if own.is_none() {
            unknown.push(name.trim());
        }
    }
    println!("{} chains, of which Go trusts {trusted}; unknown: {unknown:?}", CASES.trim().lines().count());
    assert!((15..=19).contains(&trusted), "Go trusts {trusted} chains");
    assert_eq!(unknown, UNKNOWN);
}
