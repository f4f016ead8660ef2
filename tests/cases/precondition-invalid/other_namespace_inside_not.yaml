# The limit holds at any depth.
expect: warn
cluster: []
write:
  helmRelease: {objects: [{base: declaration, data: {preconditions.yaml: {asYaml: {base: document, requires: [{not: {secret: {name: a, namespace: kube-system}}}]}}}}]}
