# count/pods includes the pods that have succeeded.
expect: warn
cluster:
  - {base: quota, spec: {hard: {count/pods: 2}}}
write: {base: job, spec: {completions: 3}}
