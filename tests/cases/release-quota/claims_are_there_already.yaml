# Only the third claim is new.
expect: quiet
cluster:
  - {base: default-storage-class}
  - {base: quota, spec: {hard: {persistentvolumeclaims: 3}}, status: {used: {persistentvolumeclaims: 2}}}
  - {base: claim, metadata: {name: data-db-0}}
  - {base: claim, metadata: {name: data-db-1}}
write: {base: stateful-set, spec: {replicas: 3}}
