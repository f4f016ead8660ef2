# With no pin, the policy is that of the cluster, which is v1.34 here.
expect: warn
cluster:
  - {base: baseline-namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: baseline}}}
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: web, readinessProbe: {httpGet: {host: 127.0.0.1, port: 80}}}]}}}}
