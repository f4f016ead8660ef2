#!/usr/bin/env bash
# Writes the Kustomize base from the Helm chart's default values, into this folder or the one given.
set -euo pipefail

here=$(dirname "$0")
for file in rbac server webhooks; do
  {
    echo "# Rendered from chart/templates/$file.yaml by \`make manifests\`. Edit that file."
    helm template forecheck "$here/chart" --namespace forecheck --show-only "templates/$file.yaml" |
      sed '1d; /^# Source: /d' | cat -s
  } >"${1:-$here}/$file.yaml"
done
