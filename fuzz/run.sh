#!/usr/bin/env bash
# Usage: run.sh SECONDS [TARGET...]
# Fuzzes each target of src/fuzz for that long. An input that breaks one lands in fuzz/cases, which the tests replay.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=$1
shift
[ $# -gt 0 ] || set -- envelope release yaml image fix preconditions upgrade schema snapshot variables pem
built=${CARGO_TARGET_DIR:-target}/$(rustc --print host-tuple)/fuzz

# The stable compiler can add libFuzzer's coverage counters. Naming the target keeps them from build scripts.
flags=-Cpasses=sancov-module
for option in level=4 inline-8bit-counters pc-table trace-compares; do
  flags+=" -Cllvm-args=-sanitizer-coverage-$option"
done
RUSTFLAGS=$flags cargo build --locked --profile fuzz --features fuzzing --bin fuzz --target "$(rustc --print host-tuple)"

for target in "$@"; do
  echo "Fuzzing $target" >&2
  mkdir -p fuzz/cases "$built/corpus/$target"
  FUZZ_TARGET=$target "$built/fuzz" -max_total_time="$seconds" -timeout=10 -max_len=8192 -verbosity=0 \
    -print_funcs=0 -print_final_stats=1 -artifact_prefix="fuzz/cases/$target-" "$built/corpus/$target"
done
