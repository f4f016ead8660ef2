# The work does not grow with the replicas.
expect: warn
cluster:
  - {base: manual-volume}
write: {base: manual-set, spec: {replicas: 2000000000}}
