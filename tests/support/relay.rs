//! Loopback servers that stand between two parties: a Service's routing, and a faulty path to the API server.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use serde_json::json;

use super::http::{Connection, request};
use super::{Lab, Scene, Webhook, objects};

/// Runs a handler on its own thread for each connection, until it is dropped.
pub struct Acceptor {
    pub address: SocketAddr,
    is_stopped: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Acceptor {
    pub fn start(address: SocketAddr, handle: impl Fn(TcpStream) -> io::Result<()> + Send + Sync + 'static) -> Self {
        let (listener, is_stopped, handle) =
            (TcpListener::bind(address).unwrap(), Arc::new(AtomicBool::new(false)), Arc::new(handle));
        let (address, flag) = (listener.local_addr().unwrap(), is_stopped.clone());
        let thread = thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !flag.load(Ordering::Relaxed)) {
                let handle = handle.clone();
                stream.set_nodelay(true).ok();
                stream.set_read_timeout(Some(Duration::from_secs(120))).ok();
                thread::spawn(move || handle(stream));
            }
        });
        Self { address, is_stopped, thread: Some(thread) }
    }

    pub fn on_any_port(handle: impl Fn(TcpStream) -> io::Result<()> + Send + Sync + 'static) -> Self {
        Self::start(([127, 0, 0, 1], 0).into(), handle)
    }
}

impl Drop for Acceptor {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::Relaxed);
        TcpStream::connect(self.address).ok();
        self.thread.take().unwrap().join().ok();
    }
}

/// Copies bytes both ways until either side closes.
pub fn join(client: &TcpStream, server: &TcpStream) -> io::Result<()> {
    server.set_nodelay(true)?;
    let copy = |mut from: &TcpStream, mut to: &TcpStream| {
        let mut buffer = [0; 16 << 10];
        while from.read(&mut buffer).is_ok_and(|length| length > 0 && to.write_all(&buffer[..length]).is_ok()) {}
        to.shutdown(Shutdown::Both).ok();
    };
    thread::scope(|scope| {
        scope.spawn(|| copy(client, server));
        copy(server, client);
    });
    Ok(())
}

/// A request's head and body.
pub fn read_request(stream: impl Read) -> io::Result<(String, String)> {
    let (mut reader, mut head, mut body) = (BufReader::new(stream), String::new(), String::new());
    while reader.read_line(&mut head)? > 2 {}
    let length = head.to_lowercase().lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    reader.take(length.unwrap_or(0)).read_to_string(&mut body)?;
    Ok((head, body))
}

pub fn write_response(mut stream: impl Write, status: u16, headers: &str, body: &str) -> io::Result<()> {
    write!(
        stream,
        "HTTP/1.1 {status} -\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )?;
    stream.flush()
}

/// Plays kube-proxy: new connections go round the current endpoints, and open ones stay where they are.
pub struct Router {
    endpoints: Arc<Mutex<Vec<SocketAddr>>>,
    _acceptor: Acceptor,
}

impl Router {
    pub fn start(replicas: &[&Webhook]) -> Self {
        let endpoints = Arc::new(Mutex::new(Vec::<SocketAddr>::new()));
        let (current, turn) = (endpoints.clone(), AtomicUsize::new(0));
        let route = move |client| {
            let endpoints = current.lock().unwrap().clone();
            join(&client, &TcpStream::connect(endpoints[turn.fetch_add(1, Ordering::Relaxed) % endpoints.len()])?)
        };
        *endpoints.lock().unwrap() = replicas.iter().map(|replica| replica.listen).collect();
        Self { endpoints, _acceptor: Acceptor::start(Lab::get().listen, route) }
    }

    pub fn route_to(&self, replicas: &[&Webhook]) {
        *self.endpoints.lock().unwrap() = replicas.iter().map(|replica| replica.listen).collect();
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    None,
    /// Watches stay open, but deliver nothing.
    StalledWatch,
    /// Watches end with 410 Gone.
    ExpiredWatch,
    Hang,
    /// Each request is held for so long.
    Slow(Duration),
    /// A request gets 429 with `Retry-After`, unless it repeats one since the last `take_requests`.
    Throttled,
    Status(u16),
}

struct Exchange {
    request_line: String,
    answered_bytes: Arc<AtomicUsize>,
}

/// The webhook's path to the API server, which a test can break and observe.
pub struct FaultyPath {
    fault: Arc<Mutex<Fault>>,
    requests: Arc<Mutex<Vec<Exchange>>>,
    _acceptor: Acceptor,
}

impl FaultyPath {
    /// Restarts the scene's webhook behind it.
    pub fn insert(scene: &mut Scene) -> Self {
        let (fault, requests) = (Arc::new(Mutex::new(Fault::None)), Arc::new(Mutex::new(Vec::new())));
        let mut kubeconfig = objects::one(&std::fs::read_to_string(scene.lab.dir.join("account")).unwrap());
        let token = kubeconfig["users"][0]["user"]["token"].as_str().unwrap().to_owned();
        let (lab, current, seen) = (scene.lab, fault.clone(), requests.clone());
        let acceptor = Acceptor::on_any_port(move |client| forward(client, lab, &token, &current, &seen));
        kubeconfig["clusters"][0]["cluster"] = json!({"server": format!("http://{}", acceptor.address)});
        let kubeconfig = scene.file("faulty-kubeconfig", kubeconfig.to_string());
        scene.restart(&["--kubeconfig", &kubeconfig]);
        Self { fault, requests, _acceptor: acceptor }
    }

    pub fn set(&self, fault: Fault) {
        *self.fault.lock().unwrap() = fault;
    }

    /// Runs `test` under a fault.
    pub fn with(&self, fault: Fault, test: impl FnOnce()) {
        self.set(fault);
        test();
        self.set(Fault::None);
    }

    /// The request lines since the last call.
    pub fn take_requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().drain(..).map(|it| it.request_line).collect()
    }

    /// The same without what forecheck asks for whether or not anything is written.
    pub fn take_lookups(&self) -> Vec<String> {
        self.take_requests()
            .into_iter()
            .filter(|line| !line.contains("watch=true") && !line.contains("configurations/forecheck"))
            .collect()
    }

    /// How many of the requests since the last `take_requests` were answered with more than so many bytes.
    pub fn answers_larger_than(&self, bytes: usize) -> usize {
        self.requests.lock().unwrap().iter().filter(|it| it.answered_bytes.load(Ordering::Relaxed) > bytes).count()
    }
}

fn forward(
    mut client: TcpStream,
    lab: &Lab,
    token: &str,
    fault: &Mutex<Fault>,
    requests: &Mutex<Vec<Exchange>>,
) -> io::Result<()> {
    let (head, body) = read_request(&client)?;
    let [method, path, ..] = head.split(' ').collect::<Vec<_>>()[..] else { return Ok(()) };
    let (request_line, answered_bytes) = (format!("{method} {path}"), Arc::new(AtomicUsize::new(0)));
    let mut seen = requests.lock().unwrap();
    let is_repeated = seen.iter().any(|it| it.request_line == request_line);
    seen.push(Exchange { request_line, answered_bytes: answered_bytes.clone() });
    drop(seen);
    let refuse = |client, status| write_response(client, status, "Retry-After: 1\r\n", r#"{"kind":"Status"}"#);
    let (is_watch, current) = (path.contains("watch=true"), || *fault.lock().unwrap());
    let wait_for_client = |mut client: TcpStream| client.read(&mut [0]).map(drop);
    match current() {
        Fault::Hang => return wait_for_client(client),
        Fault::Status(status) => return refuse(client, status),
        Fault::Throttled if !is_watch && !is_repeated => return refuse(client, 429),
        Fault::Slow(delay) => thread::sleep(delay),
        Fault::ExpiredWatch if is_watch => {
            return write_response(client, 200, "", "{\"type\":\"ERROR\",\"object\":{\"code\":410}}\n");
        }
        _ => {}
    }
    let mut server = Connection::tls(lab.api, "127.0.0.1", &lab.tls)?;
    let mut headers =
        format!("Authorization: Bearer {token}\r\nContent-Type: application/json\r\nConnection: close\r\n");
    // This header is how a client asks for metadata only.
    headers.extend(head.split_inclusive('\n').filter(|line| line.to_lowercase().starts_with("accept:")));
    server.write(request(method, path, &headers, &body).as_bytes())?;
    let mut buffer = [0; 16 << 10];
    loop {
        match (server.0.read(&mut buffer)?, current()) {
            (_, Fault::StalledWatch) if is_watch => return wait_for_client(client),
            (_, Fault::Status(_) | Fault::Hang | Fault::ExpiredWatch) if is_watch => return Ok(()),
            (0, _) => return Ok(()),
            (length, _) => {
                answered_bytes.fetch_add(length, Ordering::Relaxed);
                client.write_all(&buffer[..length])?;
            }
        }
    }
}
