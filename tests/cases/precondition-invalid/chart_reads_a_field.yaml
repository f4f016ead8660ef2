# Only the operator may.
expect: warn
cluster: []
write:
  helmRelease: {objects: [{base: declaration, data: {preconditions.yaml: {asYaml: {base: document, requires: [{object: {apiVersion: v1, kind: ConfigMap, name: a, has: {data.b: c}}}]}}}}]}
