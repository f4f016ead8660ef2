# No pod could be created.
expect: deny
rehearsal:
  - {base: pod-without-account}
check:
  files:
    all.yaml:
      - {base: operator}
