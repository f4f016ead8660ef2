# One fault is reported once.
expect: quiet
alsoDenied: [release-pod-security]
config: {rules: {release-pod-security: deny}}
cluster:
  - {base: baseline-namespace}
rehearsal:
  - {kind: Pod, status: 403, message: 'pods "web-x" is forbidden: violates PodSecurity "baseline:latest"'}
check:
  files:
    all.yaml:
      - {base: deployment, spec: {template: {spec: {hostPID: true}}}}
