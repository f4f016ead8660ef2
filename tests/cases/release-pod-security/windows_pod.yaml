# Windows pods are spared the checks of fields that only Linux has.
expect: quiet
cluster:
  - {base: baseline-namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}}
write: {base: deployment, spec: {template: {spec: {os: {name: windows}, securityContext: {runAsNonRoot: true}}}}}
