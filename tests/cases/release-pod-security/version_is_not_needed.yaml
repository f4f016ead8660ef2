# Every version refuses these, and the ports become host ports.
expect: warn
forbidden: [discovery]
cluster:
  - {base: baseline-namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: baseline}}}
write: {base: deployment, spec: {template: {spec: {hostNetwork: true, containers: [{name: web, image: web, ports: [{containerPort: 80}]}]}}}}
