# The containers of such a pod need none of their own.
expect: quiet
cluster:
  - {base: quota, spec: {hard: {cpu: 1}}}
write: {base: deployment, spec: {template: {spec: {resources: {limits: {cpu: 1}}}}}}
