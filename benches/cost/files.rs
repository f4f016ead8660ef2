//! How the time and memory of `check` grow with its input.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::samples;
use crate::support::objects::{fixture_text, stream};
use crate::support::{FORECHECK, Process, assert_says};

pub fn run() {
    println!("\n`check --complete` on one file, in which every second object is a runner set\n");
    println!("| Objects | File, MiB | Seconds | Peak MiB |\n|---|---|---|---|");
    let (set, service) = (stream(&[samples::set()]), stream(&samples::services(1, |_| "github-token".to_owned())));
    let set = set.replace("linux-docker-no-permission", "default");
    for objects in [10_000, 50_000] {
        let mut text = format!("{}---\n{}", fixture_text("arc-controller.yaml"), fixture_text("arc-namespace.yaml"));
        text += "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: arc}}\n";
        text.extend((0..objects / 2).map(|index| set.replace("linux-docker", &format!("set-{index}"))));
        text.extend((0..objects / 10).map(|index| service.replace("service-0", &format!("service-{index}"))));
        let [input, output] = [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap());
        std::fs::write(&input, &text).unwrap();
        let (mut command, started, mut peak) = (Command::new(FORECHECK), Instant::now(), 0.0);
        let mut process =
            Process::start(command.args(["check", "--complete"]).arg(input.path()).stdout(output.reopen().unwrap()));
        while let Some(mebibytes) = process.mebibytes("VmHWM").filter(|_| process.exit_status().is_none()) {
            assert!(started.elapsed() < Duration::from_secs(120), "check takes too long");
            peak = mebibytes;
            std::thread::sleep(Duration::from_millis(2));
        }
        let seconds = started.elapsed().as_secs_f64();
        assert_says(&std::fs::read_to_string(&output).unwrap(), &["no findings"]);
        println!("| {objects} | {} | {seconds:.2} | {peak:.0} |", text.len() >> 20);
    }
}
