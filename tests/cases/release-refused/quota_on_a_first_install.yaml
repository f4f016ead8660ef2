# No pod of this workload will make room.
expect: deny
rehearsal:
  - {base: pod-over-quota}
check:
  files:
    all.yaml:
      - {base: deployment}
