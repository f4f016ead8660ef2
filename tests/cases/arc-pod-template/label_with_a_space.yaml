# The controller copies it to each pod.
expect: deny
fixtures: [arc-namespace, arc-controller]
write: {base: runner-set, spec: {template: {metadata: {labels: {team: web shop}}}}}
