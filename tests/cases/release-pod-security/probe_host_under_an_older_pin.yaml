# The check came with v1.34.
expect: quiet
cluster:
  - {base: baseline-namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: v1.33}}}
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: web, readinessProbe: {httpGet: {host: 127.0.0.1, port: 80}}}]}}}}
