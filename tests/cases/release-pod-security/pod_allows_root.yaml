# The pod must not say false, even if every container says true.
expect: warn
cluster:
  - {base: baseline-namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}}
write: {base: deployment, spec: {template: {spec: {securityContext: {runAsNonRoot: false}, containers: [{name: web, image: web, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}, runAsNonRoot: true}}]}}}}
