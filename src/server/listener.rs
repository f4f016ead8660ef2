//! Accepts connections, bounds their number and their patience, and closes them in good order.

use std::io;
use std::net::SocketAddr;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};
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
use tokio::time::{interval, sleep, timeout};
use tokio_rustls::TlsAcceptor;

use super::Server;

const MAX_CONNECTIONS: u32 = 2_048;
/// For the TLS handshake, and again for a request's head.
const SLOW_CLIENT: Duration = Duration::from_secs(10);
/// Longer than the API server's own 90 s: closing first would race with its next write.
const IDLE: Duration = Duration::from_secs(120);
const TICK: Duration = Duration::from_secs(2);
const LAST_ANSWERS: Duration = Duration::from_secs(10);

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
        timeout(LAST_ANSWERS, self.connections.acquire_many(MAX_CONNECTIONS)).await.ok();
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
            let accept = async { (connections.clone().acquire_owned().await, socket.accept().await) };
            let (slot, accepted) = tokio::select! {
                next = accept => next,
                Ok(_) = self.closing.wait_for(|is_closing| *is_closing) => return,
            };
            match accepted {
                Ok((stream, _)) => {
                    let acceptor = self.clone();
                    tokio::spawn(async move { (acceptor.open(stream).await, drop(slot)) });
                }
                Err(error) => {
                    // Out of file descriptors, most likely.
                    tracing::warn!(%error, "cannot accept a connection");
                    sleep(Duration::from_millis(100)).await;
                }
            }
        }
    }

    async fn open(mut self, stream: TcpStream) {
        stream.set_nodelay(true).ok();
        let Some(tls) = self.tls.take() else { return self.converse(stream).await };
        match timeout(SLOW_CLIENT, tls.accept(stream)).await {
            Ok(Ok(stream)) => self.converse(stream).await,
            Ok(Err(error)) => tracing::debug!(%error, "TLS handshake failed"),
            Err(_) => {}
        }
    }

    async fn converse(mut self, stream: impl AsyncRead + AsyncWrite + Unpin) {
        let phase = Phase::default();
        let (routes, server, phase) = (&self.routes, &self.server, &phase);
        let service = service_fn(|request| async move {
            phase.set(Phase::ANSWERING);
            let mut response = routes.call(request).await?;
            // The API server does not retry a write whose connection is closed unannounced.
            if server.is_draining.load(Ordering::Relaxed) {
                response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
            }
            phase.set(Phase::IDLE);
            Ok::<_, std::convert::Infallible>(response)
        });
        let io = TokioIo::new(Watched { stream, phase });
        let mut connection = pin!(http1::Builder::new().max_buf_size(64 << 10).serve_connection(io, service));
        tokio::select! {
            biased;
            _ = connection.as_mut() => return,
            () = phase.overstayed() => return,
            Ok(_) = self.closing.wait_for(|is_closing| *is_closing) => {}
        }
        connection.as_mut().graceful_shutdown();
        connection.await.ok();
    }
}

/// Where a connection stands. hyper's own time-out cannot tell an idle client from a slow one.
#[derive(Default)]
struct Phase(AtomicU8);

impl Phase {
    const READING_HEAD: u8 = 0;
    const ANSWERING: u8 = 1;
    const IDLE: u8 = 2;
    /// Set by each look at the phase, and cleared by each change.
    const SEEN: u8 = 4;

    fn set(&self, phase: u8) {
        self.0.store(phase, Ordering::Relaxed);
    }

    fn note_input(&self) {
        if self.0.load(Ordering::Relaxed) & !Self::SEEN == Self::IDLE {
            self.set(Self::READING_HEAD);
        }
    }

    async fn overstayed(&self) {
        let (mut ticks, mut stayed) = (interval(TICK), Duration::ZERO);
        loop {
            ticks.tick().await;
            let phase = self.0.fetch_or(Self::SEEN, Ordering::Relaxed);
            stayed = if phase & Self::SEEN == 0 { Duration::ZERO } else { stayed + TICK };
            if stayed >= if phase & !Self::SEEN == Self::READING_HEAD { SLOW_CLIENT } else { IDLE } {
                return;
            }
        }
    }
}

/// A stream that tells its [`Phase`] when input arrives.
struct Watched<'a, S> {
    stream: S,
    phase: &'a Phase,
}

impl<S: AsyncRead + Unpin> AsyncRead for Watched<'_, S> {
    fn poll_read(mut self: Pin<&mut Self>, task: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        let poll = Pin::new(&mut self.stream).poll_read(task, buffer);
        if poll.is_ready() {
            self.phase.note_input();
        }
        poll
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Watched<'_, S> {
    fn poll_write(mut self: Pin<&mut Self>, task: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(task, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(task)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(task)
    }
}
