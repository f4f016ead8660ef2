//! What forecheck costs. docs/benchmarks.md has the method. An argument runs only the parts with that name.

#[expect(dead_code, unused_imports, reason = "the end-to-end tests use the rest")]
#[path = "../../tests/support/mod.rs"]
mod support;

mod files;
mod idle;
mod load;
mod nodes;
mod releases;
mod repositories;
mod reviews;
mod samples;
mod upgrades;
mod writes;

use std::process::{Command, ExitCode};
use std::time::Instant;

const PART_FLAG: &str = "--part";
const PARTS: [(&str, fn()); 7] = [
    ("files", files::run),
    ("repositories", repositories::run),
    ("releases", releases::run),
    ("upgrades", upgrades::run),
    ("nodes", nodes::run),
    ("writes", writes::run),
    ("reviews", reviews::run),
];

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match &arguments[..] {
        [flag, address, tls] if flag == idle::FLAG => idle::serve(address, tls.as_ref()),
        [flag, part] if flag == PART_FLAG => PARTS.iter().filter(|(name, _)| name == part).for_each(|(_, run)| run()),
        chosen => return run_parts(chosen),
    }
    ExitCode::SUCCESS
}

/// Each part is a process with a control plane of its own, so neither its objects nor its failure reach the next.
fn run_parts(chosen: &[String]) -> ExitCode {
    let (names, mut exit_code) = (PARTS.map(|(name, _)| name), ExitCode::SUCCESS);
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("error: there is no part {unknown}; the parts are {}", names.join(", "));
        return ExitCode::FAILURE;
    }
    for name in names.into_iter().filter(|name| chosen.is_empty() || chosen.iter().any(|it| it == name)) {
        let started = Instant::now();
        if Command::new(std::env::current_exe().unwrap()).args([PART_FLAG, name]).status().unwrap().success() {
            eprintln!("\nThe part {name} took {:.0?}.", started.elapsed());
        } else {
            eprintln!("\nerror: the part {name} failed");
            exit_code = ExitCode::FAILURE;
        }
    }
    exit_code
}

/// `FORECHECK_BENCH_DIVISOR=20` divides every size by 20, to try out a change to the benchmarks themselves.
fn sized(full: usize) -> usize {
    full.div_ceil(std::env::var("FORECHECK_BENCH_DIVISOR").map_or(1, |divisor| divisor.parse().unwrap()))
}
