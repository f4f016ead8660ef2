//! Opens a connection to a vetted address, or a tunnel through the operator's proxy.

use std::net::SocketAddr;
use std::sync::LazyLock;

use http::Uri;
use hyper::service::Service;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpStream, lookup_host};

use super::Failure;
use super::vet::vet;
use crate::source::cause;
use crate::world::{Channel, Probe};

/// Proxies come from forecheck's own environment, never from an object.
static PROXIES: LazyLock<Matcher> = LazyLock::new(Matcher::from_env);

pub async fn connect(probe: &Probe) -> Result<TcpStream, Failure> {
    let check = |address| {
        vet(address, probe.may_be_loopback).map_err(|kind| Failure::Own(format!("forecheck never connects to {kind}")))
    };
    let scheme = if probe.channel == Channel::Plain { "http" } else { "https" };
    if let Ok(destination) = format!("{scheme}://{probe}").parse()
        && let Some(proxy) = PROXIES.intercept(&destination)
    {
        // The proxy resolves host names, so only a literal address can be vetted here.
        if let Ok(address) = probe.host.parse() {
            check(address)?;
        }
        return tunnel(destination, &proxy).await;
    }
    let resolved = lookup_host((probe.host.as_str(), probe.port)).await;
    let addresses: Vec<SocketAddr> =
        resolved.map_err(|_| Failure::Host("the host name does not resolve".to_owned()))?.collect();
    addresses.iter().try_for_each(|address| check(address.ip()))?;
    TcpStream::connect(&addresses[..])
        .await
        .map_err(|error| Failure::Host(format!("the host cannot be reached ({})", error.kind())))
}

async fn tunnel(destination: Uri, proxy: &Intercept) -> Result<TcpStream, Failure> {
    if proxy.uri().scheme_str() != Some("http") {
        return Err(Failure::Own("only http:// proxies are supported".to_owned()));
    }
    let mut tunnel = Tunnel::new(proxy.uri().clone(), HttpConnector::new());
    if let Some(credentials) = proxy.basic_auth() {
        tunnel = tunnel.with_auth(credentials.clone());
    }
    match TowerToHyperService::new(tunnel).call(destination).await {
        Ok(stream) => Ok(stream.into_inner()),
        Err(error) => Err(Failure::Own(format!("the proxy did not open a connection ({})", cause::innermost(&error)))),
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
    use tokio::net::TcpListener;

    use super::*;

    /// Asks a proxy on loopback that answers with `status` for a tunnel. Returns the request's head and the result.
    async fn tunnel_with_answer(status: u16) -> (String, Result<TcpStream, Failure>) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let destination = Uri::from_static("https://registry.test:5000");
        let matcher = Matcher::builder().https(format!("http://me:hush@{}", listener.local_addr().unwrap())).build();
        let proxy = matcher.intercept(&destination).unwrap();
        let answer = async {
            let mut stream = BufReader::new(listener.accept().await.unwrap().0);
            let mut head = String::new();
            while stream.read_line(&mut head).await.unwrap() > 2 {}
            stream.write_all(format!("HTTP/1.1 {status} -\r\n\r\n").as_bytes()).await.unwrap();
            head
        };
        tokio::join!(answer, tunnel(destination, &proxy))
    }

    #[tokio::test]
    async fn the_proxy_gets_its_credentials_and_a_refusal_is_not_blamed_on_the_host() {
        let (head, opened) = tunnel_with_answer(200).await;
        assert!(opened.is_ok());
        assert!(head.starts_with("CONNECT registry.test:5000 HTTP/1.1\r\n"), "{head}");
        assert!(head.contains("Proxy-Authorization: Basic bWU6aHVzaA==\r\n"), "{head}");

        let (_, refused) = tunnel_with_answer(407).await;
        assert!(matches!(refused, Err(Failure::Own(reason)) if reason.contains("authorization required")));
    }
}
