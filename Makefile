IMAGE ?= forecheck:0.3.0
TARGET := $(or $(CARGO_TARGET_DIR),target)

RELEASE_STEPS := $(addprefix release-,check binary archive chart sbom checksums login push-image push-chart sign publish)

.PHONY: build demo test versions soak bench fuzz lint audit docs schemas manifests image $(RELEASE_STEPS)

build:
	cargo build --release --locked

# Shows the core jobs behind a real API server on loopback.
demo:
	cargo build --locked
	tests/lab/demo.sh $(TARGET)/debug/forecheck

test:
	tests/lab/tools.sh >/dev/null
	tests/lab/tools.sh flux syft >/dev/null
	cargo test --locked

# The tests of writes at full size, on the oldest and the newest Kubernetes, with Helm 3 and 4. Takes about five minutes.
versions:
	for kubernetes in 1.30.3 1.34.3; do for helm in 3.19.0 4.2.0; do \
	  FORECHECK_KUBERNETES=$$kubernetes FORECHECK_HELM=$$helm FORECHECK_CHANGES=3000 FORECHECK_SEED=$${helm%%.*} \
	    cargo test --locked --test e2e -- --show-output differential:: writes:: releases:: remedies:: || exit; \
	done; done

# The faults of docs/reliability.md at full size. Takes about 35 minutes.
soak:
	tests/lab/tools.sh >/dev/null
	PROPTEST_CASES=100000 cargo test --locked --lib every_patch
	ulimit -n 8192 && FORECHECK_SOAK=1 cargo test --locked --release --test e2e faults:: -- --nocapture --test-threads 1

# What a review costs, beside a server that does nothing. Needs h2load, and takes about a quarter of an hour after the build.
bench:
	tests/lab/tools.sh >/dev/null
	cargo bench --locked --bench cost -- $(ONLY)

# Ten minutes for each parser. Needs a C++ compiler.
fuzz:
	fuzz/run.sh $(or $(SECONDS_EACH),600) $(ONLY)

lint:
	cargo fmt --check
	cargo check --locked
	cargo clippy --locked --all-targets --all-features -- -D warnings
	shellcheck .ci/run certs/*.sh fuzz/*.sh manifests/*.sh release/*.sh tests/lab/*.sh
	tools=$$(tests/lab/tools.sh actionlint) && "$$tools/actionlint" .github/workflows/*.yaml

# Looks up the dependencies in RustSec's advisories. Needs cargo-audit and the network.
audit:
	cargo audit

docs:
	cargo run --locked -q -- rules -o markdown >docs/rules.md
	mkdir -p docs/schemas
	cargo run --locked -q -- schema preconditions >docs/schemas/preconditions.json
	cargo run --locked -q -- schema config >docs/schemas/config.json

# The fields and versions of Kubernetes' own kinds, as a real API server of each supported release publishes them.
schemas:
	tests/lab/schemas.sh 1.30.3 1.31.4 1.32.3 1.33.4 1.34.3

manifests:
	PATH="$$(tests/lab/tools.sh):$$PATH" manifests/render.sh

image:
	docker build -t $(IMAGE) .

# docs/releasing.md lists the steps and their variables.
$(RELEASE_STEPS): release-%:
	release/step.sh $*
