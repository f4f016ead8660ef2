# The pod is tried again without it, and meets the policy.
expect: deny
rehearsal:
  - {base: pod-without-account}
  - {base: pod-against-policy}
check:
  files:
    all.yaml:
      - {base: maker-account}
      - {base: operator}
