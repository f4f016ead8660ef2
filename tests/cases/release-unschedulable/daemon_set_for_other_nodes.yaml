# A DaemonSet for nodes that the cluster lacks makes no pods, and is meant not to.
expect: quiet
cluster: [{base: node}]
write: {base: deployment, kind: DaemonSet, spec: {template: {spec: {nodeSelector: {kubernetes.io/os: windows}}}}}
