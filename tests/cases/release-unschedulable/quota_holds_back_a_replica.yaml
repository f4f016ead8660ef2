# The third pod was never created.
expect: warn
cluster:
  - {base: full-quota}
  - {base: running-pair, spec: {replicas: 3}}
audit: true
