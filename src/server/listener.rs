//! Accepts connections, limits their number, times out slow and idle clients, and shuts down gracefully.

use std::io;
use std::net::SocketAddr;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};
use std::time::Duration;

use anyhow::Context as _;
use axum::Router;
use http::{HeaderValue, header};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::{Semaphore, watch};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use super::Server;

const MAX_CONNECTIONS: u32 = 2_048;
/// This applies to the TLS handshake, and again to each request's head.
const SLOW_CLIENT_TIMEOUT: Duration = Duration::from_secs(10);
/// This is longer than the API server's own 90 s, because closing first would race with its next request.
const IDLE_TIMEOUT: Duration = Duration::from_secs(120);
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Listener {
    closing: watch::Sender<bool>,
    connections: Arc<Semaphore>,
}

#[derive(Clone)]
struct Acceptor {
    tls: Option<TlsAcceptor>,
    routes: TowerToHyperService<Router>,
    server: Arc<Server>,
    closing: watch::Receiver<bool>,
}

impl Listener {
    pub(super) fn start(
        address: SocketAddr,
        tls: Option<TlsAcceptor>,
        routes: Router,
        server: Arc<Server>,
    ) -> anyhow::Result<Self> {
        let socket = bind(address).with_context(|| format!("cannot listen on {address}"))?;
        let listener = Self {
            closing: watch::Sender::new(false),
            connections: Arc::new(Semaphore::new(MAX_CONNECTIONS as usize)),
        };
        let acceptor =
            Acceptor { tls, routes: TowerToHyperService::new(routes), server, closing: listener.closing.subscribe() };
        tokio::spawn(acceptor.run(socket, listener.connections.clone()));
        Ok(listener)
    }

    /// Stops accepting, and waits for the answers that are under way.
    pub async fn close(self) {
        self.closing.send_replace(true);
        timeout(SHUTDOWN_TIMEOUT, self.connections.acquire_many(MAX_CONNECTIONS)).await.ok();
    }
}

fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = match address {
        SocketAddr::V4(_) => TcpSocket::new_v4()?,
        SocketAddr::V6(_) => match TcpSocket::new_v6() {
            Err(_) if address.ip().is_unspecified() => return bind(([0, 0, 0, 0], address.port()).into()),
            socket => socket?,
        },
    };
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(MAX_CONNECTIONS)
}

impl Acceptor {
    async fn run(mut self, socket: TcpListener, connections: Arc<Semaphore>) {
        loop {
            let accept = async {
                let slot = connections.clone().acquire_owned().await;
                (slot, socket.accept().await)
            };
            let (slot, accepted) = tokio::select! {
                next = accept => next,
                Ok(_) = self.closing.wait_for(|is_closing| *is_closing) => return,
            };
            match accepted {
                Ok((stream, _)) => {
                    let acceptor = self.clone();
                    tokio::spawn(async move {
                        acceptor.serve(stream).await;
                        drop(slot);
                    });
                }
                Err(error) => {
                    // The process is most likely out of file descriptors, so retrying at once would spin.
                    tracing::warn!(%error, "cannot accept a connection");
                    sleep(Duration::from_millis(100)).await;
                }
            }
        }
    }

    async fn serve(self, stream: TcpStream) {
        stream.set_nodelay(true).ok();
        let is_draining = &self.server.is_draining;
        let Some(tls) = self.tls else { return serve_http(stream, &self.routes, is_draining, self.closing).await };
        match timeout(SLOW_CLIENT_TIMEOUT, tls.accept(stream)).await {
            Ok(Ok(stream)) => serve_http(stream, &self.routes, is_draining, self.closing).await,
            Ok(Err(error)) => tracing::debug!(%error, "the TLS handshake failed"),
            Err(_) => {}
        }
    }
}

async fn serve_http(
    stream: impl AsyncRead + AsyncWrite,
    routes: &TowerToHyperService<Router>,
    is_draining: &AtomicBool,
    mut closing: watch::Receiver<bool>,
) {
    let phase = &watch::Sender::new(Phase::ReadingHead);
    let service = service_fn(|request| async move {
        phase.send_replace(Phase::Answering);
        let mut response = routes.call(request).await?;
        // The API server does not retry a request whose connection is closed without notice.
        if is_draining.load(Ordering::Relaxed) {
            response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
        }
        phase.send_replace(Phase::Idle);
        Ok::<_, std::convert::Infallible>(response)
    });
    let (reader, writer) = tokio::io::split(stream);
    let io = TokioIo::new(tokio::io::join(PhaseReader { reader, phase }, writer));
    let mut connection = pin!(http1::Builder::new().max_buf_size(64 << 10).serve_connection(io, service));
    tokio::select! {
        biased;
        _ = connection.as_mut() => return,
        () = phase_timeout(phase.subscribe()) => return,
        Ok(_) = closing.wait_for(|is_closing| *is_closing) => {}
    }
    connection.as_mut().graceful_shutdown();
    connection.await.ok();
}

/// What a connection is doing. hyper's own header time-out cannot tell an idle client from a slow one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    ReadingHead,
    Answering,
    Idle,
}

/// Completes when the connection has stayed in one phase for too long.
async fn phase_timeout(mut phase: watch::Receiver<Phase>) {
    loop {
        let limit = match *phase.borrow_and_update() {
            Phase::ReadingHead => SLOW_CLIENT_TIMEOUT,
            // The handlers have their own, shorter limits for the body and the review.
            Phase::Answering | Phase::Idle => IDLE_TIMEOUT,
        };
        let Ok(Ok(())) = timeout(limit, phase.changed()).await else { return };
    }
}

/// Ends the idle phase when the first byte of a request arrives, which hyper does not report.
struct PhaseReader<'a, R> {
    reader: R,
    phase: &'a watch::Sender<Phase>,
}

impl<R: AsyncRead + Unpin> AsyncRead for PhaseReader<'_, R> {
    fn poll_read(mut self: Pin<&mut Self>, task: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        let poll = Pin::new(&mut self.reader).poll_read(task, buffer);
        if poll.is_ready() && *self.phase.borrow() == Phase::Idle {
            self.phase.send_replace(Phase::ReadingHead);
        }
        poll
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::time::Instant;

    use super::*;

    const REQUEST: &str = "GET / HTTP/1.1\r\nHost: a\r\n\r\n";

    /// Sends each text after its pause in seconds, and returns the second at which the server closes the connection.
    async fn closed_after(script: &[(u64, &str)]) -> u64 {
        let (mut client, stream) = tokio::io::duplex(4_096);
        let routes = TowerToHyperService::new(Router::new());
        let (_close, closing) = watch::channel(false);
        let started = Instant::now();
        let server = async {
            serve_http(stream, &routes, &AtomicBool::new(false), closing).await;
            started.elapsed().as_secs()
        };
        let client = async {
            for (pause, text) in script {
                sleep(Duration::from_secs(*pause)).await;
                client.write_all(text.as_bytes()).await.unwrap();
            }
            client.read_to_end(&mut Vec::new()).await.unwrap();
        };
        tokio::join!(server, client).0
    }

    #[tokio::test(start_paused = true)]
    async fn a_slow_client_is_cut_off_after_ten_seconds_even_if_it_keeps_sending() {
        assert_eq!(closed_after(&[]).await, 10);
        assert_eq!(closed_after(&[(0, "G"), (4, "E"), (4, "T")]).await, 10);
        assert_eq!(closed_after(&[(0, REQUEST), (60, "G"), (8, "E")]).await, 70);
    }

    #[tokio::test(start_paused = true)]
    async fn an_idle_connection_stays_for_two_minutes_after_its_last_request() {
        assert_eq!(closed_after(&[(0, REQUEST)]).await, 120);
        assert_eq!(closed_after(&[(0, REQUEST), (100, REQUEST)]).await, 220);
    }
}
