# Argo CD keeps the last operation.
expect: warn
audit: true
cluster:
  - {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop}, spec: {}, status: {operationState: {phase: Failed, message: one or more objects failed to apply}}}
