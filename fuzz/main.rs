//! Feeds libFuzzer's inputs to the target that `FUZZ_TARGET` names. Run it through `make fuzz`.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use forecheck::fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).expect("FUZZ_TARGET names a target of src/fuzz")
});

fn write_starting_inputs() {
    let corpus = env::args().next_back().unwrap_or_default();
    if Path::new(&corpus).is_dir() {
        for (index, input) in (TARGET.starts)().iter().enumerate() {
            fs::write(format!("{corpus}/start-{index}"), input).expect("the corpus folder is writable");
        }
    }
}

libfuzzer_sys::fuzz_target!(init: write_starting_inputs(), |bytes: &[u8]| (TARGET.run)(bytes));
