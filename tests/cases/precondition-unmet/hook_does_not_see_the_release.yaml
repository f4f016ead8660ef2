# The Service comes after the hook.
expect: deny
cluster: []
write:
  helmRelease: {objects: [{base: declaration, metadata: {annotations: {helm.sh/hook: pre-install}}, data: {preconditions.yaml: {asYaml: {base: document, requires: [{service: {name: postgres}}]}}}}, {base: postgres-service}]}
