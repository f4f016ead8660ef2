# The fault is the same, so the update is not denied.
expect: warn
config: {rules: {release-pod-security: deny}}
cluster:
  - {base: baseline-namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: baseline}}}
old: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: web, securityContext: {privileged: true}}]}}}}
write: {base: deployment, spec: {template: {spec: {containers: [{name: main, image: web, securityContext: {privileged: true}}]}}}}
