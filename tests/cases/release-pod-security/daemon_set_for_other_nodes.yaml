# A DaemonSet for nodes that the cluster lacks makes no pod that could be refused, or that could lack its Secret.
expect: quiet
cluster: [{base: node}, {base: baseline-namespace}]
write:
  base: web
  kind: DaemonSet
  spec: {template: {spec: {hostNetwork: true, nodeSelector: {kubernetes.io/os: windows}}}}
