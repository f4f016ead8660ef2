# The template stays the same.
expect: quiet
cluster:
  - {base: quota, spec: {hard: {count/replicasets.apps: 1}}, status: {used: {count/replicasets.apps: 1}}}
  - {base: running-pair}
audit: true
