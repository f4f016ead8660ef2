# Admission will not judge it.
expect: warn
check: {offline: true, files: {a.yaml: [{base: declaration, data: {preconditions.yaml: {asYaml: {base: document, requires: [{service: {name: webhook, namespace: cert-manager}}]}}}}]}}
