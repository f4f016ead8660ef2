# The Role cannot be created.
expect: deny
fixtures: [arc-namespace, arc-controller]
write: {base: runner-set, spec: {listenerRoleMetadata: {labels: {team: web shop}}}}
