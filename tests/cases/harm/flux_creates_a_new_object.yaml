rule: arc-runner-bounds
expect: deny
cluster: [{base: runners-kustomization}]
write: {base: flux-set, metadata: {name: other}, spec: {minRunners: 5, maxRunners: 2}}
