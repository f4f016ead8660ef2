# The new pods replace ones that the quota counts.
expect: quiet
rehearsal:
  - {kind: Deployment, status: 200}
  - {base: pod-over-quota}
check:
  files:
    all.yaml:
      - {base: deployment}
