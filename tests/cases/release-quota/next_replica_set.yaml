# A new template needs a ReplicaSet beside the old one.
expect: warn
cluster:
  - {base: quota, spec: {hard: {count/replicasets.apps: 1}}, status: {used: {count/replicasets.apps: 1}}}
  - {base: running-pair}
check:
  files:
    shop.yaml:
      - {base: pair-with-new-image}
