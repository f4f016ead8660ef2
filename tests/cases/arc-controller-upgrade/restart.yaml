# The sets have been upgraded while the old controller was stopped.
expect: deny
cluster:
  - {base: runner-set}
old: {base: arc-controller-0.13.1, spec: {replicas: 0}}
write: {base: arc-controller-0.13.1}
