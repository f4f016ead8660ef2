# No pod and no workload has this label.
expect: warn
audit: true
cluster:
  - {base: deployment}
  - {base: running-web-pod}
  - {base: misspelt-service}
