# The rules that it runs have run here too.
expect: unchecked
rehearsal:
  - {kind: Deployment, status: 403, message: 'admission webhook "workloads.forecheck.dev" denied the request: [release-pod-security]'}
check:
  files:
    all.yaml:
      - {base: deployment}
