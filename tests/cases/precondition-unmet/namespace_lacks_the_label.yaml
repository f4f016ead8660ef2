# Its pods are privileged.
expect: deny
cluster: []
write:
  helmRelease: {objects: [{base: declaration, data: {preconditions.yaml: {asYaml: {base: document, requires: [{namespace: {labels: {pod-security.kubernetes.io/enforce: privileged}}}]}}}}]}
