rule: arc-controller-upgrade
expect: warn
cluster: [{base: runner-set}]
write: {base: arc-controller-0.9.2, metadata: {namespace: tenant}}
