# The Job may change what the policy sees.
expect: warn
rehearsal:
  - {base: pod-against-policy, body: ReplicaSet}
check:
  files:
    all.yaml:
      - {base: setup-hook}
      - {base: deployment}
