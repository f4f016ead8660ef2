# It has a lower weight.
expect: quiet
cluster: []
write:
  helmRelease: {objects: [{base: declaration, metadata: {annotations: {helm.sh/hook: pre-install}}, data: {preconditions.yaml: {asYaml: {base: document, requires: [{service: {name: postgres}}]}}}}, {base: postgres-service, metadata: {annotations: {helm.sh/hook: pre-install, helm.sh/hook-weight: "-1"}}}]}
