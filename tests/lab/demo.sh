#!/usr/bin/env bash
# Shows forecheck at work behind a real API server, with the real kubectl and helm. Takes the binary's path.
set -euo pipefail

forecheck=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
cd "$(dirname "$0")/../fixtures"
PATH=$(../lab/tools.sh):$PATH
webhook_pid=''

scene() { printf '\n=== %s\n' "$*"; }

show() {
  printf '\n$ %s\n' "${*/#"$forecheck"/forecheck}"
  "$@" 2>&1
}

refused() {
  if show "$@"; then
    echo "error: that should have been refused" >&2
    exit 1
  fi
}

clean_up() {
  if [ -n "$webhook_pid" ]; then { kill -9 "$webhook_pid" && wait "$webhook_pid"; } 2>/dev/null || true; fi
  exec 3>&-
  wait
  rm -rf "$pipes"
}

echo "Starting etcd and kube-apiserver on loopback, and installing manifests/"
pipes=$(mktemp -d)
trap clean_up EXIT
mkfifo "$pipes/in" "$pipes/out"
../lab/control-plane.sh <"$pipes/in" >"$pipes/out" &
exec 3>"$pipes/in"
read -r lab <"$pipes/out"
export KUBECONFIG=$lab/kubeconfig KUBECACHEDIR=$lab/cache

listen=$(cat "$lab/listen")
health=${listen%:*}:18080
"$forecheck" serve --kubeconfig "$lab/account" --listen "$listen" --health-listen "$health" \
  --tls-cert "$lab/tls/tls.crt" --tls-key "$lab/tls/tls.key" 2>"$lab/forecheck.log" 3>&- &
webhook_pid=$!
for attempt in $(seq 100); do
  if grep -q "new webhook configuration" "$lab/forecheck.log"; then break; fi
  [ "$attempt" -lt 100 ] || { cat "$lab/forecheck.log" >&2 && exit 1; }
  sleep 0.1
done
kubectl create serviceaccount arc >/dev/null
kubectl apply -f arc-controller.yaml -f arc-namespace.yaml -f argo-cd.yaml >/dev/null

scene "A runner set gains the controller's version label and loses its listenerTemplate"
kubectl create -f runner-set.yaml --dry-run=client -o yaml >"$lab/written"
show kubectl create -f runner-set.yaml
kubectl get -f runner-set.yaml -o yaml | grep -Ev '^  (creationTimestamp|generation|resourceVersion|uid):' >"$lab/stored"
echo
if diff -U 2 --label written --label stored "$lab/written" "$lab/stored"; then
  echo "error: the set should have been repaired" >&2
  exit 1
fi

scene "A label for which the controller would delete the set is refused"
refused kubectl label autoscalingrunnerset runners --overwrite app.kubernetes.io/version=0.13.1

scene "A Codefresh runtime that names the wrong Service is refused, and leaves no release behind"
refused helm install runtime charts/runtime --set global.external-argo-cd.server.svc=argocd
show kubectl get secrets -l owner=helm

scene "With the Service that the message names, it installs"
show helm install runtime charts/runtime --set global.external-argo-cd.server.svc=argocd-server

scene "Any chart is told at once what its pods would wait for"
show helm install shop charts/shop | tee "$lab/shop"
grep -q release-reference-missing "$lab/shop"

scene "So is a plain kubectl apply, and with it Argo CD and Flux"
show kubectl apply -f worker.yaml | tee "$lab/worker"
grep -q release-reference-missing "$lab/worker"

scene "An audit finds both, by who ships them"
show "$forecheck" audit -n default

scene "An upgrade that would change its ConfigMap and then fail on its StatefulSet is refused whole"
show helm install ledger charts/ledger
refused helm upgrade ledger charts/ledger --set schema=2,storage=5Gi
show kubectl get configmap ledger -o 'custom-columns=NAME:.metadata.name,SCHEMA:.data.schema' | tee "$lab/ledger"
grep -Eq '^ledger +1$' "$lab/ledger"

scene "An upgrade that would delete a claim, and its disk with it, is refused"
show helm install uploads charts/uploads
# No provisioner runs here, so the claim is bound by hand.
kubectl create -f uploads-volume.yaml >/dev/null
kubectl patch pvc uploads -p '{"spec": {"volumeName": "disk-1"}}' >/dev/null
kubectl patch pvc uploads --subresource status -p '{"status": {"phase": "Bound", "capacity": {"storage": "1Gi"}}}' >/dev/null
refused helm upgrade uploads charts/uploads --set claim=shop-uploads | tee "$lab/uploads"
grep -q release-deletes-data "$lab/uploads"

scene "With the annotation that the message names, the upgrade passes and the claim stays"
show kubectl annotate pvc uploads helm.sh/resource-policy=keep
show helm upgrade uploads charts/uploads --set claim=shop-uploads
show kubectl get pvc uploads

scene "A chart and its subchart declare their own preconditions, and all that is unmet is said at once"
show cat charts/billing/templates/preconditions.yaml
kubectl create secret generic billing-db --from-literal passwd=example >/dev/null
refused helm install billing charts/billing | tee "$lab/billing"
[ "$(grep -cF "[precondition-unmet]" "$lab/billing")" -eq 2 ]

scene "Once they hold, it installs"
show kubectl delete secret billing-db
show kubectl create secret generic billing-db --from-literal password=example
show kubectl create service clusterip broker --tcp 5672
show helm install billing charts/billing

printf '\nDone. Stopping the webhook and the control plane.\n'
