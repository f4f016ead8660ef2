# That field has no such fault.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write: {base: runner-set, spec: {listenerRoleMetadata: {labels: {team: shop}}}}
