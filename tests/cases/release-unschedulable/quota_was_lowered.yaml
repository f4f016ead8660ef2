# Pods that run are not judged again.
expect: quiet
cluster:
  - {base: quota, spec: {hard: {cpu: 100m}}, status: {used: {cpu: 400m}}}
  - {base: running-pair}
audit: true
