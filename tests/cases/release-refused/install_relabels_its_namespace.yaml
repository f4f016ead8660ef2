# The dry run met the old level.
expect: unchecked
cluster:
  - {base: baseline-namespace}
rehearsal:
  - {kind: Pod, status: 403, message: 'pods "web-x" is forbidden: violates PodSecurity "baseline:latest"'}
check:
  files:
    all.yaml:
      - {base: baseline-namespace, metadata: {labels: null}}
      - {base: deployment, spec: {template: {spec: {hostPID: true}}}}
