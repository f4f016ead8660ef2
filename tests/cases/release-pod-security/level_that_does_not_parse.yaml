# The API server reads this as restricted.
expect: warn
cluster:
  - {base: baseline-namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: Baseline}}}
write: {base: deployment}
