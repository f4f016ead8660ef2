//! Stands in for all outside hosts, on loopback: a registry, Codefresh and the Git providers. It is its own proxy
//! too, which is how a test reaches it under a public name.

use std::io::{self, Write};
use std::net::TcpStream;
use std::sync::{Arc, Mutex};

use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::json;
use tempfile::NamedTempFile;

use super::authority::Authority;
use super::http::provider;
use super::relay::{Acceptor, read_request, write_response};

pub const ACCOUNT: &str = "0123456789abcdef01234567";
/// This text is in the body of every reply, so no message may hold it.
pub const REPLY_TEXT: &str = "text-of-a-reply";

pub struct Outside {
    state: Arc<State>,
    roots: NamedTempFile,
    acceptor: Acceptor,
}

struct State {
    /// This CA signs for the registry, and is in no trust store.
    private: Authority,
    public: Authority,
    requests: Mutex<Vec<String>>,
}

impl Outside {
    pub fn start() -> Self {
        let private = Authority::new("Private CA");
        let public = Authority::new("Public CA");
        let roots = NamedTempFile::new().unwrap();
        std::fs::write(&roots, &public.pem).unwrap();
        let state = Arc::new(State { private, public, requests: Mutex::default() });
        let shared = state.clone();
        Self { state, roots, acceptor: Acceptor::on_any_port(move |stream| shared.serve(stream)) }
    }

    /// The registry's address without the proxy.
    pub fn address(&self) -> String {
        self.acceptor.address.to_string()
    }

    pub fn registry_authority(&self) -> &str {
        &self.state.private.pem
    }

    /// Sends every probe here, and makes the public CA the system's.
    pub fn environment(&self) -> Vec<(&'static str, String)> {
        vec![
            ("HTTPS_PROXY", format!("http://{}", self.acceptor.address)),
            ("NO_PROXY", String::new()),
            ("SSL_CERT_FILE", self.roots.path().to_str().unwrap().to_owned()),
        ]
    }

    /// Each connection and each request since the last call.
    pub fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.state.requests.lock().unwrap())
    }
}

impl State {
    fn serve(&self, mut stream: TcpStream) -> io::Result<()> {
        let mut first = [0];
        let mut target = "127.0.0.1:0".to_owned();
        if stream.peek(&mut first)? == 1 && first == *b"C" {
            target = read_request(&stream)?.0.split(' ').nth(1).unwrap().to_owned();
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        }
        self.requests.lock().unwrap().push(format!("connection to {target}"));
        let host = target.split(':').next().unwrap();
        let authority = match host {
            "rumtime.example.test" => return Ok(()),
            "slow.example.test" => return io::copy(&mut stream, &mut io::sink()).map(drop),
            "harbor.example.test" | "impostor.example.test" | "127.0.0.1" => &self.private,
            _ => &self.public,
        };
        let mut stream = StreamOwned::new(session(authority, host), stream);
        let (head, body) = read_request(&mut stream)?;
        self.requests.lock().unwrap().push(format!("{head}{body}"));
        let token = head.lines().find_map(|line| line.strip_prefix("authorization: ")).unwrap_or_default();
        let (status, headers, body) = match head.split(' ').nth(1).unwrap_or_default() {
            _ if target.ends_with(":8443") => (404, String::new(), REPLY_TEXT.to_owned()),
            path if host == "images.example.test" => images(path, token, &head),
            "/v2/" if host == "mirror.example.test" => (401, realm("auth.example.test"), String::new()),
            "/v2/" => {
                (401, realm(&target.replace("127.0.0.1:0", &stream.sock.local_addr()?.to_string())), String::new())
            }
            "/2.0/api/graphql" => platform(token, &body),
            path => git(path, token),
        };
        write_response(stream, status, &headers, &body)
    }
}

fn session(authority: &Authority, host: &str) -> ServerConnection {
    let (chain, key) = authority.identity(host);
    let config = ServerConfig::builder_with_provider(provider()).with_safe_default_protocol_versions().unwrap();
    ServerConnection::new(Arc::new(config.with_no_client_auth().with_single_cert(chain, key).unwrap())).unwrap()
}

fn realm(host: &str) -> String {
    format!("Www-Authenticate: Bearer realm=\"https://{host}/service/token\",service=\"registry\"\r\n")
}

/// Has one tag, which it shows to a client that has fetched a token and accepts an index.
fn images(path: &str, authorization: &str, head: &str) -> (u16, String, String) {
    if path.starts_with("/service/token?scope=repository:shop/web:pull") {
        return (200, String::new(), json!({"token": "for-anybody"}).to_string());
    }
    if authorization != "Bearer for-anybody" {
        return (401, realm("images.example.test"), String::new());
    }
    let is_there = path == "/v2/shop/web/manifests/1" && head.contains("application/vnd.oci.image.index.v1+json");
    (if is_there { 200 } else { 404 }, String::new(), REPLY_TEXT.to_owned())
}

/// The token chooses the answer.
fn platform(token: &str, request: &str) -> (u16, String, String) {
    let error = |message: &str| json!({"data": null, "errors": [{"message": format!("{message} {REPLY_TEXT}")}]});
    let (provider, api) = match token {
        "token-with-gitlab" => ("GITLAB", "https://gitlab.example.test"),
        "token-with-bitbucket" => ("BITBUCKET", "https://bitbucket.org/api/2.0"),
        _ => ("GITHUB", "https://api.github.com"),
    };
    let account = json!({
        "id": ACCOUNT, "name": REPLY_TEXT, "admins": ["admin"], "gitProvider": provider, "gitApiUrl": api,
        "sharedConfigRepo": (token != "token-of-a-new-account").then_some("https://github.com/example-org/shared"),
    });
    let body = match token {
        "revoked-token" => return (401, String::new(), REPLY_TEXT.to_owned()),
        "token-with-a-redirect" => {
            return (307, "Location: https://elsewhere.example.test/\r\n".to_owned(), String::new());
        }
        "token-with-an-empty-reply" => return (200, String::new(), String::new()),
        "token-with-a-huge-reply" => json!({"data": {"me": {"activeAccount": {"id": "x".repeat(1 << 20)}}}}),
        _ if request.contains("query Me") => json!({"data": {"me": {"id": "admin", "activeAccount": account}}}),
        _ if request.contains(r#""name":"production""#) => {
            json!({"data": {"runtime": {"metadata": {"name": "production"}}}})
        }
        _ if request.contains(r#""name":"demo""#) => error("runtime does not exist"),
        _ => json!({"data": {"runtime": null}}),
    };
    (200, String::new(), body.to_string())
}

fn git(path: &str, authorization: &str) -> (u16, String, String) {
    let scopes = |scopes: &str| (200, format!("X-OAuth-Scopes: {scopes}\r\n"), String::new());
    let json = |body: serde_json::Value| (200, String::new(), body.to_string());
    match (path, authorization) {
        (_, "token token-with-repo") => scopes("repo"),
        (_, "token token-with-repo-and-hooks" | "token example-token") => scopes("admin:repo_hook, repo"),
        ("/api/2.0/user", _) => scopes("account:write, repository:admin, team"),
        ("/api/v4/user", token) => json(json!({"bot": token == "Bearer of-a-project", "username": "project_7_bot"})),
        ("/api/v4/personal_access_tokens/self", "Bearer read-only") => json(json!({"scopes": ["read_api"]})),
        ("/api/v4/personal_access_tokens/self", _) => json(json!({"scopes": ["api"]})),
        _ => (401, String::new(), String::new()),
    }
}
