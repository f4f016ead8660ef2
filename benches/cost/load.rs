//! Closed-loop load from h2load, and what is measured.

use std::process::Command;
use std::time::{Duration, Instant};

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

/// Posts `body` again and again on each connection. Every answer has to be a success of `answer_bytes`.
pub fn run(url: &str, body: &str, answer_bytes: usize, duration: Duration) -> Timings {
    let folder = tempfile::tempdir().unwrap();
    let (data, log) = (folder.path().join("body"), folder.path().join("log"));
    std::fs::write(&data, body).unwrap();
    let mut command = Command::new("h2load");
    command.args(["--h1", "--header=Content-Type: application/json", &format!("--clients={CONNECTIONS}")]);
    command.arg(format!("--duration={}ms", duration.as_millis())).arg("--data").arg(data).arg("--log-file").arg(&log);
    let output = command.arg(url).output().expect("h2load is missing; Debian has it in nghttp2-client");
    let summary = String::from_utf8_lossy(&output.stdout);
    // Each line has a start, a status and the time until the answer, in microseconds.
    let request = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
        [start, "200", took] => [start, took].map(|it| Duration::from_micros(it.parse().unwrap())),
        _ => panic!("a request has failed: {line}\n{summary}"),
    };
    let requests: Vec<_> = std::fs::read_to_string(log).unwrap().lines().map(request).collect();
    // Answers that arrive while h2load stops are counted in bytes, but not logged.
    let received = summary.rsplit_once(") data").and_then(|(before, _)| before.rsplit('(').next()?.parse().ok());
    let mut expected = (requests.len()..=requests.len() + CONNECTIONS).map(|answers| answers * answer_bytes);
    assert!(expected.any(|bytes| Some(bytes) == received), "another verdict: {summary}");
    // The handshakes come before the first request, and are left out.
    let first = requests.iter().map(|[start, _]| *start).min().expect("no request was answered");
    let last = requests.iter().map(|[start, took]| *start + *took).max().unwrap();
    Timings { each: requests.iter().map(|[_, took]| *took).collect(), whole: last - first }
}
