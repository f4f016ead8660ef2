#!/usr/bin/env bash
# Runs a throwaway etcd and kube-apiserver on loopback, with forecheck's manifests and the test CRDs applied.
#
# Prints its folder once it is ready, and then reads commands: "restart" restarts the API server and prints the
# folder again. At the end of input it stops both and removes the folder, so it cannot outlive its caller.
#
# The folder holds `kubeconfig` (admin), `account` (forecheck's ServiceAccount), `tls/` (the serving certificate)
# and `listen`, the address of Service forecheck. Services get loopback addresses, so a local process can serve one.
#
# With --controllers it also runs the scheduler and the workload controllers.
# With --all-apis it serves the alpha and beta APIs too.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
PATH=$("$root/tests/lab/tools.sh"):$PATH
dir=$(mktemp -d)
etcd_pid='' api_pid='' controllers_pid='' scheduler_pid=''
# With no controller nothing makes ServiceAccounts, and with no kubelet nothing would take a new node's taint off.
disabled_plugin=ServiceAccount
more_flags=()
if [ "${1:-}" = --all-apis ]; then more_flags=(--runtime-config api/all=true --feature-gates 'AllAlpha=true,AllBeta=true'); fi
if [ "${1:-}" = --controllers ]; then disabled_plugin=TaintNodesByCondition; fi
cd "$dir"
export KUBECONFIG=$dir/kubeconfig KUBECACHEDIR=$dir/cache

stop() {
  for pid in "$@"; do
    if [ -n "$pid" ]; then { kill -9 "$pid" && wait "$pid"; } 2>/dev/null || true; fi
  done
}
trap 'stop "$scheduler_pid" "$controllers_pid" "$api_pid" "$etcd_pid"; rm -rf "$dir"' EXIT

# Three ports in a row, below the range that the kernel hands out.
free_ports() {
  local first port
  while true; do
    first=$((20000 + RANDOM % 10000))
    for port in "$first" $((first + 1)) $((first + 2)); do
      if (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; then continue 2; fi
    done
    echo "$first" && return
  done
}

write_kubeconfig() {
  cat >"$1" <<YAML
apiVersion: v1
kind: Config
current-context: lab
clusters: [{name: lab, cluster: {server: "https://127.0.0.1:$api_port", certificate-authority: "$dir/api/apiserver.crt"}}]
users: [{name: lab, user: {token: "$2"}}]
contexts: [{name: lab, context: {cluster: lab, user: lab}}]
YAML
}

start_api_server() {
  kube-apiserver --etcd-servers "$etcd_url" --cert-dir api --secure-port "$api_port" \
    --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --endpoint-reconciler-type none \
    --service-cluster-ip-range 127.97.0.0/16 --token-auth-file tokens.csv --authorization-mode RBAC \
    --service-account-issuer https://kubernetes.default.svc --service-account-key-file accounts.key \
    --service-account-signing-key-file accounts.key --allow-privileged "${more_flags[@]}" \
    --disable-admission-plugins "$disabled_plugin" </dev/null >>apiserver.log 2>&1 &
  api_pid=$!
  for _ in $(seq 600); do
    if kubectl get --raw /readyz >/dev/null 2>&1; then return; fi
    kill -0 "$api_pid" 2>/dev/null || break
    sleep 0.2
  done
  echo "error: the API server did not start" >&2
  tail -n 5 etcd.log apiserver.log >&2
  exit 1
}

umask 077
api_port=$(free_ports)
etcd_url=http://127.0.0.1:$((api_port + 1)) peer_url=http://127.0.0.1:$((api_port + 2))
token=$(openssl rand -hex 16)
echo "$token,admin,admin,system:masters" >tokens.csv
openssl ecparam -name prime256v1 -genkey -noout -out accounts.key
write_kubeconfig kubeconfig "$token"

etcd --data-dir etcd --unsafe-no-fsync --listen-client-urls "$etcd_url" --advertise-client-urls "$etcd_url" \
  --listen-peer-urls "$peer_url" --initial-advertise-peer-urls "$peer_url" --initial-cluster "default=$peer_url" \
  </dev/null >etcd.log 2>&1 &
etcd_pid=$!
start_api_server

{
  kubectl apply -f "$root/tests/fixtures/crds.yaml" -f "$root/tests/fixtures/arc-permissions.yaml"
  kubectl apply -k "$root/manifests"
  "$root/certs/issue.sh" -o tls
  kubectl wait --for condition=Established -f "$root/tests/fixtures/crds.yaml"
} >/dev/null
kubectl -n forecheck get service forecheck -o 'jsonpath={.spec.clusterIP}:{.spec.ports[0].port}' >listen
write_kubeconfig account "$(kubectl -n forecheck create token forecheck --duration 12h)"

if [ "${1:-}" = --controllers ]; then
  kubectl -n forecheck delete deployment forecheck >/dev/null
  common=(--kubeconfig kubeconfig --secure-port 0 --leader-elect=false --kube-api-qps 500 --kube-api-burst 1000)
  kube-controller-manager "${common[@]}" --pvclaimbinder-sync-period 2s \
    --controllers clusterrole-aggregation,daemonset,deployment,garbagecollector,job,persistentvolume-binder,replicaset,resourcequota,statefulset \
    </dev/null >controllers.log 2>&1 &
  controllers_pid=$!
  kube-scheduler "${common[@]}" </dev/null >scheduler.log 2>&1 &
  scheduler_pid=$!
fi

echo "$dir"
while read -r command && [ "$command" = restart ]; do
  stop "$api_pid"
  start_api_server
  echo "$dir"
done
