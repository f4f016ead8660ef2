//! A closed-loop load generator on one thread, and what it measures.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;

use crate::support::http::trusting;
use crate::support::{Lab, SERVICE_NAME};

pub const CONNECTIONS: usize = 16;

#[derive(Default)]
pub struct Timings {
    each: Vec<Duration>,
    whole: Duration,
}

impl Timings {
    /// Runs `work` so many times in a row.
    pub fn of(times: usize, mut work: impl FnMut()) -> Self {
        let once = |_| {
            let started = Instant::now();
            work();
            started.elapsed()
        };
        let each: Vec<_> = (0..times).map(once).collect();
        Self { whole: each.iter().sum(), each }
    }

    pub fn add(&mut self, other: Self) {
        self.each.extend(other.each);
        self.whole += other.whole;
    }

    pub fn count(&self) -> f64 {
        self.each.len() as f64
    }

    pub fn per_second(&self) -> f64 {
        self.count() / self.whole.as_secs_f64()
    }

    pub fn milliseconds(&self, percentile: usize) -> f64 {
        let position = (self.each.len() - 1) * percentile / 100;
        self.each.clone().select_nth_unstable(position).1.as_secs_f64() * 1e3
    }
}

/// Sends `request` again and again on each connection. Every answer has to end in `expected`.
#[tokio::main(flavor = "current_thread")]
pub async fn run(address: SocketAddr, request: &[u8], expected: &[u8], duration: Duration) -> Timings {
    let authority = std::fs::read(Lab::get().dir.join("tls/ca.crt")).unwrap();
    let connector = TlsConnector::from(Arc::new(trusting(&authority).with_no_client_auth()));
    let connect = async |_| {
        let stream = TcpStream::connect(address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        connector.connect(SERVICE_NAME.try_into().unwrap(), stream).await.unwrap()
    };
    let (streams, started) = (join_all((0..CONNECTIONS).map(connect)).await, Instant::now());
    let converse = |mut stream: tokio_rustls::client::TlsStream<TcpStream>| {
        let (request, expected) = (request.to_vec(), expected.to_vec());
        tokio::spawn(async move {
            let (mut each, mut answer) = (Vec::new(), Vec::with_capacity(16 << 10));
            while started.elapsed() < duration {
                let sent = Instant::now();
                stream.write_all(&request).await.unwrap();
                stream.flush().await.unwrap();
                answer.clear();
                while !answer.ends_with(b"}}") {
                    let is_ok = stream.read_buf(&mut answer).await.unwrap() > 0 && answer.starts_with(b"HTTP/1.1 200");
                    assert!(is_ok, "{}", String::from_utf8_lossy(&answer));
                }
                assert!(answer.ends_with(&expected), "another verdict: {}", String::from_utf8_lossy(&answer));
                each.push(sent.elapsed());
            }
            each
        })
    };
    let all = tokio::time::timeout(duration + Duration::from_secs(30), join_all(streams.into_iter().map(converse)));
    Timings { each: all.await.unwrap().into_iter().flat_map(Result::unwrap).collect(), whole: started.elapsed() }
}
