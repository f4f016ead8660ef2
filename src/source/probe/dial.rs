//! Opens a connection to a vetted address, or a tunnel through the operator's proxy.

use std::io;
use std::net::SocketAddr;
use std::sync::LazyLock;

use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpStream, lookup_host};

use super::Failure;
use super::vet::vet;
use crate::world::{Channel, Probe};

/// From forecheck's own environment, never from an object.
static PROXIES: LazyLock<Matcher> = LazyLock::new(Matcher::from_env);

pub async fn connect(probe: &Probe) -> Result<TcpStream, Failure> {
    let check = |address| {
        vet(address, probe.may_be_loopback)
            .map_err(|kind| Failure::Own(format!("it is {kind}, which is never dialled")))
    };
    let scheme = if probe.channel == Channel::Plain { "http" } else { "https" };
    if let Some(proxy) = format!("{scheme}://{probe}").parse().ok().and_then(|uri| PROXIES.intercept(&uri)) {
        // The proxy resolves a name, and so is what vets it.
        probe.host.parse().map_or(Ok(()), check)?;
        return tunnel(probe, &proxy)
            .await
            .map_err(|error| Failure::Own(format!("the proxy gives no way there ({error})")));
    }
    let resolved = lookup_host((probe.host.as_str(), probe.port)).await;
    let addresses: Vec<SocketAddr> =
        resolved.map_err(|_| Failure::Host("its name does not resolve".to_owned()))?.collect();
    addresses.iter().try_for_each(|address| check(address.ip()))?;
    TcpStream::connect(&addresses[..])
        .await
        .map_err(|error| Failure::Host(format!("it cannot be reached ({})", error.kind())))
}

async fn tunnel(probe: &Probe, proxy: &Intercept) -> io::Result<TcpStream> {
    let uri = proxy.uri();
    let host = uri
        .host()
        .filter(|_| uri.scheme_str() == Some("http"))
        .ok_or(io::Error::other("only http:// proxies are supported"))?;
    let mut stream = TcpStream::connect((host.trim_matches(['[', ']']), uri.port_u16().unwrap_or(80))).await?;
    let login = proxy.basic_auth().and_then(|it| it.to_str().ok()).map(|it| format!("Proxy-Authorization: {it}\r\n"));
    stream
        .write_all(format!("CONNECT {probe} HTTP/1.1\r\nHost: {probe}\r\n{}\r\n", login.unwrap_or_default()).as_bytes())
        .await?;
    // Byte by byte, so that nothing of the tunnel itself is read.
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") && head.len() < 8 << 10 {
        head.push(stream.read_u8().await?);
    }
    match String::from_utf8_lossy(&head).split(' ').nth(1).and_then(|status| status.get(..3)?.parse::<u16>().ok()) {
        Some(200..300) => Ok(stream),
        status => Err(io::Error::other(format!("it answered {}", status.unwrap_or_default()))),
    }
}
