# With force, Flux has deleted the set before it sends this.
rule: arc-runner-bounds
expect: warn
cluster: [{base: runners-kustomization}]
write: {base: flux-set, spec: {minRunners: 5, maxRunners: 2}}
