# Services are looked up in the target namespace.
expect: warn
fixtures: [argo-cd]
write:
  base: runtime-helm-release
  spec: {targetNamespace: gitops, chart: {spec: {version: 0.30.0}}, values: {base: runtime-values-0.30}}
