# An empty term matches no node.
expect: warn
cluster:
  - {base: node-a}
write: {base: deployment, spec: {template: {spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{}]}}}}}}}
