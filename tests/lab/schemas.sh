#!/usr/bin/env bash
# Writes src/k8s/schema/built-in.json from the OpenAPI documents of these Kubernetes releases, the oldest first.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

folders=()
for release in "$@"; do
  export FORECHECK_KUBERNETES=$release
  kubectl=$("$root/tests/lab/tools.sh")/kubectl
  mkdir "$work/$release"
  folders+=("$work/$release")
  coproc lab { "$root/tests/lab/control-plane.sh" --all-apis; }
  pid=$! input=${lab[1]}
  read -r dir <&"${lab[0]}"
  export KUBECONFIG=$dir/kubeconfig KUBECACHEDIR=$dir/cache
  "$kubectl" delete -f "$root/tests/fixtures/crds.yaml" >/dev/null
  for version in $("$kubectl" get apiservices -o 'jsonpath={range .items[*]}{.spec.group}/{.spec.version} {end}') \
    apiregistration.k8s.io/v1; do
    if [ "$version" = /v1 ]; then path=api/v1; else path=apis/$version; fi
    # A group of the deleted CRDs may still be listed.
    "$kubectl" get --raw "/openapi/v3/$path" >"$work/document" 2>/dev/null || continue
    mv "$work/document" "$work/$release/${path//\//_}.json"
  done
  exec {input}>&-
  wait "$pid"
done
cd "$root"
cargo run --locked -q --example schemas -- "${folders[@]}" >"$work/built-in.json"
mv "$work/built-in.json" src/k8s/schema/built-in.json
