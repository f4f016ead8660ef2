#!/usr/bin/env bash
# Writes the chart's generated files, and the Kustomize files from the chart, into this project or under the folder given.
set -euo pipefail

here=$(dirname "$0")
root=${1:-$here/..}

# Renders template $1 into file $2, with any further arguments for helm.
render() {
  mkdir -p "$(dirname "$root/$2")"
  {
    echo "# Rendered from manifests/chart/templates/$1.yaml by \`make manifests\`. Edit that file."
    helm template forecheck "$here/chart" --namespace forecheck --show-only "templates/$1.yaml" "${@:3}" |
      sed '1d; /^# Source: /d' | cat -s
  } >"$root/$2"
}

# Renders template $1 of the schema's chart into file $2 of the real one.
generate() {
  helm template "$here/schema" --set-file "config=$here/../docs/schemas/config.json" --show-only "templates/$1" |
    sed '1d; /^# Source: /d; /^$/d' >"$root/manifests/chart/$2"
}

mkdir -p "$root/manifests/chart/files"
generate values.schema.json values.schema.json
generate rules.yaml files/rules.yaml

for template in preconditions rbac server webhooks; do
  render "$template" "manifests/$template.yaml"
done
render monitoring manifests/monitoring/monitoring.yaml --set monitoring=true
render cert-manager certs/cert-manager/certificates.yaml --set certificates.certManager=true
render preconditions certs/cert-manager/preconditions.yaml --set certificates.certManager=true
render preconditions certs/given/preconditions.yaml --set certificates.secretName=forecheck-tls
