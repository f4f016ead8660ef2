# The chart works only in one.
expect: deny
cluster: []
write:
  helmRelease: {objects: [{base: declaration, data: {preconditions.yaml: {asYaml: {base: document, requires: [{namespace: {name: cattle-system}}]}}}}]}
