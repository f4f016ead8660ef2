# The dry run met the old quota.
expect: unchecked
rehearsal:
  - {base: pod-over-quota}
check:
  files:
    all.yaml:
      - {base: quota}
      - {base: deployment}
