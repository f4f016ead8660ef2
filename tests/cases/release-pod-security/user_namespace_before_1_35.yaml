# A user namespace waives runAsNonRoot only from v1.35.
expect: warn
cluster:
  - {base: baseline-namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}}
write: {base: deployment, spec: {template: {spec: {hostUsers: false, containers: [{name: web, image: web, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}}]}}}}
