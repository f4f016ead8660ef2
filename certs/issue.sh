#!/usr/bin/env bash
# Issues a CA and a serving certificate, and installs them in the current cluster. Goes with `kubectl apply -k certs/given`.
#
#   certs/issue.sh [-n NAMESPACE] [-d DAYS] [-o DIR]
#
# The certificate goes into Secret forecheck-tls and the CA into both webhook configurations. The CA's key is
# thrown away. -o also keeps ca.crt, tls.crt and tls.key in DIR. Run it again to renew: the previous CA stays
# trusted, so replicas can change over without a gap.
set -euo pipefail

usage() {
  sed -n '2,8s/^# \{0,1\}//p' "$0" >&2
  exit 2
}

namespace=forecheck days=365 keep=
while getopts n:d:o: option; do
  case $option in
    n) namespace=$OPTARG ;;
    d) days=$OPTARG ;;
    o) keep=$OPTARG ;;
    *) usage ;;
  esac
done
[ "$OPTIND" -gt $# ] || usage

for kind in validating mutating; do
  if ! kubectl get "${kind}webhookconfiguration" forecheck >/dev/null; then
    echo "error: install forecheck's manifests first" >&2
    exit 1
  fi
done

umask 077
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
host=forecheck.$namespace.svc

quietly() { "$@" 2>"$work/log" || { cat "$work/log" >&2 && return 1; }; }

cat >"$work/openssl.cnf" <<CONFIG
[req]
distinguished_name = name
[name]
[ca]
basicConstraints = critical, CA:TRUE, pathlen:0
keyUsage = critical, keyCertSign
subjectKeyIdentifier = hash
[server]
basicConstraints = critical, CA:FALSE
keyUsage = critical, digitalSignature
extendedKeyUsage = serverAuth
authorityKeyIdentifier = keyid
subjectAltName = DNS:$host
CONFIG
for key in ca tls; do
  quietly openssl ecparam -name prime256v1 -genkey -noout -out "$work/$key.key"
done
quietly openssl req -x509 -new -sha256 -config "$work/openssl.cnf" -extensions ca -days "$days" \
  -subj "/CN=forecheck CA" -key "$work/ca.key" -out "$work/ca.crt"
quietly openssl req -new -config "$work/openssl.cnf" -subj /CN=forecheck -key "$work/tls.key" -out "$work/tls.csr"
quietly openssl x509 -req -sha256 -in "$work/tls.csr" -days "$days" -CA "$work/ca.crt" -CAkey "$work/ca.key" \
  -set_serial "0x$(openssl rand -hex 16)" -extfile "$work/openssl.cnf" -extensions server -out "$work/tls.crt"

previous=$(kubectl -n "$namespace" get secret forecheck-tls --ignore-not-found -o 'jsonpath={.data.ca\.crt}')
bundle=$({ cat "$work/ca.crt" && printf %s "$previous" | openssl base64 -d -A; } | openssl base64 -A)
for kind in validating mutating; do
  entries=
  for name in $(kubectl get "${kind}webhookconfiguration" forecheck -o 'jsonpath={.webhooks[*].name}'); do
    entries+="${entries:+,}{\"name\":\"$name\",\"clientConfig\":{\"caBundle\":\"$bundle\"}}"
  done
  kubectl patch "${kind}webhookconfiguration" forecheck --patch "{\"webhooks\":[$entries]}"
done

# Server-side, so that the key is not copied into a last-applied annotation.
kubectl -n "$namespace" create secret generic forecheck-tls --type kubernetes.io/tls --dry-run=client -o yaml \
  --from-file "$work/ca.crt" --from-file "$work/tls.crt" --from-file "$work/tls.key" |
  kubectl apply --server-side --force-conflicts -f -

if [ -n "$keep" ]; then
  mkdir -p "$keep"
  cp "$work/ca.crt" "$work/tls.crt" "$work/tls.key" "$keep"
fi
