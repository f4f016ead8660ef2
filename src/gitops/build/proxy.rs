//! The proxy through which builds fetch. It lets only the allowed hosts through, to the user's own proxy if there is one.

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;

use hyper_util::client::proxy::matcher::Matcher;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use crate::formats::url::Url;
use crate::rules::AllowedHost;

const MAX_HEAD_BYTES: u64 = 64 << 10;

/// Returns its port on loopback. It serves until the run ends.
pub async fn start(hosts: &[AllowedHost]) -> io::Result<u16> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let port = listener.local_addr()?.port();
    let settings = Arc::new((hosts.to_vec(), Matcher::from_env()));
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            let (mut client, settings) = (BufReader::new(client), settings.clone());
            tokio::spawn(async move {
                match connect(&mut client, &settings.0, &settings.1).await {
                    Ok(mut server) => tokio::io::copy_bidirectional(&mut client, &mut server).await.map(drop),
                    // helm and Git print the status line.
                    Err(error) => {
                        client.write_all(format!("HTTP/1.1 502 {error}\r\nContent-Length: 0\r\n\r\n").as_bytes()).await
                    }
                }
            });
        }
    });
    Ok(port)
}

/// Reads the head of one request, and opens the way for the rest of it.
async fn connect(client: &mut BufReader<TcpStream>, hosts: &[AllowedHost], proxies: &Matcher) -> io::Result<TcpStream> {
    let mut lines = (&mut *client).take(MAX_HEAD_BYTES).lines();
    let request = lines.next_line().await?.unwrap_or_default();
    let mut headers = String::new();
    while let Some(line) = lines.next_line().await?.filter(|line| !line.is_empty()) {
        if !["connection:", "proxy-"].iter().any(|name| line.to_ascii_lowercase().starts_with(name)) {
            headers.extend([&line, "\r\n"]);
        }
    }
    let [method, target, version] = request.split(' ').collect::<Vec<_>>()[..] else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let is_tunnel = method == "CONNECT";
    let address = if is_tunnel { format!("https://{target}/") } else { target.to_owned() };
    let Url { host, is_https, .. } = Url::parse(&address).map_err(io::Error::other)?;
    let usual_port = if is_https { 443 } else { 80 };
    if !hosts.iter().any(|allowed| allowed.matches(host, usual_port)) {
        let port = host.port.filter(|port| *port != usual_port).map(|port| format!(":{port}")).unwrap_or_default();
        return Err(io::Error::other(format!("That host is not listed with --allow-host {}{port}", host.name)));
    }
    if !is_tunnel {
        // The next request on this connection could be for another host.
        headers += "Connection: close\r\n";
    }
    let uri: http::Uri = address.parse().map_err(io::Error::other)?;
    if let Some(proxy) = proxies.intercept(&uri).filter(|_| !host.is_loopback()) {
        if proxy.uri().scheme_str() != Some("http") {
            return Err(io::Error::other("forecheck can use only a proxy whose URL starts with http://"));
        }
        let name = proxy.uri().host().unwrap_or_default().trim_matches(['[', ']']);
        let mut server = TcpStream::connect((name, proxy.uri().port_u16().unwrap_or(80))).await?;
        let login = proxy.basic_auth().and_then(|login| login.to_str().ok());
        let login = login.map(|login| format!("Proxy-Authorization: {login}\r\n")).unwrap_or_default();
        return server.write_all(format!("{request}\r\n{headers}{login}\r\n").as_bytes()).await.map(|()| server);
    }
    let mut server = TcpStream::connect((host.name, host.port.unwrap_or(usual_port))).await?;
    if is_tunnel {
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
    } else {
        let path = uri.path_and_query().map_or("/", |path| path.as_str());
        server.write_all(format!("{method} {path} {version}\r\n{headers}\r\n").as_bytes()).await?;
    }
    Ok(server)
}
