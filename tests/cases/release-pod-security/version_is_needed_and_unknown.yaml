# Whether a probe may name a host depends on the version.
expect: unchecked
forbidden: [discovery]
cluster:
  - {base: baseline-namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: baseline}}}
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: web, readinessProbe: {httpGet: {host: 127.0.0.1, port: 80}}}]}}}}
