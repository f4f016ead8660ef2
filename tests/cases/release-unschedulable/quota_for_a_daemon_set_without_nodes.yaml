# It makes no pod that could be refused.
expect: quiet
cluster:
  - {base: quota, spec: {hard: {cpu: 1, pods: 0}}}
  - {base: node}
write: {base: deployment, kind: DaemonSet, spec: {template: {spec: {nodeSelector: {kubernetes.io/os: windows}}}}}
