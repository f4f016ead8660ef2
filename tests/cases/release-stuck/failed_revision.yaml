# No object tells why.
expect: warn
audit: true
cluster:
  - {helmRelease: {status: failed, objects: []}}
