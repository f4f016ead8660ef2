# Only the cluster counts.
expect: quiet
cluster: []
write:
  helmRelease: {objects: [{base: declaration, data: {preconditions.yaml: {asYaml: {base: document, requires: [{not: {secret: {name: database}}}]}}}}, {base: database-secret}]}
